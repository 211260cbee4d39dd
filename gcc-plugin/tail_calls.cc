// Keeps the tail calls of an instrumented program, which may need them to stay within its stack.
//
// In "if (n) return f(n); return g();" both calls flow into one block that returns.  That block has
// a counter, so neither call is the last thing that the function does.  The same goes for the
// counters of an empty destructor that was inlined after a call.
//
// So just before each of GCC's passes that look for tail calls, this follows the way from every
// call to the return.  If only counters are in the way, they move ahead of the call, and onto the
// other edges that join that way.  Every count stays the same, provided that the call returns.  If
// it throws or exits instead, it has been counted as returning, and no frame is left to know
// better.
//
// The way can also fork without doing anything, as in "return p && all(p->next)", where one block
// sets the result to true and another to false.  GCC would remove the fork, but here it cannot be
// known before the call which side to count.  Such a call keeps its exact counts unless it may be
// part of a recursion.  Then it is always counted as taking one side.
#include "instrumentation.h"
#include "marks.h"
#include "passes.h"

namespace hotline
{
namespace
{

const size_t max_edges = 64, max_forks = 4, max_functions_searched = 1000;

using Path = std::vector<edge>; // from the call's block to the one that returns
using Counters = std::vector<gcall *>;

bool is_movable_counter(const gimple *statement)
{
    if (runtime_function_called(statement) == NOT_RUNTIME)
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
        if (!is_gimple_min_invariant(gimple_call_arg(statement, i)))
            return false;
    return true;
}

bool does_nothing(const gimple *statement)
{
    auto code = gimple_code(statement);
    return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP ||
           code == GIMPLE_PREDICT || gimple_clobber_p(statement) || is_movable_counter(statement);
}

bool is_self_call(const gcall *call)
{
    return gimple_call_fndecl(call) && recursive_call_p(cfun->decl, gimple_call_fndecl(call));
}

bool result_may_be_known(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    return node && !VOID_TYPE_P(gimple_call_return_type(call)) && !has_attribute(callee, "noipa") &&
           (node->definition || node->in_other_partition || TREE_ASM_WRITTEN(callee));
}

// As far as the call graph shows.  An indirect call may go anywhere.
bool may_recurse(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee || is_self_call(call))
        return true;
    std::vector<cgraph_node *> found = {cgraph_node::get(callee)};
    std::unordered_set<cgraph_node *> seen;
    while (!found.empty() && found.back() && seen.size() < max_functions_searched) {
        cgraph_node *node = found.back()->ultimate_alias_target();
        found.pop_back();
        if (node->decl == cfun->decl)
            return true;
        if (seen.insert(node).second)
            for (cgraph_edge *onwards = node->callees; onwards; onwards = onwards->next_callee)
                found.push_back(onwards->callee);
    }
    return false;
}

// Whether an exception from the call would only pass through cleanups that are empty.
bool has_nothing_to_clean_up(edge onwards)
{
    for (size_t length = 0; length < max_edges; length++) {
        basic_block block = onwards->dest;
        bool empty = true, leaves = false;
        each_statement(block, [&](gimple *statement) {
            if (gimple_code(statement) == GIMPLE_RESX)
                leaves = stmt_can_throw_external(cfun, statement);
            else
                empty &= does_nothing(statement);
        });
        if (!empty || !single_succ_p(block))
            return empty && leaves;
        onwards = single_succ_edge(block);
    }
    return false;
}

// One way from a call to the return, and what becomes of the call's result on it.
class Walk
{
public:
    Walk(gcall *call, bool may_fork) : call(call), may_fork(may_fork)
    {
        if (gimple_call_lhs(call))
            copies.insert(gimple_call_lhs(call));
    }

    // All ways, or none if one of them has real work left to do.
    std::vector<Path> find_paths()
    {
        std::vector<Path> paths;
        auto after = gsi_for_stmt(call);
        gsi_next(&after);
        if (!follow(gimple_bb(call), after, paths))
            paths.clear();
        return paths;
    }

private:
    gcall *call;
    bool may_fork;
    Path path;
    size_t forks = 0;
    std::set<tree> copies, derived; // names that hold the result, and that are computed from it
    tree known_result = NULL_TREE;  // a constant, on one side of a fork

