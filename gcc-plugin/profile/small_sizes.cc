// Does memcpy, memmove and memset in line, for the small sizes that a call usually has.
//
// For a dozen bytes, the call through the PLT and the library's own tests of the size take longer
// than the work.  -fprofile-use helps only where one size has most of the calls, but strings and
// records come in many.  Two moves that may overlap do for a whole range of sizes:
//
//     if (size >= 32)       memcpy(to, from, size);
//     else if (size >= 16)  the first 16 bytes and the last 16
//     else if (size >= 8)   the first 8 and the last 8
//     else                  memcpy(to, from, size);
//
// The profile says which of those ranges are worth their code.  No byte is touched that the call
// would not have touched, and all are loaded before any is stored, as memmove needs.
#include "profile/pieces.h"

namespace hotline
{
namespace
{

// The classes of model/runtime_abi.h.  The last has no limit.
const unsigned large_class = HOTLINE_SIZE_CLASSES - 1;

// A class with a smaller share gets code only if it lies between two others that do.
const float least_share = 0.05F;

tree type_of_move(unsigned bytes)
{
    if (bytes > unsigned(UNITS_PER_WORD))
        if (tree vector = build_vector_type(unsigned_char_type_node, 16);
            bytes >= 16 && VECTOR_MODE_P(TYPE_MODE(vector)))
            return vector;
    return build_nonstandard_integer_type(std::min<unsigned>(bytes, UNITS_PER_WORD) * BITS_PER_UNIT,
                                          true);
}

class Specialiser
{
public:
    Specialiser(gcall *call, const hl_shares &sizes)
        : call(call), sizes(sizes), location(gimple_location(call)), size(gimple_call_arg(call, 2))
    {
    }

    // Gives code to the classes from `smallest` to `largest`.
    void run(unsigned smallest, unsigned largest)
    {
        suppress_warning(call); // GCC would take the sizes that are left to it for the program's
        basic_block test = isolate_call();
        float left = 1 - share_of(largest + 1, large_class);
        test = branch(test, largest + 1, 1 - left, gimple_bb(call));
        for (unsigned each = largest; each >= std::max(smallest, 1U); left -= sizes.of[each--])
            test =
                branch(test, each, sizes.of[each] / std::max(left, least_share), moves_for(each));
        make_single_succ_edge(test, smallest ? gimple_bb(call) : join, EDGE_FALLTHRU);
        gimple_bb(call)->count = within_bounds(
            scaled(join->count, std::max(1 - share_of(smallest, largest), 0.F)), count_floor());
    }

private:
    gcall *call;
    const hl_shares &sizes;
    const location_t location;
    tree size;
    basic_block join = nullptr;
    gimple_seq code = nullptr;

    float share_of(unsigned smallest, unsigned largest) const
    {
        return std::accumulate(sizes.of + smallest, sizes.of + largest + 1, 0.F);
    }

    // Gives the call a block of its own, and returns the one before, which is left without an edge.
    // All three functions return their first argument.
    basic_block isolate_call()
    {
        auto at = gsi_for_stmt(call);
        if (tree result = gimple_call_lhs(call)) {
            gimple_call_set_lhs(call, NULL_TREE);
            update_stmt(call);
            gsi_insert_after(&at,
                             gimple_build_assign(result, unshare_expr(gimple_call_arg(call, 0))),
                             GSI_SAME_STMT);
        }
        join = split_block(gimple_bb(call), call)->dest;
        at = gsi_for_stmt(call);
        gsi_prev(&at);
        edge arrival = gsi_end_p(at) ? split_block_after_labels(gimple_bb(call))
                                     : split_block(gimple_bb(call), gsi_stmt(at));
        basic_block before = arrival->src;
        remove_edge(arrival);
        return before;
    }

    basic_block add_block(double share)
    {
        basic_block block = create_empty_bb(gimple_bb(call)->prev_bb);
        add_bb_to_loop(block, join->loop_father);
        block->count = within_bounds(scaled(join->count, share), count_floor());
        return block;
    }

    void end_block(basic_block block)
    {
        auto end = gsi_last_bb(block);
        gsi_insert_seq_after(&end, std::exchange(code, nullptr), GSI_NEW_STMT);
    }

    void add(gimple *statement)
    {
        gimple_set_location(statement, location);
        suppress_warning(statement);
        gimple_seq_add_stmt(&code, statement);
    }

    // Ends `test` with a jump for this class and all above it.  Returns the block for the others.
    basic_block branch(basic_block test, unsigned size_class, double probability,
                       basic_block target)
    {
        const double rarest = 1e-3;
        add(gimple_build_cond(GE_EXPR, size,
                              build_int_cst(TREE_TYPE(size), hl_least_size(size_class)), NULL_TREE,
                              NULL_TREE));
        end_block(test);
        basic_block next = add_block(share_of(0, size_class - 1));
        edge taken = make_edge(test, target, EDGE_TRUE_VALUE);
        taken->probability = to_probability(std::clamp(probability, rarest, 1 - rarest));
        make_edge(test, next, EDGE_FALSE_VALUE)->probability = taken->probability.invert();
        return next;
    }

