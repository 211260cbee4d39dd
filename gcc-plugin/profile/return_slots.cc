// Removes the copy that inlining adds to a function which returns another's structure:
//
//     struct value name(void) { ...; return make_string(text); }
//     member.key = name();
//
// Out of line, make_string writes straight into member.key, its return slot.  Once `name` is
// inlined, GCC has it write into a temporary, and then copies that.  The copy reads in wide words
// what was just stored field by field, so the processor cannot forward the stores, and waits for
// them.  That costs several times what inlining saved.
//
// So in a hot function the call gets the destination back.  Whether the callee may then write into
// it directly is left to GCC's own pass, which runs next.
#include "profile/profile.h"

namespace hotline
{
namespace
{

// A callee takes its return slot to be aligned, and to have all its padding.  It may also write
// half of it and then throw, so the slot must not be this function's own, nor be made that by the
// named return value optimisation.
bool may_be_return_slot(tree destination, tree type)
{
    tree variable = get_base_address(destination);
    ao_ref extent;
    ao_ref_init(&extent, destination);
    ao_ref_base(&extent);
    return VAR_P(variable) && auto_var_in_fn_p(variable, cfun->decl) &&
           !useless_type_conversion_p(TREE_TYPE(DECL_RESULT(cfun->decl)), TREE_TYPE(variable)) &&
           get_object_alignment(destination) >= TYPE_ALIGN(type) &&
           known_eq(extent.size, BITS_PER_UNIT * int_size_in_bytes(type));
}

// To a local variable or a fixed part of one, from a temporary that then dies.
bool is_copy_of_result(gimple_stmt_iterator at)
{
    gimple *copy = gsi_stmt(at);
    if (!gimple_assign_single_p(copy) || gimple_has_volatile_ops(copy) ||
        num_ssa_operands(copy, SSA_OP_USE) || stmt_could_throw_p(cfun, copy))
        return false;
    tree from = gimple_assign_rhs1(copy), to = gimple_assign_lhs(copy);
    gsi_next_nondebug(&at);
    return VAR_P(from) && AGGREGATE_TYPE_P(TREE_TYPE(from)) && !TREE_ADDRESSABLE(TREE_TYPE(from)) &&
           get_base_address(to) != from && may_be_return_slot(to, TREE_TYPE(from)) &&
           !gsi_end_p(at) && gimple_clobber_p(gsi_stmt(at)) &&
           gimple_assign_lhs(gsi_stmt(at)) == from;
}

// The statement at or before `at` that matters to the copy, or null at the start of the block.  The
// end of an inlined function's other variables does not.
gimple *last_before(gimple *copy, gimple_stmt_iterator at)
{
    for (; !gsi_end_p(at); gsi_prev(&at)) {
        gimple *statement = gsi_stmt(at);
        tree ended = gimple_clobber_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
        bool is_unrelated = ended && DECL_P(ended) && ended != gimple_assign_rhs1(copy) &&
                            ended != get_base_address(gimple_assign_lhs(copy));
        if (!is_unrelated && !is_gimple_debug(statement) && gimple_code(statement) != GIMPLE_LABEL)
            return statement;
    }
    return nullptr;
}

bool makes_source_of(gimple *copy, gimple *statement)
{
    return statement && is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
           !stmt_ends_bb_p(statement) && gimple_call_lhs(statement) == gimple_assign_rhs1(copy);
}

void take_destination(gimple *call, gimple *copy)
{
    gimple_call_set_lhs(call, unshare_expr(gimple_assign_lhs(copy)));
    gimple_call_set_return_slot_opt(as_a<gcall *>(call), false);
    update_stmt(call);
}

// Where the inlined function had several returns, each of them takes over the copy.
bool move_into_predecessors(gimple *copy)
{
    bool has_call = false;
    for (edge each : gimple_bb(copy)->preds) {
        gimple *last = last_before(copy, gsi_last_bb(each->src));
        if (each->src->index == ENTRY_BLOCK || !single_succ_p(each->src) ||
            (last && stmt_ends_bb_p(last)))
            return false;
        has_call |= makes_source_of(copy, last);
    }
    if (!has_call)
        return false;
    for (edge each : gimple_bb(copy)->preds) {
        auto end = gsi_last_bb(each->src);
        if (gimple *last = last_before(copy, end); makes_source_of(copy, last))
            take_destination(last, copy);
        else
            gsi_insert_after(&end,
                             gimple_build_assign(unshare_expr(gimple_assign_lhs(copy)),
                                                 gimple_assign_rhs1(copy)),
                             GSI_NEW_STMT);
    }
    return true;
}

// Returns whether the copy is no longer needed.
bool bypass(gimple_stmt_iterator at)
{
    gimple *copy = gsi_stmt(at);
    gsi_prev(&at);
    gimple *last = last_before(copy, at);
    if (!makes_source_of(copy, last))
        return !last && move_into_predecessors(copy);
    take_destination(last, copy);
    return true;
}

} // namespace

void restore_return_slots()
{
    if (!is_hot_function())
        return;
    bool changed = false;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at);) {
            if (is_copy_of_result(at) && bypass(at)) {
                gimple *copy = gsi_stmt(at);
                unlink_stmt_vdef(copy);
                gsi_remove(&at, true);
                release_defs(copy);
                changed = true;
            } else {
                gsi_next(&at);
            }
        }
    if (changed) {
        mark_virtual_operands_for_renaming(cfun);
        update_ssa(TODO_update_ssa_only_virtuals);
    }
}

} // namespace hotline
