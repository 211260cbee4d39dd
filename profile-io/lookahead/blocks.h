/* Code, decoded on demand into blocks of insns.  They are found by file and link-time address, so
   all processes share them. */
#ifndef HOTLINE_LOOKAHEAD_BLOCKS_H
#define HOTLINE_LOOKAHEAD_BLOCKS_H

#include "lookahead/burst.h"
#include "lookahead/insns.h"
#include "lookahead/stubs.h"
#include "lookahead/timing.h"

struct hl_block {
    struct hl_place first;
    struct hl_block *following; /* the block after this one, once it was needed */
    struct hl_block *target;    /* where it jumped most recently within this file */
    struct hl_branch_history history;
    uint16_t size;     /* in bytes */
    uint8_t last_size; /* of its last insn */
    uint8_t count;
    struct hl_insn insns[];
};

static inline uint64_t hl_block_next(const struct hl_block *block)
{
    return block->first.address + block->size;
}

static inline uint64_t hl_block_last(const struct hl_block *block)
{
    return hl_block_next(block) - block->last_size;
}

struct hl_blocks {
    struct hl_stubs stubs;
    struct hl_arena arena;
    struct hl_block_slot *slots;
    size_t count;
    unsigned bits; /* of a slot's index */
};

bool hl_blocks_init(struct hl_blocks *blocks, struct hl_error *error);
void hl_blocks_free(struct hl_blocks *blocks);

/* A block where there is no code is one HL_STOP.  NULL if there is no room for a new block. */
struct hl_block *hl_block_at(struct hl_blocks *blocks, struct hl_place place);

/* Makes room for the new blocks of the next burst, which then need not.  This may forget all
   blocks. */
void hl_blocks_prepare(struct hl_blocks *blocks);

#endif
