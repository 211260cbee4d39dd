/* A rough model of the time that the thread will take for a burst's instructions.

   Ticks are spread evenly over time, and a profile wants counts.  If every burst had the same
   number of instructions, code that runs at half the speed would draw twice the ticks, and seem to
   run twice as often.  If every burst covers the same time, the two effects cancel.  That time
   cannot be measured, so it is modelled, as the sum of a fixed cost for each of a few events.

   Most of the difference between fast and slow code is in mispredicted branches and cache misses.
   A burst is too short to tell which those are, so the model's predictors and its cache are kept
   from one burst to the next.  They see a random sample of what the processor's own have seen.

   - A conditional branch has two counters of two bits, one of its own and one chosen by the
     path that led to it.  It is mispredicted if both are wrong.  That is generous to the
     model's predictor, which has had far less training than the real one.
   - An indirect branch likewise has two remembered targets.  Returns are always predicted.
   - The cache is direct-mapped, and as large as a typical second level.  A miss costs less next to
     a line that is present, where the processor would have prefetched.

   Only the ratios of the costs matter.  Those of the frequent events are rounded from one fit of
   sampled to exact counts, over two interpreters, a database, a compressor and a compiler. */
#ifndef HOTLINE_LOOKAHEAD_TIMING_H
#define HOTLINE_LOOKAHEAD_TIMING_H

#include "lookahead/burst.h"

enum hl_event {
    HL_INSTRUCTION,
    HL_RARE_INSTRUCTION, /* this and those below are in addition to the first */
    HL_DIVISION,
    HL_ATOMIC,
    HL_STRING,
    HL_STRING_LINE,
    HL_WRONG_DIRECTION,
    HL_WRONG_TARGET,
    HL_PREFETCHED_MISS,
    HL_CACHE_MISS,
};

enum { HL_INSTRUCTIONS_PER_CYCLE = 4, HL_LINE_SIZE = 64 };

/* What the model knows of one branch.  It is kept with the branch's code, which the recorder has
   just read, and starts as zeros. */
struct hl_branch_history {
    uint16_t target;
    uint8_t counter;
    uint8_t doubt; /* how many more times the path is consulted, since these two were last wrong */
};

/* All zeros is ready for hl_timing_start. */
struct hl_timing {
    uint64_t spent, limit; /* in the time of a plain instruction */
    uint32_t path;         /* a digest of the last dozen taken branches */
    bool has_stalled;      /* whether a load has missed since the last conditional branch */
    uint8_t counters_by_path[1 << 13];
    uint16_t targets_by_path[1 << 11];
    uint8_t lines[1 << 14]; /* a digest of each line's address, less its index */
};

void hl_timing_start(struct hl_timing *timing, uint32_t cycles);

/* `distance` tells its targets apart, wherever its file is loaded. */
void hl_time_branch(struct hl_timing *timing, const struct hl_burst_branch *branch,
                    struct hl_branch_history *history, uint64_t distance);

static inline void hl_time(struct hl_timing *timing, enum hl_event event, size_t count)
{
    static const uint8_t costs[] = {
        [HL_INSTRUCTION] = 1,       [HL_RARE_INSTRUCTION] = 4, [HL_DIVISION] = 24,
        [HL_ATOMIC] = 128,          [HL_STRING] = 32,          [HL_STRING_LINE] = 4,
        [HL_WRONG_DIRECTION] = 144, [HL_WRONG_TARGET] = 32,    [HL_PREFETCHED_MISS] = 24,
        [HL_CACHE_MISS] = 56,
    };
    timing->spent += costs[event] * count;
}

/* Returns whether it missed, in a way that prefetching would not hide. */
static inline bool hl_time_access(struct hl_timing *timing, uint64_t address)
{
    const size_t count = HL_LENGTH(timing->lines), line = address / HL_LINE_SIZE;
    uint8_t tag = (uint32_t)(line / count * 0x9e3779b1) >> 24, *lines = timing->lines;
    if (lines[line % count] == tag)
        return false;
    bool has_neighbour = (lines[(line - 1) % count] == tag) | (lines[(line + 1) % count] == tag);
    hl_time(timing, has_neighbour ? HL_PREFETCHED_MISS : HL_CACHE_MISS, 1);
    lines[line % count] = tag;
    return !has_neighbour;
}

static inline bool hl_time_is_up(const struct hl_timing *timing)
{
    return timing->spent >= timing->limit;
}

/* The part of the burst's time that has been spent. */
double hl_time_covered(const struct hl_timing *timing);

#endif
