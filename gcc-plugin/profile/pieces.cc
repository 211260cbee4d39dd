#include "profile/pieces.h"

namespace hotline
{
namespace
{

// Returns the object that the reference lies in, if that is at a fixed offset.
tree fixed_base_of(tree reference, HOST_WIDE_INT *offset)
{
    poly_int64 bytes;
    tree base = get_addr_base_and_unit_offset(reference, &bytes);
    return base && bytes.is_constant(offset) && (DECL_P(base) || TREE_CODE(base) == MEM_REF)
               ? base
               : NULL_TREE;
}

} // namespace

// A C++ base class is smaller than its type, and another member may lie in its padding.
HOST_WIDE_INT bytes_assigned_to(tree reference)
{
    tree type = TREE_TYPE(reference), base = get_base_address(reference);
    if (!(AGGREGATE_TYPE_P(type) || VECTOR_TYPE_P(type)) || TREE_CODE(reference) == SSA_NAME ||
        TREE_ADDRESSABLE(type) || !base ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) ||
        reverse_storage_order_for_component_p(reference) ||
        (AGGREGATE_TYPE_P(type) && TYPE_REVERSE_STORAGE_ORDER(type)) ||
        (VAR_P(base) && DECL_HARD_REGISTER(base)) || TYPE_EMPTY_P(type))
        return 0;
    HOST_WIDE_INT bytes = int_size_in_bytes(type), offset;
    ao_ref extent;
    ao_ref_init(&extent, reference);
    ao_ref_base(&extent);
    bool has_address =
        fixed_base_of(reference, &offset) ||
        (!DECL_P(base) && !CONSTANT_CLASS_P(base) && !may_be_nonaddressable_p(reference));
    return has_address && bytes > 0 && known_eq(extent.size, bytes * BITS_PER_UNIT) ? bytes : 0;
}

// A variable whose address is taken only within a MEM_REF stays unaliased.
Pieces::Pieces(gimple_stmt_iterator *at, tree reference)
    : alignment(get_object_alignment(reference))
{
    HOST_WIDE_INT offset = 0;
    tree base = fixed_base_of(reference, &offset);
    if (!base) {
        offset = 0;
        address = force_gimple_operand_gsi(at, address_of(reference), true, NULL_TREE, true,
                                           GSI_SAME_STMT);
    } else if (DECL_P(base)) {
        address = build_fold_addr_expr(base);
    } else {
        address = TREE_OPERAND(base, 0);
        offset += mem_ref_offset(base).force_shwi().to_constant();
    }
    start = build_int_cst(reference_alias_ptr_type(reference), offset);
}

tree Pieces::at(HOST_WIDE_INT offset, tree type) const
{
    unsigned known = offset
                         ? std::min<HOST_WIDE_INT>(alignment, least_bit_hwi(offset) * BITS_PER_UNIT)
                         : alignment;
    return build2(MEM_REF, build_aligned_type(type, std::min(known, TYPE_ALIGN(type))),
                  unshare_expr(address),
                  int_const_binop(PLUS_EXPR, start, build_int_cst(TREE_TYPE(start), offset)));
}

// The virtual operands stay in SSA form, so that the next statement can look back at these stores.
void insert_before(gimple_stmt_iterator *at, gimple *statement)
{
    gimple *old = gsi_stmt(*at);
    gimple_set_location(statement, gimple_location(old));
    suppress_warning(statement);
    gimple_set_vuse(statement, gimple_vuse(old));
    if (gimple_store_p(statement)) {
        gimple_set_vdef(statement, make_ssa_name(gimple_vop(cfun), statement));
        gimple_set_vuse(old, gimple_vdef(statement));
        update_stmt(old);
    }
    gsi_insert_before(at, statement, GSI_SAME_STMT);
}

void remove_store(gimple_stmt_iterator *at)
{
    gimple *store = gsi_stmt(*at);
    unlink_stmt_vdef(store);
    gsi_remove(at, true);
    release_defs(store);
}

void replace_frequent_stores(bool (*replace)(gimple_stmt_iterator *))
{
    if (cfun->can_throw_non_call_exceptions) // the pieces would need the statement's handler
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        for (auto at = gsi_start_bb(block); is_frequent(block) && !gsi_end_p(at);)
            if (!gimple_vdef(gsi_stmt(at)) || !replace(&at))
                gsi_next(&at);
}

} // namespace hotline
