#include "support/addresses.h"

#include "support/memory.h"

size_t hl_count_addresses(const void *items, size_t count, size_t size, uint64_t address,
                          bool inclusive)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = *(const uint64_t *)((const char *)items + middle * size);
        if (found < address || (inclusive && found == address))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const void *hl_find_address(const void *items, size_t count, size_t size, uint64_t address)
{
    size_t below = hl_count_addresses(items, count, size, address, false);
    const uint64_t *item =
        below < count ? (const void *)((const char *)items + below * size) : NULL;
    return item && *item == address ? item : NULL;
}

int hl_compare_addresses(const void *left, const void *right)
{
    return HL_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}
