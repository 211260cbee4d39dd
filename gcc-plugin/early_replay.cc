// Replay in GCC's early inliner.  That works bottom-up, so what it inlines into a function is there
// in every copy of it.  Only decisions that it made itself are replayed here, where they let the
// early optimisations see what they saw before.  All others wait for the call graph.
#include "call_graph.h"
#include "decisions.h"
#include "marks.h"
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

enum class Verdict { inline_now, hold_back, leave_to_gcc };

bool is_ready(cgraph_edge *call)
{
    tree callee = target_of(call)->decl;
    return gimple_has_body_p(callee) && gimple_in_ssa_p(DECL_STRUCT_FUNCTION(callee)) &&
           !call->recursive_p() && !obstacle(call);
}

Verdict judge(cgraph_edge *call, hl_site site)
{
    if (is_mandatory(call))
        return Verdict::leave_to_gcc;
    if (hl_replay_refuses_later(replay, site, identity_of(target_of(call)->decl).c_str()))
        return Verdict::hold_back;
    hl_advice advice = ask_replay(call, site);
    if (!advice.remark)
        return fallback_in(call->caller) == HL_FALLBACK_ORIGINAL ? Verdict::leave_to_gcc
                                                                 : Verdict::hold_back;
    bool early = advice.remark->inliner == HL_INLINER_EARLY && !advice.implied;
    return advice.inline_it && advice.whole_context && early && is_ready(call) ? Verdict::inline_now
                                                                               : Verdict::hold_back;
}

// What GCC's passes would do between one run of the early inliner and another.
void tidy_up(cgraph_node *node, unsigned todo)
{
    if (!todo)
        return;
    cleanup_tree_cfg(TODO_update_ssa);
    update_ssa(TODO_update_ssa);
    execute_update_addresses_taken();
    cgraph_edge::rebuild_edges();
    for (cgraph_edge *call : calls_of(node)) {
        ipa_call_summary *summary = ipa_call_summaries->get_create(call);
        summary->call_stmt_size = estimate_num_insns(call->call_stmt, &eni_size_weights);
        summary->call_stmt_time = estimate_num_insns(call->call_stmt, &eni_time_weights);
    }
    ipa_update_overall_fn_summary(node);
    stamp_after_early_inlining();
    estimate_early_costs();
}

// GCC's early inliner, cut down to the always_inline functions, whose bodies may hold more calls.
void inline_mandatory_calls(cgraph_node *node)
{
    int saved = std::exchange(flag_early_inlining, 0);
    unsigned todo = early_inliner(cfun);
    flag_early_inlining = saved;
    tidy_up(node, todo);
}

bool inline_advised_calls(cgraph_node *node)
{
    bool inlined = false;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
        hl_site site = site_of_call(call->call_stmt, node->decl);
        if (judge(call, site) != Verdict::inline_now)
            continue;
        announce_inlined(call, site, HL_INLINER_REPLAY);
        inline_call(call, true, nullptr, nullptr, false);
        inlined = true;
    }
    return inlined;
}

} // namespace

unsigned replay_early()
{
    if (!replay || !optimize || is_link_time() || ipa_node_params_sum || seen_error())
        return 0;
    cgraph_node *node = cgraph_node::get(cfun->decl);
    inline_mandatory_calls(node);
    while (inline_advised_calls(node)) {
        node->remove_all_references(); // inlining would leave them stale
        tidy_up(node, optimize_inline_calls(cfun->decl));
    }
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (judge(call, site_of_call(call->call_stmt, node->decl)) == Verdict::hold_back)
            veto(call);
    return 0;
}

// Splitting moves most of a function into a part, and other compilers' remarks know of no parts.
bool may_split_function()
{
    return !replay || !hl_replay_foreign_mention(replay, identity_of(cfun->decl).c_str());
}

} // namespace hotline
