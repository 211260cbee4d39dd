// Sets code that training missed apart from hot code, though it is compiled for speed.
//
// GCC ties the two together: what goes into .text.unlikely is also compiled for size.  So whole
// functions are only marked here, for the choice of their section; and blocks that never ran have a
// count of zero just for the pass that splits functions into a hot and a cold part.
#include "names.h"
#include "passes.h"
#include "untrained.h"

namespace hotline
{
namespace
{

std::unordered_map<basic_block, profile_count> true_counts;

bool never_ran(profile_count count)
{
    return count.quality() == GUESSED && measured(count) < thresholds.unseen;
}

} // namespace

unsigned choose_placement()
{
    if (!has_counts() || !optimize || !keeps_speed(cfun->decl))
        return 0;
    cgraph_node *node = cgraph_node::get(cfun->decl);
    Facts &facts = facts_of(cfun->decl);
    double highest = measured(cfun->cfg->count_max);
    if (has_attribute(cfun->decl, "hot"))
        return 0;
    if (highest)
        node->frequency = highest >= thresholds.warm ? NODE_FREQUENCY_HOT : NODE_FREQUENCY_NORMAL;
    // Of a function that was counted, only the copies that were inlined may have run.
    facts.goes_apart = facts.training == Training::counted
                           ? highest < thresholds.unseen
                           : facts.training == Training::missed && highest < thresholds.unit;
    return 0;
}

unsigned zero_blocks_that_never_ran()
{
    if (!thresholds.unseen || !flag_reorder_blocks_and_partition || !keeps_speed(cfun->decl) ||
        measured(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) < thresholds.unseen)
        return 0;
    basic_block block;
    FOR_ALL_BB_FN(block, cfun) {
        true_counts[block] = block->count;
        if (never_ran(block->count))
            block->count = profile_count::zero();
    }
    return 0;
}

unsigned restore_blocks_that_never_ran()
{
    if (true_counts.empty())
        return 0;
    basic_block block;
    FOR_ALL_BB_FN(block, cfun) {
        if (auto found = true_counts.find(block); found != true_counts.end())
            block->count = found->second;
        else if (!block->count.nonzero_p()) // a jump between the parts
            block->count = profile_count::from_gcov_type(count_floor).guessed();
    }
    true_counts.clear();
    return 0;
}

} // namespace hotline
