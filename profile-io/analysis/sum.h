/* Adding up the profiles of a fleet: of several versions, with equal hosts, and with decay.  The
   result does not depend on the order of the inputs, nor on how they were grouped before. */
#ifndef HOTLINE_ANALYSIS_SUM_H
#define HOTLINE_ANALYSIS_SUM_H

#include "analysis/rebase.h"

enum {
    HL_MAX_VERSIONS = 16, /* of one function, and builds, that a result keeps apart */
    HL_MAX_HALF_LIVES = 8 /* after which a recording is left out */
};

struct hl_weighing {
    bool equal_hosts;
    uint64_t half_life; /* in seconds; 0 for no decay */
};

static inline bool hl_is_weighed(struct hl_weighing weighing)
{
    return weighing.equal_hosts || weighing.half_life;
}

/* Set the first two, and zero the rest. */
struct hl_sum {
    struct hl_weighing asked; /* if this is all zeros, the inputs must have been weighed alike */
    bool hash_names;

    struct hl_weighing weighing;
    struct hl_profiles parts;
    bool saturated;
    uint64_t expired; /* the time of the newest recording that was left out; 0 if none was */

    /* Set by hl_sum_result. */
    struct hl_rebase *rebase;
    double total;    /* of the counts before any was dropped, in the units of hl_rebase_changes */
    bool was_folded; /* there were too many versions to keep apart */
};

/* Adds `weight` times `input`, which should have been read with its parts.  It may be scaled in
   place.  Messages begin with `name`.  After a failure the sum is fit only to be freed. */
bool hl_sum_add(struct hl_sum *sum, struct hl_profile *input, uint64_t weight, const char *name,
                struct hl_error *error);

/* Has further inputs weighed and named as the sum is so far. */
void hl_sum_go_on(struct hl_sum *sum);

/* The profile of the newest versions, or of those in `program` as rebase.h describes.  It has parts
   if they are needed to add to it.  The caller frees it.  Nothing more can be added to the sum. */
struct hl_profile *hl_sum_result(struct hl_sum *sum, const struct hl_profile *program,
                                 struct hl_error *error);

void hl_sum_free(struct hl_sum *sum);

#endif
