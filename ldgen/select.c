/* Quickselect by size.  Its inner loops do not branch on the data, which they could not predict. */
#include "select.h"

#include <stdbool.h>

static void swap(struct offer *a, struct offer *b)
{
    struct offer saved = *a;
    *a = *b;
    *b = saved;
}

/* Moves the median of three to the end. */
static void choose_pivot(struct offer *offers, size_t count)
{
    struct offer *a = &offers[count / 4], *b = &offers[count / 2], *c = &offers[count * 3 / 4];
    bool ab = a->key < b->key, bc = b->key < c->key, ac = a->key < c->key;
    swap(ab == bc ? b : ab == ac ? c : a, &offers[count - 1]);
}

size_t select_cheapest(struct offer *offers, size_t count, uint64_t *room)
{
    size_t low = 0, high = count;
    while (low < high) {
        choose_pivot(offers + low, high - low);
        struct offer pivot = offers[high - 1];
        size_t middle = low;
        uint64_t bytes = pivot.size;
        for (size_t i = low; i < high - 1; i++) {
            bool cheaper = offers[i].key < pivot.key;
            bytes += offers[i].size & -(uint32_t)cheaper;
            swap(&offers[i], &offers[middle]);
            middle += cheaper;
        }
        swap(&offers[middle], &offers[high - 1]);
        if (bytes > *room) {
            high = middle;
        } else {
            *room -= bytes;
            low = middle + 1;
        }
    }
    return low;
}

size_t select_to_fill(struct offer *offers, size_t count, uint64_t *room)
{
    size_t taken = 0;
    while (taken < count) {
        taken += select_cheapest(offers + taken, count - taken, room);
        size_t fitting = taken;
        for (size_t i = taken; i < count; i++)
            if (offers[i].size <= *room)
                swap(&offers[i], &offers[fitting++]);
        count = fitting;
    }
    return taken;
}
