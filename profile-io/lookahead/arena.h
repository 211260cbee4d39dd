/* Memory that a burst can use without a page fault, and with few misses in the TLB. */
#ifndef HOTLINE_LOOKAHEAD_ARENA_H
#define HOTLINE_LOOKAHEAD_ARENA_H

#include "support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_arena {
    uint8_t *start, *end;
    uint8_t *next;  /* what lies before this is in use... */
    uint8_t *ready; /* ...and what lies before this has its pages */
};

/* Reserves addresses; memory is spent only on the part that is used.  `protection` is mmap's. */
bool hl_arena_init(struct hl_arena *arena, size_t size, int protection, struct hl_error *error);
void hl_arena_free(struct hl_arena *arena);

/* Zeroed, and aligned as the sizes that were taken before.  NULL if there is no room. */
void *hl_arena_take(struct hl_arena *arena, size_t size);

/* Takes the page faults for the next `size` bytes now. */
void hl_arena_prepare(struct hl_arena *arena, size_t size);

#endif
