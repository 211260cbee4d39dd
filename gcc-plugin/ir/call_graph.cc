// Which functions may be recursive.  That limits what inlining may add to their stack frames.
//
// Recursion is certain where the call graph has a cycle.  But much of the graph is out of sight: a
// function may call through a pointer or into another file, and that code may call back.  So
// recursion is possible in every function that lies on a path from an entrance, which unseen code
// can call, to an exit, which calls unseen code.  For example, a visitor that is exported and calls
// a callback may be recursive, and so may each helper between the two.  A helper that calls nothing
// is not.
#include "ir/call_graph.h"

#include "ir/ir.h"

namespace hotline
{
namespace
{

using Nodes = std::unordered_set<cgraph_node *>;

bool calls_unseen_code(cgraph_edge *call)
{
    if (!call->callee)
        return true;
    availability available;
    tree callee = call->callee->ultimate_alias_target(&available, call->caller)->decl;
    return available <= AVAIL_INTERPOSABLE && !fndecl_built_in_p(callee) &&
           !(flags_from_decl_or_type(callee) & (ECF_LEAF | ECF_NORETURN));
}

// The nodes in `waiting`, and all that can be reached from them.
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
    Recursion &known = function_summary_of(node->decl).recursion;
    known = std::max(known, recursion);
}

void mark_possible_recursion(const std::vector<cgraph_node *> &functions)
{
    std::vector<cgraph_node *> entrances, exits;
    for (cgraph_node *node : functions) {
        if (!node->only_called_directly_p() && !MAIN_NAME_P(DECL_NAME(node->decl)))
            entrances.push_back(node);
        std::vector<cgraph_edge *> calls = calls_of(node);
        if (std::any_of(calls.begin(), calls.end(), calls_unseen_code))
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

} // namespace

std::vector<cgraph_node *> callers_first()
{
    std::vector<cgraph_node *> order(symtab->cgraph_count);
    order.resize(ipa_reverse_postorder(order.data()));
    auto is_no_root = [](cgraph_node *node) {
        return !node->definition || node->alias || node->inlined_to;
    };
    order.erase(std::remove_if(order.begin(), order.end(), is_no_root), order.end());
    return order;
}

void find_recursion()
{
    if (!has_counts())
        return;
    std::vector<cgraph_node *> functions = callers_first();
    mark_possible_recursion(functions);
    mark_cycles(functions);
}

void for_each_count(cgraph_node *node, const std::function<void(profile_count &)> &visit)
{
    visit(node->count);
    for (cgraph_edge *call : calls_of(node)) {
        visit(call->count);
        if (!call->inline_failed)
            for_each_count(call->callee, visit);
    }
}

void set_entry_count(cgraph_node *node, profile_count count)
{
    profile_count to = count, from = node->count;
    profile_count::adjust_for_ipa_scaling(&to, &from);
    for_each_count(node, [&](profile_count &each) { each = each.apply_scale(to, from); });
    node->count = count;
}

bool is_recursive(cgraph_edge *call)
{
    for (cgraph_node *node = call->caller;; node = node->callers->caller) {
        if (node->decl == target_of(call)->decl)
            return true;
        if (!node->inlined_to)
            return false;
    }
}

} // namespace hotline
