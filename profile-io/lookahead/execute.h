/* Runs insns, on a copy of the thread's registers and on the page cache. */
#ifndef HOTLINE_LOOKAHEAD_EXECUTE_H
#define HOTLINE_LOOKAHEAD_EXECUTE_H

#include "lookahead/burst.h"
#include "lookahead/deadline.h"
#include "lookahead/insns.h"
#include "lookahead/page_cache.h"
#include "lookahead/timing.h"

struct hl_execution {
    struct hl_machine *machine; /* the one that the stubs work on */
    enum hl_burst_end end;      /* set by whatever returns false */
    struct hl_burst *burst;     /* which gets the selects */
    uint64_t block_address;     /* at link time */
    struct hl_deadline deadline;
    struct hl_timing timing;
    struct hl_page_cache page_cache;
};

static inline bool hl_end_with(struct hl_execution *execution, enum hl_burst_end end)
{
    execution->end = end;
    return false;
}

/* Runs the insns before `end`, of which none ends a block.  Their stubs may raise a signal. */
bool hl_execute(struct hl_execution *execution, const struct hl_insn *insn,
                const struct hl_insn *end);

/* Runs an insn that ends a block, and moves the machine's `address` to the target if it is taken.
   Before that, `address` is that of the next instruction. */
bool hl_execute_branch(struct hl_execution *execution, const struct hl_insn *insn,
                       enum hl_branch_kind *kind);

#endif
