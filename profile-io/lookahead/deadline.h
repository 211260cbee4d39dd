/* Tells when a burst must stop, without reading the clock at every step. */
#ifndef HOTLINE_LOOKAHEAD_DEADLINE_H
#define HOTLINE_LOOKAHEAD_DEADLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Effort is counted in blocks that have run. */
enum { HL_EFFORT_OF_SEARCH = 4, HL_EFFORT_OF_PAGE = 16, HL_EFFORT_PER_CLOCK = 48 };

/* Set `time` and zero the rest. */
struct hl_deadline {
    uint64_t time; /* in nanoseconds of CLOCK_MONOTONIC; 0 for none */
    size_t effort; /* besides that of fetching pages */
    size_t effort_at_clock;
};

/* Call it after each block, with the number of pages that the burst has fetched. */
static inline bool hl_is_late(struct hl_deadline *deadline, size_t pages)
{
    size_t effort = ++deadline->effort + pages * HL_EFFORT_OF_PAGE;
    if (effort - deadline->effort_at_clock < HL_EFFORT_PER_CLOCK || !deadline->time)
        return false;
    deadline->effort_at_clock = effort;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec >= deadline->time;
}

#endif
