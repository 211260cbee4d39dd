// Copies a structure in the pieces in which it was just written.
//
//     struct watch w = {clause, literal, size};      three stores, of 8, 4 and 4 bytes
//     *end++ = w;                                    one load of 16
//
// A processor hands a value straight from a store to a later load, but only if the one store holds
// all of it.  Otherwise the load waits until the stores have reached the cache.  That is some 15
// cycles after they retire, which they do only when all earlier instructions have.  GCC copies
// structures with the widest moves that it has, and so often meets this stall, above all in C++.
// Narrow loads never do.  LLVM's X86AvoidStoreForwardingBlocks has the same aim.
//
// So this looks back from each hot copy for recent stores to its source, and cuts the copy at their
// ends.  If a call has made the source, the cuts follow its fields.
#include "profile/pieces.h"

namespace hotline
{
namespace
{

// How many statements that write memory are looked at.  Older stores have reached the cache.
const int recent_stores = 24;

// Offsets in the source, in bytes.
struct Cuts {
    HOST_WIDE_INT size;
    std::set<HOST_WIDE_INT> offsets = {};

    void add_store(HOST_WIDE_INT start, HOST_WIDE_INT bytes)
    {
        for (HOST_WIDE_INT end : {start, start + bytes})
            if (bytes <= UNITS_PER_WORD && end > 0 && end < size)
                offsets.insert(end);
    }

    // Of a union, any member may have been written.
    void add_fields(HOST_WIDE_INT start, tree type)
    {
        HOST_WIDE_INT bytes = int_size_in_bytes(type);
        if (bytes <= 0 || start >= size || start + bytes <= 0)
            return;
        if (RECORD_OR_UNION_TYPE_P(type)) {
            for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
                if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD(field))
                    add_fields(start + int_byte_position(field), TREE_TYPE(field));
        } else if (TREE_CODE(type) == ARRAY_TYPE) {
            HOST_WIDE_INT step = int_size_in_bytes(TREE_TYPE(type));
            HOST_WIDE_INT first = step > 1 && start < 0 ? -start / step * step : 0;
            for (HOST_WIDE_INT at = first; step > 1 && at < bytes && start + at < size; at += step)
                add_fields(start + at, TREE_TYPE(type));
        } else {
            add_store(start, bytes);
        }
    }
};

// How far into `source` another reference starts, if both are at fixed places in one object.
std::optional<HOST_WIDE_INT> offset_in(tree source, tree other)
{
    auto locate = [](tree reference, poly_int64 *offset) {
        tree base = get_addr_base_and_unit_offset(reference, offset);
        if (!base || TREE_CODE(base) != MEM_REF)
            return base;
        *offset += mem_ref_offset(base).force_shwi();
        return TREE_OPERAND(base, 0);
    };
    poly_int64 start, other_start;
    tree base = locate(source, &start), other_base = locate(other, &other_start);
    HOST_WIDE_INT offset;
    if (base && base == other_base && (other_start - start).is_constant(&offset))
        return offset;
    return std::nullopt;
}

// A call makes the object that it returns, and is taken to make one whose address it is given.
void add_call(Cuts &cuts, tree source, gcall *call)
{
    std::vector<tree> made = {gimple_call_lhs(call)};
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (TREE_CODE(gimple_call_arg(call, i)) == ADDR_EXPR && !gimple_call_builtin_p(call))
            made.push_back(TREE_OPERAND(gimple_call_arg(call, i), 0));
    for (tree object : made)
        if (auto offset = object ? offset_in(source, object) : std::nullopt)
            cuts.add_fields(*offset, TREE_TYPE(object));
}

// Where paths join, this follows the most frequent.
gimple *store_before(gimple *statement)
{
    auto *phi = dyn_cast<gphi *>(statement);
    if (!phi)
        return SSA_NAME_DEF_STMT(gimple_vuse(statement));
    auto *arrivals = gimple_bb(phi)->preds;
    edge usual = *std::max_element(arrivals->begin(), arrivals->end(), [](edge a, edge b) {
        return ipa_count(a->count()) < ipa_count(b->count());
    });
    return SSA_NAME_DEF_STMT(PHI_ARG_DEF_FROM_EDGE(phi, usual));
}

Cuts find_cuts(gimple *copy, HOST_WIDE_INT bytes)
{
    Cuts cuts = {bytes};
    tree source = gimple_assign_rhs1(copy);
    gimple *store = store_before(copy);
    for (int left = recent_stores; left && !gimple_nop_p(store); store = store_before(store)) {
        if (gimple_clobber_p(store))
            continue;
        left--;
        if (auto *call = dyn_cast<gcall *>(store)) {
            add_call(cuts, source, call);
        } else if (is_gimple_assign(store)) {
            tree stored = gimple_assign_lhs(store);
            auto offset = offset_in(source, stored);
            HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(stored));
            if (offset && size > 0)
                cuts.add_store(*offset, size);
        }
    }
    return cuts;
}

// The statement that reads what `store` writes: itself, or the load of a vector that it only passes
// on, which the vectoriser makes of the copies of neighbouring fields.
gimple *load_for(gimple *store)
{
    if (!gimple_assign_single_p(store) || gimple_has_volatile_ops(store) || stmt_ends_bb_p(store))
        return nullptr;
    tree value = gimple_assign_rhs1(store);
    if (TREE_CODE(value) != SSA_NAME)
        return gimple_assign_load_p(store) ? store : nullptr;
    gimple *load = SSA_NAME_DEF_STMT(value);
    return has_single_use(value) && gimple_assign_load_p(load) && !gimple_has_volatile_ops(load) &&
                   gimple_bb(load) == gimple_bb(store)
               ? load
               : nullptr;
}

// All loads come first, since GCC also makes assignments of calls of memmove.
bool split(gimple_stmt_iterator *at)
{
    gimple *store = gsi_stmt(*at), *load = load_for(store);
    HOST_WIDE_INT bytes = load ? bytes_assigned_to(gimple_assign_lhs(store)) : 0;
    if (!bytes || bytes > compilation.params.split_copy_max_bytes ||
        bytes != bytes_assigned_to(gimple_assign_rhs1(load)))
        return false;
    Cuts cuts = find_cuts(load, bytes);
    if (cuts.offsets.empty())
        return false;

    auto at_load = gsi_for_stmt(load);
    Pieces from(&at_load, gimple_assign_rhs1(load)), to(at, gimple_assign_lhs(store));
    std::vector<gimple *> stores;
    cuts.offsets.insert(bytes);
    for (HOST_WIDE_INT start = 0, size; start < bytes; start += size) {
        HOST_WIDE_INT room = *cuts.offsets.upper_bound(start) - start;
        size = std::min<HOST_WIDE_INT>(1 << floor_log2(room), UNITS_PER_WORD);
        tree type = build_nonstandard_integer_type(size * BITS_PER_UNIT, true);
        tree value = make_ssa_name(type);
        insert_before(&at_load, gimple_build_assign(value, from.at(start, type)));
        stores.push_back(gimple_build_assign(to.at(start, type), value));
    }
    for (gimple *piece : stores)
        insert_before(at, piece);
    explain(store, "%d bytes that were just written are copied in %zu pieces", int(bytes),
            stores.size());
    remove_store(at);
    return true;
}

} // namespace

void split_copies()
{
    if (applies_to_function(HL_OPTION_SPLIT_COPIES))
        replace_frequent_stores(split);
}

} // namespace hotline
