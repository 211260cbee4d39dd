/* Recursive balanced partitioning.  It knows only items, their sizes, and weighted utility nodes:
   sets of items that are better kept together. */
#ifndef LDGEN_PARTITION_H
#define LDGEN_PARTITION_H

#include "support/memory.h"

#include <stdint.h>

struct item {
    uint32_t id, size;
    uint32_t degree; /* how many edges are its own */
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

/* What it costs that a fraction p of a half belongs to a utility node, per byte of the half. */
enum cost {
    COST_ENTROPY, /* -p log p */
    COST_GINI,    /* p (1 - p) */
    COST_POWER,   /* a root of p: even a little costs much, as it does on a page */
};

struct partition_settings {
    enum cost cost;
    uint64_t page_size; /* cuts fall on its multiples */
    uint64_t leaf_size; /* no more than this many bytes are left in the order they have */
    unsigned rounds;    /* of improvement, at most, for each cut */
    unsigned jobs;      /* threads; they do not change the result */
};

/* Writes the items' ids to `order`, and releases the graph. */
void partition(struct graph *graph, const struct partition_settings *settings, uint32_t *order);

void graph_free(struct graph *graph);

#endif
