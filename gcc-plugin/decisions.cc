#include "decisions.h"

#include "inline_options.h"
#include "names.h"
#include "passes.h"
#include "stack_frames.h"

namespace hotline
{

Decisions decisions;
std::set<const hl_remark *> remarks_in_dead_code;

std::vector<bool> &matched_remarks()
{
    static std::vector<bool> matched(replayed_remarks.count);
    return matched;
}

const char *users_objection(cgraph_node *caller, cgraph_node *callee, hl_inline_candidate candidate,
                            const hl_inline_budget &budget)
{
    Growth growth = {candidate.growth, budget.unit_size,
                     budget.unit_size + budget.spent + candidate.unit_growth};
    const char *why = option_against_inlining(root_of(caller), callee, growth);
    return why ? why : frame_objection(caller, callee);
}

const char *objection(cgraph_node *caller, cgraph_node *callee, hl_inline_candidate candidate,
                      const hl_inline_budget &budget)
{
    const char *why = hl_inline_objection(&budget, candidate);
    return why ? why : users_objection(caller, callee, candidate, budget);
}

hl_advice ask_replay(cgraph_edge *call, hl_site site)
{
    if (!replay)
        return {};
    hl_advice advice = hl_replay_advice(replay, clone_name_of(root_of(call->caller)->decl).c_str(),
                                        site, identity_of(target_of(call)->decl).c_str());
    if (!advice.remark && target_of(call) != call->callee) // it may name the alias
        advice = hl_replay_advice(replay, clone_name_of(root_of(call->caller)->decl).c_str(), site,
                                  identity_of(call->callee->decl).c_str());
    if (advice.remark && !advice.implied)
        matched_remarks()[advice.remark - replayed_remarks.items] = true;
    return advice;
}

void settle_dead_call(cgraph_edge *call)
{
    hl_replay_each_within(replay, clone_name_of(root_of(call->caller)->decl).c_str(), site_of(call),
                          [](const hl_remark *remark) {
                              matched_remarks()[remark - replayed_remarks.items] = true;
                              remarks_in_dead_code.insert(remark);
                          });
}

hl_replay_fallback fallback_in(cgraph_node *root)
{
    return replay ? hl_replay_fallback_in(replay, identity_of(root->decl).c_str())
                  : HL_FALLBACK_ORIGINAL;
}

std::string site_text(hl_site site)
{
    const hl_probe *call = hl_outline_probe(site.context->function, site.probe);
    std::string text = adopt(hl_format("%s:%d:%u", site.context->function->identity,
                                       call ? call->line : 0, call ? call->column : 0));
    if (call && call->discriminator)
        text += "." + std::to_string(call->discriminator);
    if (site.context->caller)
        text += " @ " + site_text({site.context->caller, site.context->call});
    return text;
}

std::string callee_name(cgraph_edge *call)
{
    tree callee = target_of(call)->decl;
    std::string name = clone_name_of(callee);
    return name.find(".part.") != std::string::npos ? name : identity_of(callee);
}

void announce_inlined(cgraph_edge *call, hl_site site, hl_inliner inliner, const char *details)
{
    (inliner == HL_INLINER_PROFILE ? decisions.by_profile : decisions.replayed)++;
    if (dump_enabled_p())
        dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, call->call_stmt,
                        "hotline: inlined %s into %s at %s (%s%s)\n", callee_name(call).c_str(),
                        clone_name_of(root_of(call->caller)->decl).c_str(), site_text(site).c_str(),
                        inliner == HL_INLINER_PROFILE ? "profile" : "replay", details);
}

void announce_refused(cgraph_edge *call, hl_site site, const char *reason)
{
    if (dump_enabled_p())
        dump_printf_loc(
            MSG_MISSED_OPTIMIZATION, call->call_stmt,
            "hotline: will not inline %s into %s at %s: %s\n", callee_name(call).c_str(),
            clone_name_of(root_of(call->caller)->decl).c_str(), site_text(site).c_str(), reason);
}

// A remark about a function of another unit is that unit's business.
void report_decisions()
{
    bool verbose = option(HL_OPTION_VERBOSE);
    if (verbose && guide)
        note("the profile inlined %u calls and promoted %u targets of indirect calls",
             decisions.by_profile, decisions.promoted);
    if (!replay)
        return;
    unsigned ours = 0, unmatched = 0;
    for (size_t i = 0; i < replayed_remarks.count; i++) {
        const hl_remark &remark = replayed_remarks.items[i];
        bool matched = matched_remarks()[i];
        if (!matched && !is_defined_here(remark.caller))
            continue;
        ours++;
        unmatched += !matched;
        if (!matched && verbose)
            note("%s:%zu: this remark matched no call of %s in %s", remark.file, remark.line,
                 remark.callee, remark.caller);
    }
    if (verbose)
        note("%u of %u remarks matched; replay inlined %u calls and refused %u", ours - unmatched,
             ours, decisions.replayed, decisions.illegal);
    else if (unmatched)
        note("%u of %u remarks matched no call; the option 'verbose' lists them", unmatched, ours);
}

} // namespace hotline
