/* Binary search in arrays whose items begin with a uint64_t address, and are sorted by it. */
#ifndef HOTLINE_SUPPORT_ADDRESSES_H
#define HOTLINE_SUPPORT_ADDRESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many items lie below `address`, and how many below or at it. */
#define HL_COUNT_BELOW(array, address)                                                             \
    hl_count_addresses((array).items, (array).count, sizeof *(array).items, address, false)
#define HL_COUNT_UP_TO(array, address)                                                             \
    hl_count_addresses((array).items, (array).count, sizeof *(array).items, address, true)

size_t hl_count_addresses(const void *items, size_t count, size_t size, uint64_t address,
                          bool inclusive);

/* The first item at `address`, or NULL. */
#define HL_ITEM_AT(array, address)                                                                 \
    ((const __typeof__(*(array).items) *)hl_find_address((array).items, (array).count,             \
                                                         sizeof *(array).items, address))

const void *hl_find_address(const void *items, size_t count, size_t size, uint64_t address);

/* The order of such items, for HL_SORT. */
int hl_compare_addresses(const void *left, const void *right);

#endif
