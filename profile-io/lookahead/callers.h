/* Finds the calls that led to the start of a burst. */
#ifndef HOTLINE_LOOKAHEAD_CALLERS_H
#define HOTLINE_LOOKAHEAD_CALLERS_H

#include "lookahead/burst.h"
#include "lookahead/unwind.h"

/* All zeros is ready for hl_callers_start. */
struct hl_callers {
    HL_ARRAY(struct hl_unwind_table) tables; /* by the images' numbers */
    struct hl_frame_registers outermost;     /* of the frames that the burst has been in */
    size_t depth;                            /* of the running frame, below that one */
    size_t returns;                          /* from the first frame to that one */
    uint64_t returned_to[HL_BURST_CALLERS];
};

void hl_callers_start(struct hl_callers *callers, const struct hl_machine *machine);

/* Call it after each range. */
void hl_callers_follow(struct hl_callers *callers, enum hl_range_end end,
                       const struct hl_machine *machine);

/* Sets the burst's callers.  `memory` must not have the burst's stores. */
void hl_callers_find(struct hl_callers *callers, struct hl_page_cache *memory,
                     struct hl_burst *burst);

void hl_callers_free(struct hl_callers *callers);

#endif
