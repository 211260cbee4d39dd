/* How often to sample, so that it costs the program a given share of its time. */
#ifndef HOTLINE_RECORD_PACE_H
#define HOTLINE_RECORD_PACE_H

#include <stdint.h>

/* Times are in nanoseconds, and are moving averages over recent ticks. */
struct hl_pace {
    double share;
    double cost;   /* of a tick */
    double period; /* between one thread's ticks, in its CPU time */
    double gap;    /* between the ticks of all threads, by the clock */
    unsigned short random[3];
};

struct hl_pace hl_pace_for(double share);

/* Learns from a tick that took us `work`, and came `gap` after the one before. */
void hl_pace_observe(struct hl_pace *pace, uint64_t work, uint64_t gap);

/* The time to a thread's first tick and to its next.  Both vary, so that no rhythm of the program
   matches ours, and threads that live shorter than a period still get their share. */
uint64_t hl_pace_first(struct hl_pace *pace);
uint64_t hl_pace_next(struct hl_pace *pace);

#endif
