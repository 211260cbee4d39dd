/* Rounding the numbers of a profile so coarsely that noise seldom changes them. */
#ifndef HOTLINE_ANALYSIS_ROUNDING_H
#define HOTLINE_ANALYSIS_ROUNDING_H

#include "model/profile.h"

struct hl_rounding {
    double factor; /* from the profile's counts to the rounded ones */
    double hot;    /* the hot count, on the rounded scale */
};

struct hl_rounding hl_rounding_for(double total, double hot_count);

/* `before` is the same record in an earlier result, or NULL.  Its numbers are kept where they are
   near enough. */
void hl_round_record(const struct hl_rounding *rounding, struct hl_profile *profile,
                     struct hl_node *record, const struct hl_node *before);

/* Never gives more than there were.  `before` is 0 if there is none. */
uint64_t hl_round_samples(uint64_t samples, uint64_t before);

#endif
