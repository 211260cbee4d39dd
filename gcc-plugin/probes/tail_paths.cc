// Decides whether a call would be a tail call if the function had no counters.
//
// This is a small symbolic execution.  It follows the control flow from the call to the return, and
// tracks what becomes of the call's result.  The call qualifies if every path returns the same
// value and has no other effect, because then none of the branches or loops on the way matters.
//
// That value must be the result itself.  In a call of the function itself, it may also be a sum or
// product of the result and of values from before the call, since GCC turns "return n + f(n - 1)"
// into a loop too.  A branch on the result tells its value on each side, so both paths of
//
//     if (f()) return true; else return false;
//
// return the result.  The search ends because a block is entered again only with other values, and
// gives up after a fixed number of blocks.
#include "probes/tail_paths.h"

#include "probes/instrumentation.h"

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
    tree name = gimple_get_lhs(statement);
    return name && TREE_CODE(name) == SSA_NAME && !stmt_could_throw_p(cfun, statement) &&
           (!gimple_has_side_effects(statement) || is_idle_call(statement));
}

bool is_unreachable(const gimple *statement)
{
    return gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE);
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

// The constant that a branch has found its operand to be, if it takes this edge.
tree constant_on(edge side, const gcond *condition)
{
    tree_code code = gimple_cond_code(condition);
    tree constant = gimple_cond_rhs(condition);
    if (TREE_CODE(constant) != INTEGER_CST || (code != EQ_EXPR && code != NE_EXPR))
        return NULL_TREE;
    if (bool(side->flags & EDGE_TRUE_VALUE) == (code == EQ_EXPR))
        return constant;
    return TREE_CODE(TREE_TYPE(constant)) == BOOLEAN_TYPE
               ? constant_boolean_node(integer_zerop(constant), TREE_TYPE(constant))
               : NULL_TREE;
}

tree constant_on(edge side, const gswitch *choice)
{
    std::vector<tree> labels;
    for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++)
        if (tree label = gimple_switch_label(choice, i);
            label_to_block(cfun, CASE_LABEL(label)) == side->dest)
            labels.push_back(label);
    return labels.size() == 1 && !CASE_HIGH(labels[0]) ? CASE_LOW(labels[0]) : NULL_TREE;
}

struct Search {
    gcall *call;
    bool allows_dead_code;
    std::optional<TailPath> first_path;
    tree returned; // on that path

    // A block is looked at again only if its PHI nodes, or the result, have other values this time.
    std::set<std::pair<basic_block, std::vector<tree>>> arrivals;
};

// One path from a call to the return.
class Walk
{
public:
    explicit Walk(Search &search)
        : search(search), call(search.call), result(gimple_call_lhs(search.call))
    {
        if (result)
            values[result] = result;
    }

