// Clears small objects in hot code with plain stores.
//
// On x86, GCC clears an object of more than about 80 bytes with `rep stos`.  That is short, but
// takes some 30 cycles to start, in which time the processor could have stored 500 bytes.  GCC goes
// by the size alone, so such a clear is cut into pieces, each small enough to get stores.
#include "profile/pieces.h"

namespace hotline
{
namespace
{

const HOST_WIDE_INT piece_bytes = 64;

bool gets_stores(HOST_WIDE_INT bytes, unsigned alignment)
{
    return targetm.use_by_pieces_infrastructure_p(bytes, alignment, CLEAR_BY_PIECES, true);
}

// Zero unless the statement clears a fixed number of bytes, and does nothing else.
HOST_WIDE_INT bytes_cleared_by(gimple *statement)
{
    if (gimple_has_volatile_ops(statement) || stmt_ends_bb_p(statement))
        return 0;
    if (gimple_call_builtin_p(statement, BUILT_IN_MEMSET))
        return !gimple_call_lhs(statement) && integer_zerop(gimple_call_arg(statement, 1)) &&
                       tree_fits_shwi_p(gimple_call_arg(statement, 2))
                   ? tree_to_shwi(gimple_call_arg(statement, 2))
                   : 0;
    return gimple_assign_single_p(statement) && !gimple_clobber_p(statement) &&
                   gimple_assign_rhs_code(statement) == CONSTRUCTOR &&
                   !CONSTRUCTOR_NELTS(gimple_assign_rhs1(statement))
               ? bytes_assigned_to(gimple_assign_lhs(statement))
               : 0;
}

tree destination_of(gimple *clear)
{
    return is_gimple_call(clear) ? fold_build2(MEM_REF, char_type_node, gimple_call_arg(clear, 0),
                                               build_int_cst(build_pointer_type(char_type_node), 0))
                                 : gimple_assign_lhs(clear);
}

bool unroll(gimple_stmt_iterator *at)
{
    gimple *clear = gsi_stmt(*at);
    HOST_WIDE_INT bytes = bytes_cleared_by(clear);
    if (bytes <= piece_bytes || bytes > compilation.params.clear_max_bytes)
        return false;
    tree destination = destination_of(clear);
    unsigned alignment = get_object_alignment(destination);
    if (gets_stores(bytes, alignment) || !gets_stores(piece_bytes, alignment))
        return false;
    explain(clear, "%d bytes are cleared with plain stores", int(bytes));
    Pieces pieces(at, destination);
    for (HOST_WIDE_INT start = 0; start < bytes; start += piece_bytes) {
        tree type = build_array_type_nelts(char_type_node, std::min(piece_bytes, bytes - start));
        insert_before(at, gimple_build_assign(pieces.at(start, type), build_constructor(type, {})));
    }
    remove_store(at);
    return true;
}

} // namespace

void unroll_clears()
{
    if (is_x86 && applies_to_function(HL_OPTION_UNROLL_CLEARS) && may_replace_string_calls())
        replace_frequent_stores(unroll);
}

} // namespace hotline
