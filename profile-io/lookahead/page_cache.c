/* The cache is an open-addressed hash table, indexed by page number.  It has twice as many slots as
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

static bool fill(struct hl_page_cache *cache, struct hl_page_slot *slot, uint64_t last_address)
{
    if (cache->count == HL_MAX_CACHED_PAGES ||
        !hl_address_space_read(cache->space, last_address + 1 - HL_CACHED_PAGE_SIZE,
                               cache->pages[cache->count], HL_CACHED_PAGE_SIZE))
        return false;
    *slot = (struct hl_page_slot){last_address, cache->pages[cache->count++]};
    return true;
}

static inline uint8_t *find(struct hl_page_cache *cache, uint64_t address)
{
    uint64_t last_address = address | (HL_CACHED_PAGE_SIZE - 1);
    for (size_t i = address / HL_CACHED_PAGE_SIZE;; i++) {
        struct hl_page_slot *slot = &cache->slots[i % HL_PAGE_SLOTS];
        if (slot->last_address == last_address)
            return slot->page + address % HL_CACHED_PAGE_SIZE;
        if (!slot->page)
            return fill(cache, slot, last_address) ? slot->page + address % HL_CACHED_PAGE_SIZE
                                                   : NULL;
    }
}

static inline bool transfer(struct hl_page_cache *cache, uint64_t address, uint8_t *value,
                            size_t size, bool writes)
{
    /* Nearly all accesses are aligned words.  Those lie within one page, and a memcpy of constant
       size needs no call. */
    bool is_word = size == sizeof(uint64_t) || size == sizeof(uint32_t) || size == 1;
    if (is_word && (address & (size - 1)) == 0) {
        uint8_t *copy = find(cache, address), *to = writes ? copy : value;
        const uint8_t *from = writes ? value : copy;
        return copy && (size == 1                  ? memcpy(to, from, 1)
                        : size == sizeof(uint32_t) ? memcpy(to, from, sizeof(uint32_t))
                                                   : memcpy(to, from, sizeof(uint64_t)));
    }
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
