#include "promotion.h"

#include "call_graph.h"
#include "decisions.h"
#include "inline_options.h"
#include "names.h"

namespace hotline
{
namespace
{

struct Target {
    cgraph_node *node;
    double share; // of the call's count
};

std::vector<cgraph_edge *> guarded_calls(cgraph_edge *call)
{
    std::vector<cgraph_edge *> guarded;
    if (call->speculative)
        for (cgraph_edge *each = call->first_speculative_call_target(); each;
             each = each->next_speculative_call_target())
            guarded.push_back(each);
    return guarded;
}

// With that of the targets that GCC has guessed at.
profile_count whole_count(cgraph_edge *call)
{
    profile_count count = call->count;
    for (cgraph_edge *guarded : guarded_calls(call))
        count += guarded->count;
    return count;
}

// A stale profile or remark may name anything.
const char *unfit(cgraph_edge *call, cgraph_node *target)
{
    if (!target || target->inlined_to || !target->definition)
        return "its body is not available";
    uint64_t signature = label_of(call).signature;
    if (!signature || signature != facts_of(target->ultimate_alias_target()->decl).signature)
        return "its signature does not match the call";
    if (is_virtual_call(call) && !possible_polymorphic_call_target_p(call, target))
        return "it does not override the method that is called";
    return obstacle(root_of(call->caller), target);
}

// The direct edges of one call have to be neighbours in GCC's list, so GCC's guesses go, and all
// targets are added at once.  A guard that has been inlined already stays as it is.
bool guard(cgraph_edge *call, const std::vector<Target> &targets)
{
    size_t present = 0;
    for (cgraph_edge *guarded : guarded_calls(call)) {
        if (!guarded->inline_failed)
            return false;
        for (const Target &target : targets)
            present += target_of(guarded) == target.node->ultimate_alias_target();
    }
    if (targets.empty() || (present == targets.size() && !call->count.ipa_p()))
        return false;
    while (call->speculative)
        cgraph_edge::resolve_speculation(call->first_speculative_call_target());

    const int64_t whole = 1 << 20;
    profile_count count = call->count;
    unsigned id = 0;
    for (const Target &target : targets)
        call->make_speculative(target.node,
                               count.apply_scale(std::llround(target.share * whole), whole), id++);
    ipa_update_overall_fn_summary(root_of(call->caller));
    return true;
}

bool has_target(const std::vector<Target> &targets, cgraph_node *node)
{
    return std::any_of(targets.begin(), targets.end(), [node](const Target &target) {
        return target.node->ultimate_alias_target() == node->ultimate_alias_target();
    });
}

void announce_unpromoted(cgraph_edge *call, const char *target, const char *reason)
{
    if (dump_enabled_p())
        dump_printf_loc(MSG_MISSED_OPTIMIZATION, call->call_stmt,
                        "hotline: will not promote %s at %s: %s\n", target,
                        site_text(site_of(call)).c_str(), reason);
}

void announce_promoted(cgraph_edge *call, const char *target, hl_share direct, hl_share left)
{
    decisions.promoted++;
    if (!dump_enabled_p())
        return;
    std::string shares = adopt(hl_format(
        "direct count %.0f (factor %.2f), indirect count %.0f (factor %.2f)",
        direct.count / guide->unit, direct.factor, left.count / guide->unit, left.factor));
    dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, call->call_stmt, "hotline: promoted %s at %s: %s\n",
                    target, site_text(site_of(call)).c_str(), shares.c_str());
}

// A guard is only worth its cost if the target is then inlined.
const char *too_costly(cgraph_edge *call, cgraph_node *target, double count,
                       const hl_inline_budget &budget)
{
    if (const char *why = option_against_promotion(call))
        return why;
    cgraph_node *body = target->function_symbol();
    if (!ipa_fn_summaries->get(body))
        return "its body is not available";
    int64_t size = ipa_size_summaries->get(body)->size;
    return objection(call->caller, body, {count, size, size}, budget);
}

} // namespace

Promoter::Promoter()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        bool has_address = node->address_taken || (node->externally_visible && !node->weakref &&
                                                   !DECL_EXTERNAL(node->decl));
        if (!has_address || node->inlined_to || node->local || node->comdat_local_p())
            continue;
        const hl_outline *outline = outline_of(node->decl);
        by_bare_name.emplace(bare_name(outline->identity), node->decl);
        if (outline->profile_name)
            by_profile_name.emplace(outline->profile_name, node->decl);
    }
}

bool Promoter::promote_advised(cgraph_edge *call) const
{
    const hl_remark *remarks[HL_MAX_PROMOTIONS];
    size_t count = hl_replay_targets(replay, clone_name_of(root_of(call->caller)->decl).c_str(),
                                     site_of(call), remarks, HL_MAX_PROMOTIONS);
    std::vector<Target> targets;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        cgraph_node *node = nullptr;
        auto [first, end] = by_bare_name.equal_range(bare_name(remarks[i]->callee));
        for (; first != end && !node; ++first)
            if (hl_replay_same_function(remarks[i]->callee, identity_of(first->second).c_str()))
                node = cgraph_node::get(first->second);
        if (const char *why = unfit(call, node)) {
            announce_unpromoted(call, remarks[i]->callee, why);
        } else if (!has_target(targets, node)) {
            targets.push_back({node, double(remarks[i]->count) + 1});
            sum += targets.back().share;
        }
    }
    const double share_of_all_targets = 0.8; // what GCC assumes of its own guesses
    for (Target &target : targets)
        target.share *= share_of_all_targets / sum;
    return guard(call, targets);
}

bool Promoter::promote_hot(cgraph_edge *call, hl_view *view, const hl_inline_budget &budget) const
{
    double count = measured(whole_count(call)), site_count = 0;
    if (count < budget.least_count)
        return false;
    hl_site site = site_of(call);
    hl_view_targets seen = hl_view_targets_at(view, site);
    HL_EACH(target, seen)
        site_count += target->count;
    site_count = std::max({site_count, hl_view_count(view, site), 1.0});

    hl_indirect_copy copy = hl_indirect_copy_of(site_count, count / site_count);
    std::vector<Target> targets;
    HL_EACH(target, seen) {
        hl_share direct = hl_target_share(&copy, target->count);
        if (!hl_worth_promoting(&copy, direct))
            break;
        auto known = by_profile_name.find(target->name);
        cgraph_node *node =
            known == by_profile_name.end() ? nullptr : cgraph_node::get(known->second);
        const char *why = unfit(call, node);
        if (!why)
            why = too_costly(call, node, direct.count, budget);
        if (why) {
            announce_unpromoted(call, target->name, why);
        } else if (!has_target(targets, node)) {
            hl_promote(&copy, direct);
            announce_promoted(call, target->name, direct, copy.left);
            targets.push_back({node, direct.count / count});
        }
    }
    free(seen.items);
    return guard(call, targets);
}

} // namespace hotline
