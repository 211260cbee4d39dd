/* Renames an instruction's operands so that copies of it either wait for one another, which shows
   its latency, or do not, which shows its throughput.

   Results go to a pool of registers.  Other inputs come from registers that never change: rcx (1)
   and rdx (0), the last two vector registers, and the last two masks.  Memory is addressed from
   rsi, or absolutely.  Nothing else of the user's instruction is kept, so it touches nothing of
   ours. */
#ifndef HOTLINE_SCHED_CHAIN_H
#define HOTLINE_SCHED_CHAIN_H

#include "sched/forms.h"

enum hl_link {
    HL_UNLINKED,      /* the copies are independent */
    HL_LINK_REGISTER, /* the result is an input of the next copy */
    HL_LINK_ADDRESS,  /* the result, which stays near zero, is the base of the next one's load */
    HL_LINK_FLAGS,    /* a cmovc, whose time has to be subtracted, leads the flags back */
};

enum {
    HL_CHAIN_LENGTH = 130, /* a multiple of the size of each pool */
    HL_MEMORY_SLOTS = 26,
    HL_MEMORY_SLOT_SIZE = 64,
};

/* Why the instruction must not or cannot be run in a loop, or NULL. */
const char *hl_chain_obstacle(const struct hl_disassembly *decoded);

/* How to make the copies wait, or HL_UNLINKED if there is no way.  `description` tells a user. */
enum hl_link hl_chain_link(const struct hl_disassembly *decoded, const char **description);

/* False if the copies depend on each other through something that cannot be renamed. */
bool hl_chain_can_unlink(const struct hl_disassembly *decoded);

/* Makes the copy at `position`.  `memory`, where rsi points, lies in the lowest 2 GiB. */
bool hl_chain_copy(const struct hl_disassembly *decoded, enum hl_link link, size_t position,
                   const void *memory, ZydisEncoderRequest *request);

#endif
