/* The memory of a stopped thread, as the look-ahead sees it.  A page is copied from the thread when
   it is first touched, and writes go to the copy alone. */
#ifndef HOTLINE_LOOKAHEAD_PAGE_CACHE_H
#define HOTLINE_LOOKAHEAD_PAGE_CACHE_H

#include "tracee/address_space.h"

#include <stdalign.h>

/* These pages are smaller than the processor's.  Copying more at once saves system calls, but most
   of it is never used, and has to come from memory. */
enum {
    HL_CACHED_PAGE_SIZE = 1024,
    HL_MAX_CACHED_PAGES = 512,
    HL_PAGE_SLOTS = 2 * HL_MAX_CACHED_PAGES
};

/* All zeros is ready for hl_page_cache_reset. */
struct hl_page_cache {
    struct hl_address_space *space;
    size_t count;
    uint16_t slots[HL_PAGE_SLOTS];             /* a page's index plus one, or 0 */
    uint64_t numbers[HL_MAX_CACHED_PAGES + 1]; /* by that: its address over its size, plus one */
    alignas(64) uint8_t pages[HL_MAX_CACHED_PAGES][HL_CACHED_PAGE_SIZE];
};

/* Empties the cache, for a new burst in that process. */
void hl_page_cache_reset(struct hl_page_cache *cache, struct hl_address_space *space);

/* These fail if a page cannot be read, or there is no room for it. */
bool hl_page_cache_read(struct hl_page_cache *cache, uint64_t address, void *value, size_t size);
bool hl_page_cache_write(struct hl_page_cache *cache, uint64_t address, const void *value,
                         size_t size);

static inline size_t hl_page_slot_of(uint64_t number)
{
    return (uint32_t)(number * 0x9e3779b1) / (UINT32_MAX / HL_PAGE_SLOTS + 1);
}

/* A short cut for nearly all accesses: the copy of the `size` bytes at that address, if they are in
   one page and that is in its first choice of slot.  Otherwise NULL. */
static inline uint8_t *hl_page_cache_peek(struct hl_page_cache *cache, uint64_t address,
                                          size_t size)
{
    uint64_t number = address / HL_CACHED_PAGE_SIZE + 1, offset = address % HL_CACHED_PAGE_SIZE;
    size_t entry = cache->slots[hl_page_slot_of(number)];
    return cache->numbers[entry] == number && offset + size <= HL_CACHED_PAGE_SIZE
               ? &cache->pages[entry - 1][offset]
               : NULL;
}

#endif
