/* The cache is an open-addressed hash table, by page number.  It has twice as many slots as
   there can be pages, so a search always ends at the page or at a free slot.  Nothing is ever
   evicted, since a page may hold stores that exist nowhere else.  When the cache is full, the burst
   ends. */
#include "lookahead/page_cache.h"

#include <string.h>
#include <sys/param.h>

_Static_assert(HL_PAGE_SLOTS > HL_MAX_CACHED_PAGES, "a search must end at a free slot");

void hl_page_cache_reset(struct hl_page_cache *cache, struct hl_address_space *space)
{
    memset(cache->slots, 0, sizeof cache->slots);
    cache->count = 0;
    cache->space = space;
}

static uint8_t *find(struct hl_page_cache *cache, uint64_t address)
{
    uint64_t number = address / HL_CACHED_PAGE_SIZE + 1, offset = address % HL_CACHED_PAGE_SIZE;
    size_t slot = hl_page_slot_of(number);
    while (cache->slots[slot] && cache->numbers[cache->slots[slot]] != number)
        slot = (slot + 1) % HL_PAGE_SLOTS;
    if (!cache->slots[slot]) {
        if (cache->count == HL_MAX_CACHED_PAGES ||
            !hl_address_space_read(cache->space, address - offset, cache->pages[cache->count],
                                   HL_CACHED_PAGE_SIZE))
            return NULL;
        cache->slots[slot] = ++cache->count;
        cache->numbers[cache->count] = number;
    }
    return &cache->pages[cache->slots[slot] - 1][offset];
}

static bool transfer(struct hl_page_cache *cache, uint64_t address, uint8_t *value, size_t size,
                     bool writes)
{
    for (size_t done = 0, part; done < size; done += part) {
        uint8_t *copy = find(cache, address + done);
        if (!copy)
            return false;
        part = MIN(size - done, HL_CACHED_PAGE_SIZE - (address + done) % HL_CACHED_PAGE_SIZE);
        memcpy(writes ? copy : value + done, writes ? value + done : copy, part);
    }
    return true;
}

bool hl_page_cache_read(struct hl_page_cache *cache, uint64_t address, void *value, size_t size)
{
    return transfer(cache, address, value, size, false);
}

bool hl_page_cache_write(struct hl_page_cache *cache, uint64_t address, const void *value,
                         size_t size)
{
    return transfer(cache, address, (void *)value, size, true);
}
