/* What the look-ahead finds after one tick: the branches that the thread is about to run. */
#ifndef HOTLINE_LOOKAHEAD_BURST_H
#define HOTLINE_LOOKAHEAD_BURST_H

#include "lookahead/machine.h"
#include "model/histogram.h"
#include "tracee/address_space.h"

/* No burst has more ranges, branches, selects or callers than these. */
enum { HL_BURST_RANGES = 8192, HL_BURST_CALLERS = 32 };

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

enum hl_branch_kind {
    HL_BRANCH_NOT_TAKEN, /* a conditional branch... */
    HL_BRANCH_TAKEN,     /* ...either way */
    HL_DIRECT_JUMP,
    HL_INDIRECT_JUMP,
    HL_DIRECT_CALL,
    HL_INDIRECT_CALL,
    HL_RETURNS,
};

struct hl_burst_branch {
    uint64_t address; /* at link time, in the file of its range */
    /* The index of the range that it is in.  If it is taken it ends that range, and its target is
       the start of the next, if the burst has one. */
    uint32_t range;
    enum hl_branch_kind kind;
    bool is_stalled; /* as for HL_STALLED */
    uint64_t slot; /* the link-time address from which it read its target, if that is fixed; or 0 */
    /* Just before it runs, by enum hl_register.  They are the program's data, which no profile may
       hold. */
    uint64_t registers[HL_GENERAL_REGISTERS];
};

/* A conditional move.  It is a branch of the source, which another build may make a real one. */
struct hl_burst_select {
    uint64_t address; /* at link time */
    uint32_t range;
    uint32_t branches_before; /* in the burst */
    bool moves, is_stalled;
};

/* Why a burst ended.  All but the first are early. */
enum hl_burst_end {
    HL_END_COMPLETE,
    HL_END_DEADLINE,
    HL_END_FULL,
    HL_END_SYSTEM_CALL,
    HL_END_INSTRUCTION,
    HL_END_NO_FILE,
    HL_END_UNREADABLE,
    HL_END_FAULT,
    HL_BURST_ENDS
};

/* A few words that go after "ended", such as "at a system call". */
const char *hl_burst_end_phrase(enum hl_burst_end end);

struct hl_burst {
    /* Return addresses at the start, innermost first: those that the burst returns to, and then as
       many as a context keeps. */
    struct hl_place callers[HL_BURST_CALLERS];
    size_t caller_count;
    size_t count; /* of the ranges in `items` */
    struct {
        struct hl_burst_branch *items;
        size_t count;
    } branches; /* all of them, taken or not, in order; those into the vDSO excepted */
    struct {
        struct hl_burst_select *items;
        size_t count;
    } selects; /* in order; the last may be missing */
    size_t instructions;
    enum hl_burst_end end;
    /* How many times each of its ranges counts.  It is 1, unless the look-ahead ran out of time or
       room. */
    unsigned weight;
    struct hl_burst_range items[HL_BURST_RANGES];
};

/* What an instruction of a burst adds to a histogram. */
struct hl_burst_observation {
    uint64_t address;
    uint32_t range;
    enum hl_histogram kind;
    uint32_t value;
};

/* An HL_ARRAY. */
struct hl_burst_observations {
    struct hl_burst_observation *items;
    size_t count;
};

#endif
