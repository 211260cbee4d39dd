/* How much was recorded.  Recordings and profiles both have one, and it adds up when they do. */
#ifndef HOTLINE_MODEL_EFFORT_H
#define HOTLINE_MODEL_EFFORT_H

#include <stdbool.h>
#include <stdint.h>

enum { HL_MICROSECONDS = 1000000 }; /* in a second */

/* Zero is unknown. */
struct hl_effort {
    uint64_t samples;           /* all that were taken, wherever they fell */
    uint64_t wall_microseconds; /* for which the recorder ran */
    uint64_t cpu_microseconds;  /* that the sampled threads used meanwhile */
    uint64_t ended;             /* when the last recording did, in seconds since 1970 */
    bool has_unknown_samples;   /* some counts came without samples, so these are lower bounds */
};

static inline uint64_t hl_saturating_add(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

#endif
