/* Branch records in software: what a stopped thread is about to do, found by running its next
   instructions on a copy of its state.  The thread itself is only read. */
#ifndef HOTLINE_LOOKAHEAD_LOOKAHEAD_H
#define HOTLINE_LOOKAHEAD_LOOKAHEAD_H

#include "tracee/address_space.h"
#include "tracee/thread_state.h"

/* Ticks are spread evenly over time.  For counts to be in proportion to how often code ran, each
   burst must therefore cover the same amount of work.  Bursts with the same number of branches
   would overstate code that has few of them. */
enum { HL_BURST_INSTRUCTIONS = 8192, HL_BURST_CALLERS = 32 };

/* A link-time address in a file. */
struct hl_place {
    const struct hl_image *image;
    uint64_t address;
};

enum hl_range_end { HL_ENDS_IN_JUMP, HL_ENDS_IN_CALL, HL_ENDS_IN_RETURN, HL_ENDS_BURST };

/* Instructions that run in a row, with no taken branch before the last.  That one leads to the next
   range. */
struct hl_burst_range {
    struct hl_place first;
    uint64_t last, next; /* `next` is the address after `last` */
    enum hl_range_end end;
};

struct hl_burst {
    struct hl_place callers[HL_BURST_CALLERS]; /* return addresses at the start, innermost first */
    size_t caller_count;
    struct hl_burst_range items[HL_BURST_INSTRUCTIONS];
    size_t count;
    size_t instructions;
};

struct hl_lookahead;

/* Only one can exist at a time, since it installs handlers for the signals that a faulting
   instruction raises. */
struct hl_lookahead *hl_lookahead_new(struct hl_error *error);
void hl_lookahead_free(struct hl_lookahead *lookahead);

/* The burst lasts until the next call.  It ends early, or is empty, at a system call, a fault, an
   instruction that is not allowed, or code that is in no file. */
const struct hl_burst *hl_look_ahead(struct hl_lookahead *lookahead, struct hl_address_space *space,
                                     const struct hl_thread_state *state);

#endif
