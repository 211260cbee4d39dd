// A callee's variables live in its caller's frame once it is inlined.  In a recursive caller that
// is paid at every level, so a program that fitted its stack no longer does; and a variable whose
// address is taken also turns the caller's tail calls into calls that pile up.  So a profile adds
// no variable to the frame of a function that may recur.
//
// Recursion is certain where the call graph has a cycle.  It is possible where a function can be
// reached from code that is out of sight and also leads there, through a pointer or a function of
// another file.
#include "stack_frames.h"

#include "call_graph.h"
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

using Nodes = std::unordered_set<cgraph_node *>;

bool leaves_sight(cgraph_edge *call)
{
    if (!call->callee)
        return true;
    availability available;
    tree callee = call->callee->ultimate_alias_target(&available, call->caller)->decl;
    return available <= AVAIL_INTERPOSABLE && !fndecl_built_in_p(callee) &&
           !(flags_from_decl_or_type(callee) & (ECF_LEAF | ECF_NORETURN));
}

template <class Neighbours> Nodes closure(std::vector<cgraph_node *> waiting, Neighbours neighbours)
{
    Nodes reached;
    while (!waiting.empty()) {
        cgraph_node *node = waiting.back();
        waiting.pop_back();
        if (reached.insert(node).second)
            neighbours(node, waiting);
    }
    return reached;
}

void mark(cgraph_node *node, Recursion recursion)
{
    Recursion &known = facts_of(node->decl).recursion;
    known = std::max(known, recursion);
}

void mark_possible_recursion(const std::vector<cgraph_node *> &functions)
{
    std::vector<cgraph_node *> entrances, exits;
    for (cgraph_node *node : functions) {
        if (!node->only_called_directly_p() && !MAIN_NAME_P(DECL_NAME(node->decl)))
            entrances.push_back(node);
        std::vector<cgraph_edge *> calls = calls_of(node);
        if (std::any_of(calls.begin(), calls.end(), leaves_sight))
            exits.push_back(node);
    }
    Nodes entered = closure(entrances, [](cgraph_node *node, auto &waiting) {
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            waiting.push_back(target_of(call));
    });
    Nodes leaving = closure(exits, [](cgraph_node *node, auto &waiting) {
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            waiting.push_back(call->caller);
        ipa_ref *alias;
        FOR_EACH_ALIAS(node, alias)
        waiting.push_back(as_a<cgraph_node *>(alias->referring));
    });
    for (cgraph_node *node : functions)
        if (entered.count(node) && leaving.count(node))
            mark(node, Recursion::possible);
}

void mark_cycles(const std::vector<cgraph_node *> &functions)
{
    std::vector<cgraph_node *> order(symtab->cgraph_count);
    order.resize(ipa_reduced_postorder(order.data(), true, nullptr));
    for (cgraph_node *first : order)
        if (static_cast<ipa_dfs_info *>(first->aux)->next_cycle)
            for (cgraph_node *node = first; node;
                 node = static_cast<ipa_dfs_info *>(node->aux)->next_cycle)
                mark(node, Recursion::certain);
    ipa_free_postorder_info();
    for (cgraph_node *node : functions)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (target_of(call) == node)
                mark(node, Recursion::certain);
}

HOST_WIDE_INT frame_after_inlining(cgraph_node *caller, cgraph_node *callee)
{
    return ipa_get_stack_frame_offset(caller) +
           ipa_size_summaries->get(caller)->estimated_self_stack_size +
           ipa_fn_summaries->get(callee)->estimated_stack_size;
}

bool grows_frame(cgraph_node *caller, cgraph_node *callee)
{
    return ipa_fn_summaries->get(callee)->estimated_stack_size &&
           frame_after_inlining(caller, callee) >
               ipa_fn_summaries->get(root_of(caller))->estimated_stack_size;
}

// GCC inlines a function that has one caller, so whatever is added to it ends up there.
bool may_end_up_in_recursion(cgraph_node *root)
{
    for (Nodes seen; facts_of(root->decl).recursion == Recursion::none;
         root = root_of(root->callers->caller))
        if (!root->local || !root->callers || root->callers->next_caller ||
            obstacle(root->callers) || !seen.insert(root).second)
            return false;
    return true;
}

// Saved and spilled registers take room too.  Where recursion is only possible, as it is for most
// functions, a callee may use the registers that calls preserve, but must not spill.
bool needs_more_registers(cgraph_node *root, cgraph_node *callee)
{
    const int preserved_registers = 6;
    const Facts &own = facts_of(root->decl);
    int needed = facts_of(callee->decl).register_words;
    if (own.recursion == Recursion::certain)
        return needed > own.register_words ||
               ipa_size_summaries->get(callee)->size > ipa_size_summaries->get(root)->self_size;
    return needed > std::max(own.register_words, preserved_registers) &&
           may_end_up_in_recursion(root);
}

// GCC's own rule, that a small frame may grow but not into a large one; and the user's warnings.
bool overgrows_frame(cgraph_node *caller, cgraph_node *callee)
{
    cgraph_node *root = root_of(caller);
    HOST_WIDE_INT own = ipa_size_summaries->get(root)->estimated_self_stack_size;
    HOST_WIDE_INT limit =
        std::max<HOST_WIDE_INT>(own + own * opt_for_fn(root->decl, param_stack_frame_growth) / 100,
                                opt_for_fn(root->decl, param_large_stack_frame));
    return frame_after_inlining(caller, callee) >
           std::min({limit, warn_frame_larger_than_size, warn_stack_usage});
}

} // namespace

void find_recursion()
{
    std::vector<cgraph_node *> functions = callers_first();
    mark_possible_recursion(functions);
    mark_cycles(functions);
}

const char *frame_objection(cgraph_node *caller, cgraph_node *callee)
{
    cgraph_node *root = root_of(caller);
    if (grows_frame(caller, callee)) {
        if (may_end_up_in_recursion(root))
            return "the caller may be recursive, and its stack frame would grow";
        if (overgrows_frame(caller, callee))
            return "the stack frame would grow too much";
    }
    if (needs_more_registers(root, callee))
        return "the caller may be recursive, and would have more registers to save";
    return nullptr;
}

// GCC raises its limits for a call that is known to be hot, as it does for a few other hints.
bool heat_would_grow_recursive_frame(cgraph_edge *call)
{
    const ipa_hints other_hints =
        INLINE_HINT_indirect_call | INLINE_HINT_loop_iterations | INLINE_HINT_loop_stride;
    ipa_hints hints = estimate_edge_hints(call);
    bool for_heat = hints & INLINE_HINT_known_hot || measured(call->count) >= thresholds.hot;
    return for_heat && !(hints & other_hints) &&
           estimate_edge_growth(call) >=
               usual_growth_limit(root_of(call->caller), target_of(call)) &&
           frame_objection(call->caller, target_of(call)) && estimate_growth(target_of(call)) > 0;
}

} // namespace hotline