    bool follow(basic_block block, gimple_stmt_iterator at)
    {
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (auto *ending = dyn_cast<greturn *>(statement))
                return finish(gimple_return_retval(ending));
            if (is_branch(statement))
                return search.allows_dead_code && fork(statement);
            if (is_unreachable(statement))
                return true;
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
    tree result;
    TailPath path;
    bool has_forked = false;
    tree known_result = NULL_TREE; // a constant, on one side of a fork

    // What the names that were set on the way stand for: the result, the name that first held a sum
    // or product of it, or `useless`.  Other names do not depend on the call or on the path.
    std::map<tree, tree> values;
    tree useless = error_mark_node;

    tree value_of(tree operand) const
    {
        if (known_result && TREE_CODE(operand) == INTEGER_CST &&
            tree_int_cst_equal(operand, known_result))
            return result;
        auto found = values.find(operand);
        return found == values.end() ? NULL_TREE : found->second;
    }

    tree value_computed_by(gimple *statement) const
    {
        if (is_gimple_call(statement) || gimple_vuse(statement))
            return useless;
        std::vector<tree> used;
        ssa_op_iter at;
        tree operand;
        FOR_EACH_SSA_TREE_OPERAND(operand, statement, at, SSA_OP_USE)
            if (tree value = value_of(operand))
                used.push_back(value);
        if (used.empty())
            return NULL_TREE;
        if (used.size() > 1 || used[0] == useless)
            return useless;
        switch (gimple_assign_rhs_code(statement)) {
        case SSA_NAME:
        case NOP_EXPR:
        case CONVERT_EXPR:
        case VIEW_CONVERT_EXPR:
            return used[0];
        case PLUS_EXPR:
        case POINTER_PLUS_EXPR:
        case MINUS_EXPR:
        case MULT_EXPR:
        case NEGATE_EXPR:
            return is_self_call(call) ? gimple_assign_lhs(statement) : useless;
        default:
            return useless;
        }
    }

    void set(tree name, tree value)
    {
        if (value)
            values[name] = value;
    }

    // Calls and loads are in the way, unless they go when the dead code does.
    bool pass(gimple *statement)
    {
        if (does_nothing(statement) || (search.allows_dead_code && is_removable_call(statement)))
            return true;
        if (!only_computes(statement) ||
            (!search.allows_dead_code && (is_gimple_call(statement) || gimple_vuse(statement))))
            return false;
        set(gimple_get_lhs(statement), value_computed_by(statement));
        return true;
    }

    bool cross(edge onwards)
    {
        basic_block block = onwards->dest;
        if (block == EXIT_BLOCK_PTR_FOR_FN(cfun) || bb_has_abnormal_pred(block))
            return false;
        path.push_back(onwards);
        std::vector<tree> state = {known_result};
        for (auto at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at);
             gsi_next_nonvirtual_phi(&at)) {
            tree value = value_of(PHI_ARG_DEF_FROM_EDGE(at.phi(), onwards));
            state.push_back(!value && has_forked ? useless : value);
            set(gimple_phi_result(at.phi()), state.back());
        }
        if (!search.arrivals.emplace(block, state).second)
            return true;
        return search.arrivals.size() <= max_blocks && follow(block, gsi_start_bb(block));
    }

    bool fork(gimple *branch)
    {
        has_forked = true;
        auto *condition = dyn_cast<gcond *>(branch);
        auto *choice = dyn_cast<gswitch *>(branch);
        tree tested = condition ? gimple_cond_lhs(condition) : gimple_switch_index(choice);
        for (edge side : gimple_bb(branch)->succs) {
            Walk onwards = *this;
            if (result && value_of(tested) == result)
                if (tree constant =
                        condition ? constant_on(side, condition) : constant_on(side, choice))
                    onwards.known_result = constant;
            if (!onwards.cross(side))
                return false;
        }
        return true;
    }

    // What returning the operand comes to: null if there is nothing to pass on.
    tree value_returned(tree operand) const
    {
        if (!operand || gimple_call_must_tail_p(call) || is_empty_type(TREE_TYPE(operand)))
            return NULL_TREE;
        if (result && TREE_CODE(result) == MEM_REF && TREE_OPERAND(result, 0) == operand)
            return result; // It went to an address that the caller gave.
        if (tree value = value_of(operand))
            return value;
        return tail_calls_can_return_constants && TREE_CONSTANT(operand) &&
                       result_may_be_known(call)
                   ? operand
                   : useless;
    }

    bool finish(tree operand)
    {
        tree value = value_returned(operand);
        if (!search.first_path) {
            search.first_path = path;
            search.returned = value;
        }
        return value != useless && value == search.returned;
    }
};

} // namespace

std::optional<TailPath> tail_path(gcall *call, Allowing allowing)
{
    Search search = {call, allowing == Allowing::dead_code, {}, NULL_TREE, {}};
    auto after = gsi_for_stmt(call);
    gsi_next(&after);
    return Walk(search).follow(gimple_bb(call), after) ? search.first_path : std::nullopt;
}

} // namespace hotline
