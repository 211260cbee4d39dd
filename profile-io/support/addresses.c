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

int hl_compare_addresses(const void *left, const void *right)
{
    return HL_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}
