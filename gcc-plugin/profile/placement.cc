// Sets code that training missed apart from hot code, although it is compiled for speed.
//
// GCC ties the two together: what goes into .text.unlikely is also compiled for size.  So a
// function that training missed only gets a flag in its summary, which sections.cc reads when it
// chooses the section.  And a block that never ran has a count of zero only during bbpart, the pass
// that splits a function into a hot and a cold part.  prior.cc says when a block is taken never to
// run.
#include "profile/profile.h"

namespace hotline
{

struct PlacementState {
    std::unordered_map<basic_block, profile_count> true_counts; // during bbpart
};

namespace
{

// GCC's loop passes can leave code that runs with next to no count.  So a cold block must also lie
// behind an edge that is nearly never taken.
const double most_cold_probability = 1e-3;

bool leads_to_cold_code(edge each)
{
    return probability_of(each) <= most_cold_probability &&
           ipa_count(each->dest->count) < compilation.thresholds.never_ran;
}

std::unordered_set<basic_block> warm_blocks()
{
    std::unordered_set<basic_block> warm;
    for (std::vector<basic_block> waiting = {ENTRY_BLOCK_PTR_FOR_FN(cfun)}; !waiting.empty();) {
        basic_block block = waiting.back();
        waiting.pop_back();
        if (warm.insert(block).second)
            for (edge each : block->succs)
                if (!leads_to_cold_code(each))
                    waiting.push_back(each->dest);
    }
    return warm;
}

} // namespace

void choose_placement()
{
    if (!has_counts() || !optimize || !partial_training_p(cfun->decl))
        return;
    cgraph_node *node = cgraph_node::get(cfun->decl);
    FunctionSummary &summary = function_summary_of(cfun->decl);
    double highest = ipa_count(cfun->cfg->count_max);
    if (has_attribute(cfun->decl, "hot"))
        return;
    if (highest)
        node->frequency =
            highest >= compilation.thresholds.warm ? NODE_FREQUENCY_HOT : NODE_FREQUENCY_NORMAL;
    // A function with counts is cold too, if all the calls that ran have been inlined.
    summary.place_with_cold_code = summary.training != Training::unknown && is_thorough_profile() &&
                                   highest < compilation.thresholds.never_ran;
}

void zero_blocks_that_never_ran()
{
    if (!has_counts() || !flag_reorder_blocks_and_partition || !partial_training_p(cfun->decl) ||
        ipa_count(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) < compilation.thresholds.never_ran)
        return;
    std::unordered_set<basic_block> warm = warm_blocks();
    basic_block block;
    FOR_ALL_BB_FN(block, cfun) {
        compilation.placement->true_counts[block] = block->count;
        if (!warm.count(block) && block->index != EXIT_BLOCK)
            block->count = profile_count::zero();
    }
}

void restore_blocks_that_never_ran()
{
    auto true_counts = std::exchange(compilation.placement->true_counts, {});
    if (true_counts.empty())
        return;
    basic_block block;
    FOR_ALL_BB_FN(block, cfun) {
        if (auto found = true_counts.find(block); found != true_counts.end())
            block->count = found->second;
        else if (!block->count.nonzero_p()) // a jump between the parts
            block->count = profile_count::from_gcov_type(count_floor()).guessed();
    }
}

} // namespace hotline
