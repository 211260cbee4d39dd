// Follows the control flow from a call to the return, and with it the names that hold the call's
// result.  Each path has to return that result and do nothing else.  A branch on the result tells
// its value on one side, so "if (f()) return true; return false;" counts as returning it.
#include "tail_paths.h"

#include "instrumentation.h"

namespace hotline
{
namespace
{

const size_t max_blocks = 1000; // that are looked at for one call

bool does_nothing(const gimple *statement)
{
    auto code = gimple_code(statement);
    return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP ||
           code == GIMPLE_PREDICT || gimple_clobber_p(statement) || is_movable_counter(statement);
}

bool result_may_be_known(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    return node && !VOID_TYPE_P(gimple_call_return_type(call)) && !has_attribute(callee, "noipa") &&
           (node->definition || node->in_other_partition || TREE_ASM_WRITTEN(callee));
}

bool only_computes(gimple *statement)
{
    return is_gimple_assign(statement) && TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
           !gimple_has_side_effects(statement) && !stmt_could_throw_p(cfun, statement);
}

bool is_branch(const gimple *statement)
{
    return gimple_code(statement) == GIMPLE_COND || gimple_code(statement) == GIMPLE_SWITCH;
}

bool may_be_endless(const class loop *loop)
{
    return loop_outer(loop) && (!loop->finite_p || get_loop_exit_edges(loop).is_empty());
}

// Whether an exception would leave the function through cleanups that do nothing.  This one has to
// be certain, since the edge gets removed.
bool has_nothing_to_clean_up(edge thrown)
{
    std::vector<basic_block> blocks = {thrown->dest};
    for (size_t i = 0; i < blocks.size(); i++) {
        bool empty = true, leaves = false;
        each_statement(blocks[i], [&](gimple *statement) {
            if (gimple_code(statement) == GIMPLE_RESX)
                leaves = stmt_can_throw_external(cfun, statement);
            else
                empty &= does_nothing(statement) || only_computes(statement) ||
                         is_branch(statement) || is_removable_call(statement);
        });
        if (!empty || i == max_blocks || may_be_endless(blocks[i]->loop_father) ||
            (!EDGE_COUNT(blocks[i]->succs) && !leaves))
            return false;
        for (edge onwards : blocks[i]->succs)
            if (std::find(blocks.begin(), blocks.end(), onwards->dest) == blocks.end())
                blocks.push_back(onwards->dest);
    }
    return true;
}

struct Search {
    gcall *call;
    bool allows_dead_code;
    std::optional<TailPath> first_path;

    // A block is looked at again only if less, or more, is known on arrival: which of its PHI nodes
    // hold the result, and what that is.
    std::set<std::tuple<basic_block, std::vector<bool>, tree>> arrivals;
};

// One path from a call to the return, and what becomes of the call's result on it.
class Walk
{
public:
    explicit Walk(Search &search) : search(search), call(search.call)
    {
        if (gimple_call_lhs(call))
            copies.insert(gimple_call_lhs(call));
    }

    bool follow(basic_block block, gimple_stmt_iterator at)
    {
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (auto *ending = dyn_cast<greturn *>(statement)) {
                if (!search.first_path)
                    search.first_path = path;
                return is_returned(gimple_return_retval(ending));
            }
            if (is_branch(statement))
                return search.allows_dead_code && fork(statement);
            if (!pass(statement))
                return false;
        }
        edge onwards = find_fallthru_edge(block->succs);
        for (edge other : block->succs)
            if (other != onwards && !((other->flags & EDGE_EH) && has_nothing_to_clean_up(other)))
                return false;
        return onwards && cross(onwards);
    }

private:
    Search &search;
    gcall *call;
    TailPath path;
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

    // What reads memory is in the way, unless it goes when the dead code does.
    bool assign(gassign *assignment)
    {
        tree name = gimple_assign_lhs(assignment);
        if (!only_computes(assignment) || (gimple_vuse(assignment) && !search.allows_dead_code))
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

    bool pass(gimple *statement)
    {
        if (auto *assignment = dyn_cast<gassign *>(statement); assignment && assign(assignment))
            return true;
        return does_nothing(statement) || (search.allows_dead_code && is_removable_call(statement));
    }

    bool cross(edge onwards)
    {
        basic_block block = onwards->dest;
        if (block == EXIT_BLOCK_PTR_FOR_FN(cfun) || bb_has_abnormal_pred(block))
            return false;
        path.push_back(onwards);
        std::vector<bool> hold_result;
        for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), onwards);
            tree name = gimple_phi_result(at.phi());
            if (is_result(value)) {
                copies.insert(name);
            } else {
                copies.erase(name);
                if (derived.count(value))
                    derived.insert(name);
            }
            hold_result.push_back(copies.count(name));
        }
        if (!search.arrivals.emplace(block, hold_result, known_result).second)
            return true;
        return search.arrivals.size() <= max_blocks && follow(block, gsi_start_bb(block));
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

    bool fork(gimple *branch)
    {
        for (edge side : gimple_bb(branch)->succs) {
            Walk onwards = *this;
            if (auto *condition = dyn_cast<gcond *>(branch))
                onwards.learn(condition, side->flags & EDGE_TRUE_VALUE);
            if (!onwards.cross(side))
                return false;
        }
        return true;
    }
};

} // namespace

std::optional<TailPath> tail_path(gcall *call, Allowing allowing)
{
    Search search = {call, allowing == Allowing::dead_code, {}, {}};
    auto after = gsi_for_stmt(call);
    gsi_next(&after);
    return Walk(search).follow(gimple_bb(call), after) ? search.first_path : std::nullopt;
}

} // namespace hotline
