#include "inline/early_inliner.h"

namespace hotline
{

struct EarlyInlinerState {
    Override<decltype(targetm.set_current_function)> set_current_function;
};

namespace
{

// Counters keep GCC from some simplifications, so an instrumented callee is somewhat larger.
const int instrumented_growth_factor = 2;

// What GCC's passes would do between one run of the early inliner and another.
void tidy_up(unsigned todo)
{
    if (!todo)
        return;
    cgraph_node *node = cgraph_node::get(cfun->decl);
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
    update_inline_stacks_early();
    estimate_early_costs();
}

// GCC calls this hook whenever it has loaded a function's options.  It loads them again in the
// middle of inlining if the callee makes it change them, as one with -fno-strict-aliasing does.
void keep_early_inlining_off(tree function)
{
    compilation.early_inliner->set_current_function.original()(function);
    flag_early_inlining = 0;
}

} // namespace

bool may_inline_early()
{
    return optimize && !is_link_time() && !ipa_node_params_sum && !seen_error();
}

void inline_mandatory_calls()
{
    unsigned todo = 0;
    auto &hook = compilation.early_inliner->set_current_function;
    hook.set(targetm.set_current_function, keep_early_inlining_off);
    with_option(flag_early_inlining, 0, [&] { todo = early_inliner(cfun); });
    hook.restore(PrivateState::target_hooks);
    tidy_up(todo);
}

bool is_ready(cgraph_edge *call)
{
    tree callee = target_of(call)->decl;
    return gimple_has_body_p(callee) && gimple_in_ssa_p(DECL_STRUCT_FUNCTION(callee)) &&
           !call->recursive_p() && can_inline_p(call);
}

bool inline_early(const std::function<bool(cgraph_edge *)> &chooses)
{
    cgraph_node *node = cgraph_node::get(cfun->decl);
    bool inlined = false;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (chooses(call)) {
            inline_call(call, true, nullptr, nullptr, false);
            inlined = true;
        }
    if (inlined) {
        node->remove_all_references(); // inlining would leave them stale
        tidy_up(optimize_inline_calls(cfun->decl));
    }
    return inlined;
}

// An `instrument` build counts each copy that is inlined early, so it has to make the copies that
// an optimised build makes.  GCC's early inliner allows a callee less growth for each call in it,
// and takes the counters for calls.  Making a few copies more does no harm.
void inline_instrumented_callees()
{
    if (!option(HL_OPTION_INSTRUMENT) || compilation.replay || !may_inline_early() ||
        !flag_early_inlining || optimize_size || optimize_debug ||
        DECL_DISREGARD_INLINE_LIMITS(cfun->decl) || has_attribute(cfun->decl, "flatten"))
        return;
    inline_mandatory_calls();
    inline_early([](cgraph_edge *call) {
        int growth;
        return call->inline_failed && is_ready(call) && !is_mandatory(call) &&
               (DECL_DECLARED_INLINE_P(target_of(call)->decl) || flag_inline_small_functions) &&
               estimate_cost(call, &growth) &&
               growth <= param_early_inlining_insns * instrumented_growth_factor;
    });
}

} // namespace hotline
