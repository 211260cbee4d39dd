/* A hash table with open addressing, from a key to the numbers that were seen with it. */
#include "logq.h"

#include <stdlib.h>
#include <string.h>

/* A slot holds an index into the items plus one, or zero. */
static size_t *find_slot(const struct buckets *buckets, struct value key)
{
    size_t mask = buckets->slot_count - 1, slot = hash_value(key) & mask;
    while (buckets->slots[slot] &&
           compare_values(buckets->items[buckets->slots[slot] - 1].key, key) != 0)
        slot = (slot + 1) & mask;
    return &buckets->slots[slot];
}

static void grow(struct buckets *buckets)
{
    buckets->slot_count = buckets->slot_count ? 2 * buckets->slot_count : 16;
    buckets->items = resize(buckets->items, buckets->slot_count / 2, sizeof *buckets->items);
    buckets->slots = resize(buckets->slots, buckets->slot_count, sizeof *buckets->slots);
    memset(buckets->slots, 0, buckets->slot_count * sizeof *buckets->slots);
    for (size_t i = 0; i < buckets->count; i++)
        *find_slot(buckets, buckets->items[i].key) = i + 1;
}

size_t add_to_bucket(struct buckets *buckets, struct value key, double number)
{
    if (2 * buckets->count >= buckets->slot_count)
        grow(buckets);
    size_t *slot = find_slot(buckets, key);
    if (!*slot) {
        buckets->items[buckets->count] = (struct bucket){.key = copy_value(key, &buckets->arena)};
        *slot = ++buckets->count;
    }
    struct bucket *bucket = &buckets->items[*slot - 1];
    if ((bucket->count & (bucket->count - 1)) == 0)
        bucket->numbers = resize(bucket->numbers, 2 * bucket->count + 1, sizeof number);
    bucket->numbers[bucket->count++] = number;
    return *slot - 1;
}

static int by_key(const void *a, const void *b)
{
    return compare_values(((const struct bucket *)a)->key, ((const struct bucket *)b)->key);
}

static int by_size(const void *first, const void *second)
{
    const struct bucket *a = first, *b = second;
    return a->count == b->count ? by_key(a, b) : a->count < b->count ? 1 : -1;
}

/* Nothing can be added afterwards. */
void sort_buckets(struct buckets *buckets, bool by_count)
{
    if (buckets->count)
        qsort(buckets->items, buckets->count, sizeof *buckets->items, by_count ? by_size : by_key);
}

/* Quickselect.  It reorders the numbers. */
double percentile(struct bucket *bucket, double percent)
{
    double *numbers = bucket->numbers;
    ptrdiff_t low = 0, high = (ptrdiff_t)bucket->count - 1;
    ptrdiff_t wanted = (ptrdiff_t)((double)high * percent / 100);
    while (low < high) {
        double pivot = numbers[wanted];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (numbers[left] < pivot)
                left++;
            while (numbers[right] > pivot)
                right--;
            if (left <= right) {
                double swapped = numbers[left];
                numbers[left++] = numbers[right];
                numbers[right--] = swapped;
            }
        }
        if (right < wanted)
            low = left;
        if (wanted < left)
            high = right;
    }
    return numbers[wanted];
}
