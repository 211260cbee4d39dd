#include "core/thresholds.h"

#include <math.h>

enum {
    LARGEST_SCALE = 1 << 22,
    HEADROOM = 8,       /* a function's contexts are added up, so the largest count must not be at
                           the limit already */
    MORE_THAN_ONCE = 2, /* as in GCC, code that ran once is never hot */
};

/* The usual cut-off is the smallest count within the hottest 99%.  Where a few loops make up nearly
   all counts, it would leave everything else cold, so a fixed fraction of the total is hot too. */
static double hot_count_of(const struct hl_summary *summary, const struct hl_params *params)
{
    return fmax(params->hot_min_count, fmin((double)summary->hot_count,
                                            (double)summary->total * params->hot_total_fraction));
}

/* Sampling misses much code that does run, so whatever it saw is warm. */
static double warm_count_of(const struct hl_summary *summary, bool exact,
                            const struct hl_params *params)
{
    if (!exact)
        return params->warm_sampled_count;
    return fmax(fmin(hot_count_of(summary, params) * params->warm_hot_fraction,
                     (double)summary->max * params->warm_max_fraction),
                MORE_THAN_ONCE);
}

struct hl_thresholds hl_thresholds_for(const struct hl_summary *summary, bool exact,
                                       const struct hl_params *params)
{
    double largest = fmin((double)summary->max * HEADROOM, (double)summary->total);
    double scale = fmin(LARGEST_SCALE, HL_MAX_COUNT / fmax(largest, 1));
    double hot = hot_count_of(summary, params) * scale;
    double warm = fmax(warm_count_of(summary, exact, params) * scale, 1);
    double inlining =
        fmax(hot * params->inline_min_hot_fraction, exact ? MORE_THAN_ONCE * scale : 1);
    return (struct hl_thresholds){
        .count_scale = scale,
        .never_ran = fmin((double)HL_PRIOR * params->never_ran_priors, warm),
        .unseen = fmax(fmin(hot, inlining) * params->unseen_max_fraction, HL_PRIOR),
        .warm = warm,
        .inlining = inlining,
        .hot = hot,
    };
}

void hl_thresholds_dump(FILE *stream, const struct hl_thresholds *thresholds)
{
    const struct {
        const char *name;
        double count;
    } rows[] = {{"hot", thresholds->hot},
                {"considered for inlining", thresholds->inlining},
                {"warm", thresholds->warm},
                {"unseen code up to", thresholds->unseen},
                {"never ran below", thresholds->never_ran}};
    fprintf(stream, "  count scale: %.10g\n", thresholds->count_scale);
    for (size_t i = 0; i < HL_LENGTH(rows); i++)
        fprintf(stream, "  %s: %.0f (%.10g in the profile)\n", rows[i].name, rows[i].count,
                rows[i].count / thresholds->count_scale);
}