    bool is_result(tree value) const
    {
        return copies.count(value) || (known_result && TREE_CODE(value) == INTEGER_CST &&
                                       tree_int_cst_equal(value, known_result));
    }

    // In a call of itself GCC turns "return n + f(n - 1)" into a loop too.
    bool is_returned(tree value) const
    {
        tree result = gimple_call_lhs(call);
        if (!value || is_result(value) || gimple_call_must_tail_p(call))
            return true;
        if (!is_gimple_reg_type(TREE_TYPE(value)) || (result && TREE_CODE(result) != SSA_NAME))
            return true;
        if (derived.count(value))
            return is_self_call(call);
        return tail_calls_can_return_constants && TREE_CONSTANT(value) && result_may_be_known(call);
    }

    // What reads memory is in the way, unless it goes when the fork does.
    bool pass(gassign *assignment)
    {
        tree name = gimple_assign_lhs(assignment);
        if (TREE_CODE(name) != SSA_NAME || gimple_has_side_effects(assignment) ||
            stmt_could_throw_p(cfun, assignment) || (gimple_vuse(assignment) && !may_fork))
            return false;
        bool is_copy = gimple_assign_cast_p(assignment) || gimple_assign_single_p(assignment);
        if (is_copy && is_result(gimple_assign_rhs1(assignment)))
            copies.insert(name);
        else
            for (unsigned i = 1; i < gimple_num_ops(assignment); i++)
                if (copies.count(gimple_op(assignment, i)) ||
                    derived.count(gimple_op(assignment, i)))
                    derived.insert(name);
        return true;
    }

    bool follow(basic_block block, gimple_stmt_iterator at, std::vector<Path> &paths)
    {
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (auto *ending = dyn_cast<greturn *>(statement)) {
                paths.push_back(path);
                return is_returned(gimple_return_retval(ending));
            }
            if (auto *condition = dyn_cast<gcond *>(statement))
                return fork(condition, paths);
            if (!does_nothing(statement) &&
                !(is_gimple_assign(statement) && pass(as_a<gassign *>(statement))))
                return false;
        }
        edge onwards = find_fallthru_edge(block->succs);
        for (edge other : block->succs)
            if (other != onwards && !((other->flags & EDGE_EH) && has_nothing_to_clean_up(other)))
                return false;
        return onwards && cross(onwards, paths);
    }

    bool cross(edge onwards, std::vector<Path> &paths)
    {
        basic_block block = onwards->dest;
        if (path.size() == max_edges || block == EXIT_BLOCK_PTR_FOR_FN(cfun) ||
            has_abnormal_or_eh_pred(block))
            return false;
        path.push_back(onwards);
        if (!single_pred_p(block)) // A fork from here on is not this call's alone.
            forks = max_forks;
        for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), onwards);
            tree name = gimple_phi_result(at.phi());
            if (is_result(value))
                copies.insert(name);
            else if (derived.count(value))
                derived.insert(name);
        }
        return follow(block, gsi_start_bb(block), paths);
    }

    static bool has_abnormal_or_eh_pred(basic_block block)
    {
        return bb_has_abnormal_pred(block) || bb_has_eh_pred(block);
    }

    void learn(const gcond *condition, bool holds)
    {
        tree_code code = gimple_cond_code(condition);
        tree tested = gimple_cond_lhs(condition), constant = gimple_cond_rhs(condition);
        if (!copies.count(tested) || TREE_CODE(constant) != INTEGER_CST ||
            (code != EQ_EXPR && code != NE_EXPR))
            return;
        if (holds == (code == EQ_EXPR))
            known_result = constant;
        else if (TREE_CODE(TREE_TYPE(tested)) == BOOLEAN_TYPE)
            known_result = constant_boolean_node(integer_zerop(constant), TREE_TYPE(tested));
    }

    bool fork(const gcond *condition, std::vector<Path> &paths)
    {
        if (!may_fork || forks++ >= max_forks)
            return false;
        for (edge side : gimple_bb(condition)->succs) {
            Walk branch = *this;
            branch.learn(condition, side->flags & EDGE_TRUE_VALUE);
            if (!branch.cross(side, paths))
                return false;
        }
        return true;
    }
};

