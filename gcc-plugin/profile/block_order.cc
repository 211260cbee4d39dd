// Orders the blocks that training saw by ext-TSP (core/ext_tsp.h).
//
// GCC's software trace cache follows the likeliest edge from block to block, and so settles each
// choice before it knows what that costs elsewhere.  This runs right after it, and keeps what it
// has duplicated.  Blocks that training missed follow the others, in GCC's order.
//
// A search for the best order makes the most of any error in the counts, and by now GCC has guessed
// many of them.  So by default it is made only with those of a second recording (recount.cc).
#include "probes/machine_blocks.h"
#include "profile/profile.h"

namespace hotline
{
namespace
{

// The time grows with the square of their number.
const ptrdiff_t most_blocks = 4000;

// GCC can invert a conditional jump, so that either of its edges falls through.
bool can_fall_through(edge each)
{
    return (each->flags & EDGE_FALLTHRU) ||
           (JUMP_P(BB_END(each->src)) && any_condjump_p(BB_END(each->src)));
}

// Empty unless it scores better than the order that they have.
std::vector<basic_block> better_order_of(const std::vector<basic_block> &seen)
{
    std::vector<hl_layout_block> blocks;
    std::unordered_map<basic_block, uint32_t> numbers;
    std::vector<uint32_t> present, order(seen.size());
    for (basic_block block : seen) {
        present.push_back(numbers[block] = blocks.size());
        blocks.push_back({uint32_t(std::max(size_in_bytes_of(block), 1)), ipa_count(block->count)});
    }
    std::vector<hl_layout_edge> edges;
    for (basic_block block : seen)
        for (edge each : block->succs)
            if (numbers.count(each->dest) && !(each->flags & EDGE_COMPLEX))
                edges.push_back({numbers[block], numbers[each->dest], ipa_count(each->count()),
                                 can_fall_through(each), !single_succ_p(block)});
    hl_layout_graph graph = {blocks.data(), edges.data(), blocks.size(), edges.size()};
    hl_ext_tsp_order(&graph, order.data());
    double before = hl_ext_tsp_score(&graph, present.data());
    double after = hl_ext_tsp_score(&graph, order.data());
    if (after <= before)
        return {};
    explain(dump_user_location_t::from_function_decl(cfun->decl),
            "%zu blocks are reordered, which raises their ext-TSP score from %.0f to %.0f",
            seen.size(), before / compilation.thresholds.count_scale,
            after / compilation.thresholds.count_scale);
    std::vector<basic_block> ordered;
    ordered.reserve(order.size());
    for (uint32_t number : order)
        ordered.push_back(seen[number]);
    return ordered;
}

// The hot part of the function has to stay in one piece, and so does the cold part.
std::vector<basic_block> blocks_in_order()
{
    std::vector<basic_block> all;
    basic_block block, first = ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb;
    FOR_EACH_BB_FN(block, cfun)
        all.push_back(block);
    auto first_part_end = std::stable_partition(all.begin(), all.end(), [&](basic_block each) {
        return BB_PARTITION(each) == BB_PARTITION(first);
    });
    std::vector<basic_block> changed = all;
    auto seen_end = std::stable_partition(
        changed.begin() + 1, changed.begin() + (first_part_end - all.begin()),
        [](basic_block each) { return ipa_count(each->count) > compilation.thresholds.unseen; });
    if (seen_end - changed.begin() > most_blocks)
        return all;
    std::vector<basic_block> seen = better_order_of({changed.begin(), seen_end});
    std::copy(seen.begin(), seen.end(), changed.begin());
    return seen.empty() ? all : changed;
}

bool may_order(bool is_recounted)
{
    return option_is(HL_OPTION_ORDER_BLOCKS, "on") ||
           (option_is(HL_OPTION_ORDER_BLOCKS, "recounted") && is_recounted);
}

} // namespace

void order_blocks()
{
    if (!has_frequent_code())
        return;
    bool is_recounted = recount_blocks();
    if (!may_order(is_recounted) || !flag_reorder_blocks ||
        Options::of(cfun->decl).given.x_flag_reorder_blocks_algorithm)
        return;
    bool was_complete = std::exchange(crtl->bb_reorder_complete, false);
    cfg_layout_initialize(0);
    std::vector<basic_block> order = blocks_in_order();
    for (size_t i = 0; i < order.size(); i++)
        order[i]->aux = i + 1 < order.size() ? order[i + 1] : nullptr;
    relink_block_chain(true);
    verify(PrivateState::finished_order, order.back()->next_bb->index == EXIT_BLOCK);
    crtl->bb_reorder_complete = was_complete;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        block->aux = block->next_bb->index == EXIT_BLOCK ? nullptr : block->next_bb;
    cfg_layout_finalize();
    FOR_EACH_BB_FN(block, cfun)
        df_recompute_luids(block);
}

} // namespace hotline
