/* Cuts a graph in two.

   Every cost is concave in the bytes that a utility node has on a side, so its tangent lies above
   it, and any cut that is better by the tangent is better in fact.  By the tangent each item has a
   fixed price per byte for being on the left, and the best cut takes the cheapest ones.  Repeating
   that is Lloyd's iteration: it needs no sorting, no swaps and no randomness. */
#include "bisect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define POWER 0.35F

struct offer {
    float price;
    uint32_t item, size;
};

struct cut {
    const struct graph *graph;
    enum cost cost;
    bool *right;
    uint64_t sizes[2];
    uint64_t (*bytes)[2]; /* by utility node and side, without the nodes before it in its chain */
    float *prices;        /* by utility node, with the nodes after it */
    struct offer *offers;
};

static float slope(enum cost cost, float share)
{
    switch (cost) {
    case COST_ENTROPY:
        return -logf(share);
    case COST_GINI:
        return -2 * share;
    default:
        return powf(share, POWER - 1);
    }
}

static void count_bytes(struct cut *cut)
{
    const struct graph *graph = cut->graph;
    const uint32_t *edge = graph->edges;
    memset(cut->bytes, 0, graph->utility_count * sizeof *cut->bytes);
    cut->sizes[0] = cut->sizes[1] = 0;
    for (size_t i = 0; i < graph->item_count; i++) {
        struct item item = graph->items[i];
        cut->sizes[cut->right[i]] += item.size;
        for (const uint32_t *end = edge + item.degree; edge < end; edge++)
            cut->bytes[*edge][cut->right[i]] += item.size;
    }
}

static void price_utilities(struct cut *cut)
{
    const struct graph *graph = cut->graph;
    /* Slopes are taken half an item on, since they are infinite at zero. */
    float step = (float)(cut->sizes[0] + cut->sizes[1]) / (float)graph->item_count / 2;
    for (size_t chain = 0; chain < graph->utility_count; chain += graph->chain_length) {
        size_t last = chain + graph->chain_length - 1;
        /* Two nodes that are split alike would stay so for ever, without a nudge. */
        float left = step * (1 + (float)chain / (float)graph->utility_count / 64), right = step;
        for (size_t node = chain; node <= last; node++) {
            left += (float)cut->bytes[node][0];
            right += (float)cut->bytes[node][1];
            cut->prices[node] =
                graph->weights[node] * (slope(cut->cost, left / ((float)cut->sizes[0] + step)) -
                                        slope(cut->cost, right / ((float)cut->sizes[1] + step)));
        }
        for (size_t node = last; node > chain; node--)
            cut->prices[node - 1] += cut->prices[node];
    }
}

static void price_items(struct cut *cut)
{
    const struct graph *graph = cut->graph;
    const uint32_t *edge = graph->edges;
    for (size_t i = 0; i < graph->item_count; i++) {
        float price = 0;
        for (const uint32_t *end = edge + graph->items[i].degree; edge < end; edge++)
            price += cut->prices[*edge];
        cut->offers[i] = (struct offer){price, i, graph->items[i].size};
    }
}

static bool cheaper(struct offer a, struct offer b)
{
    return a.price < b.price || (a.price == b.price && a.item < b.item);
}

static void swap(struct offer *a, struct offer *b)
{
    struct offer saved = *a;
    *a = *b;
    *b = saved;
}

/* Quickselect by size: brings the cheapest `bytes` to the front, and says how many that is. */
static size_t select_cheapest(struct offer *offers, size_t count, uint64_t bytes)
{
    size_t low = 0, high = count;
    while (low < high) {
        swap(&offers[low + (high - low) / 2], &offers[high - 1]);
        struct offer pivot = offers[high - 1];
        size_t middle = low;
        uint64_t below = 0;
        for (size_t i = low; i < high - 1; i++)
            if (cheaper(offers[i], pivot)) {
                below += offers[i].size;
                swap(&offers[i], &offers[middle++]);
            }
        swap(&offers[middle], &offers[high - 1]);
        if (below + pivot.size / 2 >= bytes) {
            high = middle;
        } else {
            bytes -= below + pivot.size < bytes ? below + pivot.size : bytes;
            low = middle + 1;
        }
    }
    return low;
}

/* Returns how many items changed sides. */
static size_t take_cheapest(struct cut *cut, uint64_t left_size)
{
    size_t count = cut->graph->item_count, moved = 0;
    size_t taken = select_cheapest(cut->offers, count, left_size);
    taken += (taken == 0) - (taken == count);
    for (size_t i = 0; i < count; i++) {
        moved += cut->right[cut->offers[i].item] != (i >= taken);
        cut->right[cut->offers[i].item] = i >= taken;
    }
    return moved;
}

void bisect(const struct graph *graph, const struct partition_settings *settings,
            uint64_t left_size, bool *right)
{
    struct cut cut = {.graph = graph,
                      .cost = settings->cost,
                      .right = right,
                      .bytes = hl_allocate(graph->utility_count, sizeof *cut.bytes),
                      .prices = HL_NEW(float, graph->utility_count),
                      .offers = HL_NEW(struct offer, graph->item_count)};
    price_items(&cut);
    take_cheapest(&cut, left_size);
    for (unsigned round = 0; round < settings->rounds; round++) {
        count_bytes(&cut);
        price_utilities(&cut);
        price_items(&cut);
        if (take_cheapest(&cut, left_size) <= graph->item_count / 512)
            break;
    }
    free(cut.bytes);
    free(cut.prices);
    free(cut.offers);
}
