/* Finds which units of the optimised program run the code that a profile has counted. */
#ifndef LDGEN_WEIGH_H
#define LDGEN_WEIGH_H

#include "call_graph.h"
#include "model/profile.h"
#include "resolve.h"

struct weighted_call {
    uint32_t caller, callee;
    double count; /* positive */
};

/* Units have their numbers in the whole. */
struct weights {
    double *counts; /* by unit, with those of the code that is inlined into it */
    double total;   /* of `counts` */
    HL_ARRAY(struct weighted_call) calls; /* each pair once, and none between modules */
};

/* `resolution` must have been made from the profile's names.  The caller releases the result with
   weights_free. */
struct weights weigh(const struct modules *modules, const struct call_graph *graph,
                     const struct hl_profile *profile, const struct resolution *resolution);
void weights_free(struct weights *weights);

#endif