    struct Place {
        tree index;
        int offset;
    };

    // Of 1 to 3 bytes, the first, the middle and the last one are all that there are.
    std::vector<Place> places_for(int least, int step)
    {
        tree length = gimple_convert(&code, location, sizetype, size);
        std::vector<Place> places;
        for (int offset = 0; offset < least; offset += step)
            places.insert(places.end(), {{NULL_TREE, offset}, {length, offset - least}});
        if (least == 1)
            places.push_back(
                {gimple_build(&code, location, RSHIFT_EXPR, sizetype, length, integer_one_node),
                 0});
        return places;
    }

    tree bytes_at(unsigned argument, Place place, tree type)
    {
        tree address = unshare_expr(gimple_call_arg(call, argument));
        if (place.index || !is_gimple_mem_ref_addr(address)) {
            tree sum = make_ssa_name(TREE_TYPE(address));
            add(place.index ? gimple_build_assign(sum, POINTER_PLUS_EXPR, address, place.index)
                            : gimple_build_assign(sum, address));
            address = sum;
        }
        tree any_memory = build_pointer_type_for_mode(char_type_node, ptr_mode, true);
        return build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT), address,
                      build_int_cst(any_memory, place.offset));
    }

    // What memset stores.
    tree filling(tree type)
    {
        tree byte =
            gimple_convert(&code, location, unsigned_char_type_node, gimple_call_arg(call, 1));
        if (VECTOR_TYPE_P(type))
            return gimple_build_vector_from_val(&code, location, type, byte);
        return gimple_build(
            &code, location, MULT_EXPR, type, gimple_convert(&code, location, type, byte),
            fold_convert(type, build_int_cstu(uint64_type_node, UINT64_MAX / UINT8_MAX)));
    }

    basic_block moves_for(unsigned size_class)
    {
        tree type = type_of_move(hl_least_size(size_class));
        std::vector<Place> places =
            places_for(int(hl_least_size(size_class)), int(int_size_in_bytes(type)));
        bool fills = gimple_call_builtin_p(call, BUILT_IN_MEMSET);
        std::vector<tree> values(places.size(), fills ? filling(type) : NULL_TREE);
        for (size_t i = 0; !fills && i < places.size(); i++)
            add(gimple_build_assign(values[i] = make_ssa_name(type), bytes_at(1, places[i], type)));
        for (size_t i = 0; i < places.size(); i++)
            add(gimple_build_assign(bytes_at(0, places[i], type), values[i]));
        basic_block block = add_block(sizes.of[size_class]);
        end_block(block);
        make_single_succ_edge(block, join, EDGE_FALLTHRU);
        return block;
    }
};

bool is_candidate(gimple *statement)
{
    return (gimple_call_builtin_p(statement, BUILT_IN_MEMCPY) ||
            gimple_call_builtin_p(statement, BUILT_IN_MEMMOVE) ||
            gimple_call_builtin_p(statement, BUILT_IN_MEMSET)) &&
           is_frequent(gimple_bb(statement)) && !stmt_ends_bb_p(statement) &&
           !gimple_call_must_tail_p(as_a<gcall *>(statement)) &&
           TREE_CODE(gimple_call_arg(statement, 2)) == SSA_NAME &&
           !stmt_references_abnormal_ssa_name(statement);
}

bool specialise(gcall *call)
{
    hl_shares sizes = sizes_of(call);
    unsigned smallest = 0, largest = large_class - 1;
    while (largest && sizes.of[largest] < least_share)
        largest--;
    while (smallest < largest && sizes.of[smallest] < least_share)
        smallest++;
    float share = std::accumulate(sizes.of + smallest, sizes.of + largest + 1, 0.F);
    if (!sizes.is_known || share < compilation.params.small_sizes_min_share)
        return false;
    explain(call, "sizes from %u to %u, which %.0f%% of the calls have, are done in line",
            hl_least_size(smallest), hl_least_size(largest + 1) - 1, 100 * share);
    free_dominance_info(CDI_DOMINATORS);
    Specialiser(call, sizes).run(smallest, largest);
    return true;
}

} // namespace

// The moves are unaligned, which other targets may have to do byte by byte.
unsigned specialise_small_sizes()
{
    if (!is_x86 || !applies_to_function(HL_OPTION_SMALL_SIZES) || !may_replace_string_calls() ||
        cfun->can_throw_non_call_exceptions)
        return 0;
    std::vector<gcall *> calls;
    each_statement(cfun, [&](gimple *statement) {
        if (is_candidate(statement))
            calls.push_back(as_a<gcall *>(statement));
    });
    if (!std::count_if(calls.begin(), calls.end(), specialise))
        return 0;
    mark_virtual_operands_for_renaming(cfun);
    return TODO_cleanup_cfg | TODO_update_ssa_only_virtuals;
}

} // namespace hotline
