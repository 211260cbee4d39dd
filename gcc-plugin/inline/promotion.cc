// An indirect call cannot be inlined, but a direct call behind a comparison can:
//
//     handler(x);        becomes        if (handler == on_read) on_read(x); else handler(x);
//
// GCC calls this a speculative call.  It represents one as extra edges in the call graph, and
// writes the comparison only when it compiles the body.  So promotion here works on the call graph
// too.  It applies to one inline context only, and at link time it works across files.
//
// The comparison keeps the program right whatever the profile says.  But it costs time, so a target
// is promoted only if it would then be inlined, and that saves more (core/distribution.h).
// See Calder and Grunwald, "Reducing Indirect Function Call Overhead in C++ Programs" (POPL 1994).
#include "inline/promotion.h"

#include "inline/decisions.h"
#include "inline/want_inline.h"

namespace hotline
{
namespace
{

// A call may have hundreds of targets that are too rare to promote.  Only the first get a remark.
const int max_targets_remarked = 8;

struct Target {
    cgraph_node *node;
    double share; // of the call's count
};

// A stale profile or remark may name any function at all.
Verdict can_promote_p(cgraph_edge *call, cgraph_node *target)
{
    if (!target || target->inlined_to || !target->definition)
        return Verdict::no("its body is not available");
    uint64_t signature = call_summary_of(call).signature;
    if (!signature ||
        signature != function_summary_of(target->ultimate_alias_target()->decl).signature)
        return Verdict::no("its signature does not match the call");
    if (is_virtual_call(call) && !possible_polymorphic_call_target_p(call, target))
        return Verdict::no("it does not override the method that is called");
    return can_inline_p(root_of(call->caller), target);
}

// Returns false, and changes nothing, if one of the speculative calls has been inlined already.
bool remove_speculation(cgraph_edge *call)
{
    for (cgraph_edge *direct : speculative_calls(call))
        if (!direct->inline_failed)
            return false;
    if (!call->speculative)
        return true;
    while (call->speculative)
        cgraph_edge::resolve_speculation(call->first_speculative_call_target());
    ipa_update_overall_fn_summary(root_of(call->caller));
    return true;
}

// The direct edges of one call have to be neighbours in GCC's list, so GCC's own speculative calls
// are removed, and all targets are added at once.
bool make_speculative(cgraph_edge *call, const std::vector<Target> &targets)
{
    size_t present = 0;
    for (cgraph_edge *direct : speculative_calls(call))
        for (const Target &target : targets)
            present += target_of(direct) == target.node->ultimate_alias_target();
    if (targets.empty() || (present == targets.size() && !call->count.ipa_p()) ||
        !remove_speculation(call))
        return false;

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

// 0 if it has no body.
int size_of_target(cgraph_node *target)
{
    cgraph_node *body = target ? target->function_symbol() : nullptr;
    return body && ipa_fn_summaries->get(body) ? ipa_size_summaries->get(body)->size : 0;
}

double count_of_site(const RootCounts &counts, hl_site site, const hl_call_targets &seen)
{
    double count = 0;
    HL_EACH(target, seen)
        count += target->count;
    return std::max({count, counts.at(site).count, 1.0});
}

// The part of a call's count that the profile gives to the target, or 0.
double measured_share(const RootCounts &counts, hl_site site, cgraph_node *target)
{
    const char *name = probe_cfg_of(target->ultimate_alias_target()->decl)->profile_name;
    hl_call_targets seen = counts.targets_at(site);
    double share = 0;
    HL_EACH(each, seen)
        if (name && !strcmp(each->name, name))
            share = each->count / count_of_site(counts, site, seen);
    free(seen.items);
    return share;
}

Verdict want_promote_p(cgraph_edge *call, cgraph_node *target, const hl_indirect_call &indirect,
                       hl_share direct, const hl_inline_budget &budget)
{
    if (Verdict allowed = options_allow_promotion_p(call); !allowed)
        return allowed;
    cgraph_node *body = target->function_symbol();
    if (!ipa_fn_summaries->get(body))
        return Verdict::no("its body is not available");
    double saving = saving_of_target(call, body, direct.count);
    if (!hl_want_promote_p(&indirect, direct, saving, &compilation.params))
        return Verdict::no("the comparison would cost more than it saves");
    int64_t size = size_of_target(target);
    return want_inline_p(call->caller, body, {direct.count, size, size, saving}, budget);
}

} // namespace

std::vector<cgraph_edge *> speculative_calls(cgraph_edge *call)
{
    std::vector<cgraph_edge *> direct;
    if (call->speculative)
        for (cgraph_edge *each = call->first_speculative_call_target(); each;
             each = each->next_speculative_call_target())
            direct.push_back(each);
    return direct;
}

profile_count whole_count(cgraph_edge *call)
{
    profile_count count = call->count;
    for (cgraph_edge *direct : speculative_calls(call))
        count += direct->count;
    return count;
}

Promoter::Promoter()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        bool has_address = node->address_taken || (node->externally_visible && !node->weakref &&
                                                   !DECL_EXTERNAL(node->decl));
        if (!has_address || node->inlined_to || node->local || node->comdat_local_p())
            continue;
        const hl_probe_cfg *cfg = probe_cfg_of(node->decl);
        by_name.add(node->decl);
        if (cfg->profile_name)
            by_profile_name.emplace(cfg->profile_name, node->decl);
    }
}

