/* The model's branch predictors, which timing.h describes. */
#include "lookahead/timing.h"

enum { PATH_MASK = 0xffffff, PATH_BITS_PER_BRANCH = 2, MAX_COUNTER = 3, MAX_DOUBT = 63 };

/* The entry of a table for the top bits of a 32-bit hash. */
#define ENTRY(table, hash) (&(table)[(uint64_t)(hash)*HL_LENGTH(table) >> 32])

void hl_timing_start(struct hl_timing *timing, uint32_t cycles)
{
    timing->spent = timing->path = 0;
    timing->has_stalled = false;
    timing->limit = (uint64_t)cycles * HL_INSTRUCTIONS_PER_CYCLE;
}

double hl_time_covered(const struct hl_timing *timing)
{
    return hl_time_is_up(timing) ? 1 : (double)timing->spent / (double)timing->limit;
}

/* These two return whether the prediction was wrong, and learn from it. */
static bool train_counter(uint8_t *counter, bool is_taken)
{
    uint8_t old = *counter;
    *counter = old + (is_taken & (old < MAX_COUNTER)) - (!is_taken & (old > 0));
    return (old > MAX_COUNTER / 2) != is_taken;
}

static bool train_target(uint16_t *target, uint16_t actual)
{
    bool is_wrong = *target != actual;
    *target = actual;
    return is_wrong;
}

void hl_time_branch(struct hl_timing *timing, const struct hl_burst_branch *branch,
                    struct hl_branch_history *history, uint64_t distance)
{
    enum hl_branch_kind kind = branch->kind;
    bool is_taken = kind != HL_BRANCH_NOT_TAKEN, is_conditional = kind <= HL_BRANCH_TAKEN;
    uint32_t own = (uint32_t)branch->address * 0x9e3779b1, path = timing->path;
    timing->has_stalled &= !is_conditional;
    timing->path = is_taken ? (path << PATH_BITS_PER_BRANCH ^ own >> 26) & PATH_MASK : path;
    bool is_wrong = (train_counter(&history->counter, is_taken) & is_conditional) |
                    (train_target(&history->target, distance) &
                     (kind == HL_INDIRECT_JUMP || kind == HL_INDIRECT_CALL));
    /* Most branches always go one way.  They stay out of the tables, which saves both room there
       and the recorder's own cache misses. */
    if (!(is_wrong | history->doubt))
        return;
    history->doubt = is_wrong ? MAX_DOUBT : history->doubt - 1;
    uint32_t hash = own ^ path * 0x85ebca6b;
    if (is_conditional)
        hl_time(timing, HL_WRONG_DIRECTION,
                train_counter(ENTRY(timing->counters_by_path, hash), is_taken) & is_wrong);
    else
        hl_time(timing, HL_WRONG_TARGET,
                train_target(ENTRY(timing->targets_by_path, hash), distance) & is_wrong);
}
