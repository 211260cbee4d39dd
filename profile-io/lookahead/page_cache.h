/* The memory of a stopped thread, as the look-ahead sees it.  A page is copied from the thread when
   it is first touched, and writes go to the copy alone. */
#ifndef HOTLINE_LOOKAHEAD_PAGE_CACHE_H
#define HOTLINE_LOOKAHEAD_PAGE_CACHE_H

#include "tracee/address_space.h"

enum {
    HL_CACHED_PAGE_SIZE = 4096,
    HL_MAX_CACHED_PAGES = 512,
    HL_PAGE_SLOTS = 2 * HL_MAX_CACHED_PAGES
};

/* All zeros is ready for hl_page_cache_reset. */
struct hl_page_cache {
    struct hl_page_slot {
        uint64_t last_address; /* of the page, so never 0 */
        uint8_t *page;
    } slots[HL_PAGE_SLOTS];
    uint8_t pages[HL_MAX_CACHED_PAGES][HL_CACHED_PAGE_SIZE];
    size_t count;
    struct hl_address_space *space;
};

/* Empties the cache, for a new burst in that process. */
void hl_page_cache_reset(struct hl_page_cache *cache, struct hl_address_space *space);

/* These fail if a page cannot be read, or there is no room for it. */
bool hl_page_cache_read(struct hl_page_cache *cache, uint64_t address, void *value, size_t size);
bool hl_page_cache_write(struct hl_page_cache *cache, uint64_t address, const void *value,
                         size_t size);

#endif
