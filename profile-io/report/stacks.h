/* A profile's call stacks, in the formats of other viewers. */
#ifndef HOTLINE_REPORT_STACKS_H
#define HOTLINE_REPORT_STACKS_H

#include "report/frames.h"

#include <stdio.h>

/* The frames of a stack, outermost first, and the counts of the last. */
struct hl_call_stack {
    HL_ARRAY(const struct hl_flame_frame *) frames;
    uint64_t count;
};

/* Visits each stack that has counts.  Those of each function add up to its own count in the
   profile.  Returns true if the stacks are estimates; see frames_of_calls.c. */
bool hl_each_stack(const struct hl_profile *profile,
                   void (*visit)(const struct hl_call_stack *stack, void *context), void *context);

/* Both return the same.  Write errors are left on the stream, for the caller to check. */
bool hl_write_folded(FILE *stream, const struct hl_profile *profile);
bool hl_write_pprof(FILE *stream, const struct hl_profile *profile);

#endif