// Targets that the profile has not seen get a fixed part of what the others leave, in proportion to
// the counts in their remarks.
bool Promoter::promote_advised(cgraph_edge *call, const RootCounts *counts) const
{
    std::vector<const hl_remark *> remarks(compilation.params.promote_max_targets);
    remarks.resize(hl_replay_targets(compilation.replay,
                                     clone_name_of(root_of(call->caller)->decl).c_str(),
                                     site_of(call), remarks.data(), remarks.size()));
    std::vector<Target> targets;
    std::vector<double> weights; // parallel to them; 0 for those that were measured
    double sum = 0, left = 1;
    for (const hl_remark *remark : remarks) {
        tree function = by_name.find(remark->callee);
        cgraph_node *node = function ? cgraph_node::get(function) : nullptr;
        if (Verdict verdict = can_promote_p(call, node); !verdict) {
            announce_unpromoted(call, remark->callee, verdict.reason);
        } else if (!has_target(targets, node)) {
            double share = counts ? measured_share(*counts, site_of(call), node) : 0;
            targets.push_back({node, share});
            weights.push_back(share ? 0 : double(remark->count) + 1);
            sum += weights.back();
            left = std::max(left - share, 0.0);
        }
    }
    for (size_t i = 0; i < targets.size(); i++)
        if (weights[i])
            targets[i].share =
                weights[i] * (left * compilation.params.replay_promotion_probability / sum);
    return make_speculative(call, targets);
}

bool Promoter::promote_hot(cgraph_edge *call, const RootCounts &counts,
                           const hl_inline_budget &budget) const
{
    double count = ipa_count(whole_count(call));
    if (count < budget.min_count)
        return false;
    hl_site site = site_of(call);
    hl_call_targets seen = counts.targets_at(site);
    double site_count = count_of_site(counts, site, seen);

    hl_indirect_call indirect = hl_indirect_call_of(site_count, count / site_count);
    std::vector<Target> targets;
    call_summary_of(call).refused_targets.clear(); // those of the call that this was copied from
    HL_EACH(target, seen) {
        hl_share direct = hl_target_share(&indirect, target->count);
        bool is_frequent = hl_want_promote_p(&indirect, direct, HUGE_VAL, &compilation.params);
        if (!is_frequent && target - seen.items >= max_targets_remarked)
            break;
        auto known = by_profile_name.find(target->name);
        cgraph_node *node =
            known == by_profile_name.end() ? nullptr : cgraph_node::get(known->second);
        Verdict verdict = can_promote_p(call, node);
        if (verdict)
            verdict = is_frequent ? want_promote_p(call, node, indirect, direct, budget)
                                  : Verdict::no("it is not among the most frequent targets");
        if (!verdict) {
            announce_unpromoted(call, target->name, verdict.reason);
            if (option(HL_OPTION_REMARKS) && direct.count > 0)
                call_summary_of(call).refused_targets.push_back(
                    {node ? identity_of(node->decl) : target->name, direct.count / count,
                     verdict.reason, size_of_target(node)});
        } else if (!has_target(targets, node)) {
            hl_promote(&indirect, direct);
            announce_promoted(call, target->name, direct, indirect.remaining);
            targets.push_back({node, direct.count / count});
        }
    }
    if (targets.empty() && seen.count) // the profile does not bear out what GCC has guessed
        remove_speculation(call);
    free(seen.items);
    if (!targets.empty()) // their counts were measured, whatever is known of the call's block
        call_summary_of(call).count_is_guess = false;
    return make_speculative(call, targets);
}

} // namespace hotline
