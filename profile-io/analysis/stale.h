/* Stale matching: which probes of the profiled function are today's, after its source changed. */
#ifndef HOTLINE_ANALYSIS_STALE_H
#define HOTLINE_ANALYSIS_STALE_H

#include "model/profile.h"

struct hl_stale_probe {
    hl_shape shape;
    const char *callee; /* the identity, for a direct call; else NULL */
};

/* The profiled function.  Without shapes, what its records reveal is used instead: which numbers
   there are, and whom the calls among them reached. */
struct hl_stale_profile {
    struct hl_shapes shapes;
    const struct hl_node *const *records; /* all its contexts that have the one checksum */
    size_t record_count;
};

/* probes[i] is today's probe i + 1.  Sets old_numbers[i] to its number in the profile, or to 0 if
   it is new.  No old number is given twice.  Returns how many were matched. */
size_t hl_stale_match(const struct hl_stale_profile *profile, const struct hl_stale_probe *probes,
                      size_t probe_count, uint32_t *old_numbers);

#endif