void find_counters(gimple_stmt_iterator at, Counters &counters)
{
    for (; !gsi_end_p(at); gsi_next(&at))
        if (is_movable_counter(gsi_stmt(at)))
            counters.push_back(as_a<gcall *>(gsi_stmt(at)));
}

// Those from the `first` edge on.
Counters counters_on(const Path &path, size_t first = 0)
{
    Counters counters;
    for (size_t i = first; i < path.size(); i++)
        find_counters(gsi_start_bb(path[i]->dest), counters);
    return counters;
}

gimple_seq copies_of(const Counters &counters)
{
    gimple_seq copies = nullptr;
    for (gcall *counter : counters) {
        gimple *copy = gimple_copy(counter);
        gimple_set_vuse(copy, NULL_TREE);
        gimple_set_vdef(copy, NULL_TREE);
        gimple_seq_add_stmt_without_update(&copies, copy);
    }
    return copies;
}

void remove(const Counters &counters)
{
    for (gcall *counter : counters) {
        auto at = gsi_for_stmt(counter);
        unlink_stmt_vdef(counter);
        gsi_remove(&at, true);
        release_defs(counter);
    }
}

// Takes the counters off the path, and leaves them for everything that joins it.
void clear(const Path &path)
{
    Counters counters = counters_on(path);
    for (size_t i = 0; i < path.size(); i++) {
        Counters ahead = counters_on(path, i);
        std::vector<edge> joining;
        for (edge other : path[i]->dest->preds)
            if (other != path[i] && !ahead.empty())
                joining.push_back(other);
        for (edge other : joining)
            gsi_insert_seq_on_edge_immediate(other, copies_of(ahead));
    }
    remove(counters);
}

// Returns whether anything changed.
bool make_last(gcall *call, bool may_fork)
{
    auto find_paths = [&] { return Walk(call, may_fork).find_paths(); };
    std::vector<Path> paths = find_paths();
    bool forks = paths.size() > 1;
    if (paths.empty() || (may_fork && !is_self_call(call) && !(forks && may_recurse(call))))
        return false;

    auto at = gsi_for_stmt(call);
    Counters own;
    find_counters(at, own);
    const Path &counted = *std::min_element(paths.begin(), paths.end(), [](auto &a, auto &b) {
        return counters_on(a).size() < counters_on(b).size();
    });
    Counters further = counters_on(counted);
    bool throws = stmt_can_throw_internal(cfun, call);
    if (own.empty() && further.empty() && !forks && !throws)
        return false;
    gsi_insert_seq_before(&at, copies_of(own), GSI_SAME_STMT);
    gsi_insert_seq_before(&at, copies_of(further), GSI_SAME_STMT);
    remove(own);
    clear(counted);

    // Clearing a path can split the edges of the others.
    for (size_t i = 0; forks && i < paths.size(); i++)
        if (std::vector<Path> now = find_paths(); i < now.size())
            clear(now[i]);
    if (throws) {
        remove_stmt_from_eh_lp(call);
        gimple_purge_dead_eh_edges(gimple_bb(call));
    }
    return true;
}

} // namespace

// "tailr" deals with calls of the function itself, and comes early enough for GCC to remove an
// emptied fork.  Other calls wait for "tailc", when it is known that they were not inlined.
void keep_tail_calls(const opt_pass *pass)
{
    if (pass->type != GIMPLE_PASS || !pass->name)
        return;
    bool early = !strcmp(pass->name, "tailr"), only_forced = !strcmp(pass->name, "musttail");
    if (!(early || only_forced || !strcmp(pass->name, "tailc")) || !is_instrumented())
        return;
    only_forced |= !flag_optimize_sibling_calls;

    std::vector<gcall *> calls;
    each_statement(cfun, [&](gimple *statement) {
        if (is_real_call(statement) && runtime_function_called(statement) == NOT_RUNTIME &&
            (!only_forced || gimple_call_must_tail_p(as_a<gcall *>(statement))))
            calls.push_back(as_a<gcall *>(statement));
    });
    bool changed = false;
    for (gcall *call : calls)
        changed |= make_last(call, early);
    if (!changed)
        return;
    mark_virtual_operands_for_renaming(cfun);
    cleanup_tree_cfg(TODO_update_ssa_only_virtuals);
}

} // namespace hotline
