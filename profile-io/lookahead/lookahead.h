/* Branch records in software: what a stopped thread is about to do, found by running its next
   instructions on a copy of its state.  The thread itself is only read. */
#ifndef HOTLINE_LOOKAHEAD_LOOKAHEAD_H
#define HOTLINE_LOOKAHEAD_LOOKAHEAD_H

#include "lookahead/burst.h"
#include "tracee/thread_state.h"

/* In cycles of the thread's time, as timing.h models it. */
enum { HL_DEFAULT_BURST_CYCLES = 500 };

struct hl_burst_limits {
    /* How far to look.  Counts are in proportion to how often code ran only among bursts for which
       this is the same. */
    uint32_t cycles;
    /* When to stop looking, in nanoseconds of CLOCK_MONOTONIC; 0 for never.  A few frames are
       unwound after that. */
    uint64_t deadline;
};

struct hl_lookahead;

/* Only one can exist at a time, since it installs handlers for the signals that a faulting
   instruction raises: SIGSEGV, SIGBUS, SIGFPE and SIGILL.  Any thread that does not block those may
   use it, one thread at a time. */
struct hl_lookahead *hl_lookahead_new(struct hl_error *error);
void hl_lookahead_free(struct hl_lookahead *lookahead);

/* The burst lasts until the next call, and says why it ended.  It may be empty.  The images of all
   address spaces must be from one set, which outlives the look-ahead's last use. */
const struct hl_burst *hl_look_ahead(struct hl_lookahead *lookahead, struct hl_address_space *space,
                                     const struct hl_thread_state *state,
                                     struct hl_burst_limits limits);

/* Does the slow work that would otherwise fall into later bursts: takes page faults, grows tables,
   and reads in any files that are new in `images`.  Call it while no thread is held, after each
   burst and when files have been mapped.  It leaves the last burst as it is. */
void hl_lookahead_prepare(struct hl_lookahead *lookahead, const struct hl_images *images);

#endif
