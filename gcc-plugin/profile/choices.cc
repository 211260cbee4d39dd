// Turns a region's branches into choices between values.
//
// The values of PHIs, the guards of accesses and the tests of exits are all found in one way.  Some
// edges are given a value, and any other way out of the region is a "don't care".  The value of a
// block is then a choice between those of its two edges, by its condition.  That condition may be
// garbage if the block is not reached, but then its value is not chosen either.
#include "profile/hyperblock.h"

namespace hotline
{

tree flag_constant(bool value)
{
    return build_int_cst(unsigned_char_type_node, value);
}

Leaves arguments_of(const gphi *phi, const std::vector<edge> &edges)
{
    Leaves leaves;
    for (edge each : edges) {
        tree value = gimple_phi_arg_def(phi, each->dest_idx);
        // GCC also calls a value undefined that -ftrivial-auto-var-init is yet to set.
        bool is_unset = TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value) &&
                        ssa_undefined_value_p(value, false);
        leaves[each] = is_unset ? NULL_TREE : value;
    }
    return leaves;
}

Leaves reaching(const Hyperblock &region, basic_block block)
{
    Leaves leaves;
    for (basic_block other : region.blocks)
        for (edge each : other->succs)
            if (each->dest == block || region.is_left_by(each))
                leaves[each] = flag_constant(each->dest == block);
    return leaves;
}

Leaves leaving(const std::vector<Hyperblock::Exit> &exits, size_t number)
{
    Leaves leaves;
    for (size_t i = number; i < exits.size(); i++)
        for (edge each : exits[i].edges)
            leaves[each] = flag_constant(i == number);
    return leaves;
}

// Blocks are visited from the last, so the values of their successors are known.
tree choose(const Hyperblock &region, const Leaves &leaves, const Select &select)
{
    std::map<basic_block, tree> values;
    auto value_of = [&](edge each) {
        auto leaf = leaves.find(each);
        return leaf != leaves.end()      ? leaf->second
               : region.is_left_by(each) ? NULL_TREE
                                         : values[each->dest];
    };
    for (auto block = region.blocks.rbegin(); block != region.blocks.rend(); ++block) {
        edge first = EDGE_SUCC(*block, 0), second = first;
        if (!single_succ_p(*block))
            extract_true_false_edges_from_block(*block, &first, &second);
        tree if_true = value_of(first), if_false = value_of(second);
        if (!if_true || !if_false || if_true == if_false || operand_equal_p(if_true, if_false))
            values[*block] = if_true ? if_true : if_false;
        else
            values[*block] = select(condition_of(*block), if_true, if_false);
    }
    return values[region.head()];
}

} // namespace hotline
