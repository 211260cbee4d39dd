#include "thresholds.h"

#include "analysis/flow.h"
#include "policy.h"

#include <math.h>

enum {
    EXACT_UNIT = 1 << 20,
    HEADROOM = 64, /* for the sum of a function's contexts */
    PRIORS_IN_UNSEEN = 64,
    MORE_THAN_ONCE = 2, /* as in GCC, what ran once is never hot */
};

/* Where a few loops make up nearly all counts, the usual cut-off lies among them. */
static double hot_count_of(const struct hl_summary *summary)
{
    const double share_that_is_always_hot = 1e-4, least = 2;
    return fmax(
        least, fmin((double)summary->hot_count, (double)summary->total * share_that_is_always_hot));
}

/* Samples miss much that runs, so there it takes a static guess of "almost never" to be cold. */
static double warm_count_of(const struct hl_summary *summary, bool exact)
{
    const double of_a_sample = 0.002, of_hot_count = 0.1, of_largest_count = 1e-4;
    if (!exact)
        return of_a_sample;
    return fmax(fmin(hot_count_of(summary) * of_hot_count, (double)summary->max * of_largest_count),
                MORE_THAN_ONCE);
}

struct hl_thresholds hl_thresholds_for(const struct hl_summary *summary, bool exact)
{
    double unit = fmin(exact ? EXACT_UNIT : HL_PRIOR,
                       (double)HL_FLOW_MAX_COUNT / HEADROOM / fmax((double)summary->max, 1));
    double hot = hot_count_of(summary) * unit, warm = warm_count_of(summary, exact) * unit;
    return (struct hl_thresholds){
        .unit = unit,
        .unseen = exact ? fmin(HL_PRIOR * PRIORS_IN_UNSEEN, warm) : 0,
        .warm = fmax(warm, 1),
        .inlining = fmax(hl_least_inlined_count(hot), exact ? MORE_THAN_ONCE * unit : 0),
        .hot = hot,
    };
}
