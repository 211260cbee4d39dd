/* Recursive balanced partitioning.  It knows only items, their sizes, and weighted utility nodes:
   sets of items that are better kept together. */
#ifndef LDGEN_PARTITION_H
#define LDGEN_PARTITION_H

#include "support/memory.h"

#include <stdint.h>

struct item {
    uint32_t id, size;
    uint32_t degree; /* how many edges are its own */
    float mass;      /* how much it counts in its utility nodes; above zero */
};

/* Utility nodes are numbered in chains of `chain_length`.  Each node of a chain includes the one
   before, so an item needs an edge only to the first that it is in. */
struct graph {
    struct item *items; /* in the order to fall back on, which is also the order of importance */
    size_t item_count;
    uint32_t *edges; /* those of the first item, then those of the second, and so on */
    float *weights;  /* of the utility nodes */
    size_t utility_count, chain_length;
};

/* What it costs, per byte of a half, that a share p of its mass belongs to a utility node. */
enum cost {
    COST_ROOT,    /* the fourth root of p: even a little costs much, as it does on a page */
    COST_ENTROPY, /* -p log p */
    COST_GINI,    /* p (1 - p) */
    COST_COUNT
};

struct partition_settings {
    enum cost cost;
    uint64_t page_size; /* cuts fall exactly on its multiples, where the sizes allow */
    unsigned attempts;  /* at each cut between pages; 0 for as many as are quick */
    unsigned jobs;      /* threads; they do not change the result */
};

/* Writes the items' ids to `order`, for a layout that starts at `address`, and releases the graph.
 */
void partition(struct graph *graph, const struct partition_settings *settings, uint64_t address,
               uint32_t *order);

void graph_free(struct graph *graph);

#endif
