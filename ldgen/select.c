/* Quickselect by size.  Its inner loops do not branch on the data, which they could not predict. */
#include "select.h"

#include <stdbool.h>

enum { SAMPLE = 128, WORTH_SAMPLING = 16 * SAMPLE };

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

/* Among many offers a sample tells about where `room` runs out.  Aiming a little towards the middle
   from there leaves the answer in the smaller part, as in Floyd and Rivest's selection. */
static void aim_pivot(struct offer *offers, size_t count, uint64_t room)
{
    struct offer sample[SAMPLE];
    size_t stride = count / SAMPLE;
    uint64_t bytes = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        sample[i] = offers[i * stride];
        bytes += sample[i].size;
    }
    uint64_t aim = room / stride, margin = bytes / 16;
    aim = aim < bytes / 2 ? aim + margin : (aim < bytes ? aim : bytes) - margin;
    size_t taken = select_cheapest(sample, SAMPLE, &aim);
    uint64_t key = sample[taken < SAMPLE ? taken : SAMPLE - 1].key;
    size_t place = 0;
    while (offers[place].key != key)
        place += stride;
    swap(&offers[place], &offers[count - 1]);
}

size_t select_cheapest(struct offer *offers, size_t count, uint64_t *room)
{
    size_t low = 0, high = count;
    while (low < high) {
        if (high - low >= WORTH_SAMPLING)
            aim_pivot(offers + low, high - low, *room);
        else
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
