// Tells GCC how often each loop of the current function iterates on average, which decides whether
// it is peeled, unrolled or vectorised.  This is done after inlining, so that each instance of a
// loop has its own trip count.
#include "profile/flow.h"

namespace hotline
{
namespace
{

// The most iterations that one pass through a loop with 256-bit vectors does.
const int fewest_trips_from_lines = 32;

// The few runs of a loop that is not hot say nothing of other inputs.  Nor is there a trip count if
// the loop's entries are only a guess.  The header's count will not do for the first test, because
// it includes the entries that leave at once.  A profile of lines counts the passes through a
// vectorised loop, and not its iterations, so there a short loop may be a long one.
bool has_typical_trip_count(const Flow &flow, const class loop *loop)
{
    double back_edges = 0, entries = 0;
    for (edge arrival : loop->header->preds)
        if (flow_bb_inside_loop_p(loop, arrival->src))
            back_edges += flow[arrival].count;
        else if (flow[arrival].is_determined)
            entries += flow[arrival].count;
        else
            return false;
    if (!compilation.profile.probe_based && back_edges < entries * fewest_trips_from_lines)
        return false;
    return flow[loop->header].is_seen && back_edges >= compilation.thresholds.hot &&
           flow[loop->header].samples >= compilation.params.trip_count_min_samples;
}

} // namespace

// A wrong low trip count would keep a loop from the vectoriser.  GCC derives one from any counts
// but guessed ones, so any other loop gets guessed counts.  All its blocks do, because another
// becomes the header when GCC rotates the loop.
void estimate_trip_counts(const Flow &flow)
{
    if (!current_loops)
        return;
    std::set<class loop *> unknown;
    for (class loop *each : loops_list(cfun, 0)) {
        if (!each->header || flow[each->header].is_dead)
            continue;
        if (has_typical_trip_count(flow, each))
            estimate_trips_from_counts(each);
        else if (partial_training_p(cfun->decl))
            unknown.insert(each);
    }
    for (basic_block block : flow.order)
        if (unknown.count(block->loop_father) && !flow[block].is_dead)
            block->count = block->count.guessed();
}

} // namespace hotline
