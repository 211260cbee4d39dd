/* Orders the blocks of a function so that frequent edges fall through, or else jump only a short
   way. */
#ifndef HOTLINE_PLUGIN_CORE_EXT_TSP_H
#define HOTLINE_PLUGIN_CORE_EXT_TSP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_layout_block {
    uint32_t size; /* in bytes; at least 1 */
    double count;
};

struct hl_layout_edge {
    uint32_t source, target;
    double count;
    bool can_fall_through;
    bool is_conditional; /* or else its jump is saved altogether if it falls through */
};

/* Block 0 is the entry. */
struct hl_layout_graph {
    const struct hl_layout_block *blocks;
    const struct hl_layout_edge *edges;
    size_t block_count, edge_count;
};

/* Fills `order` with the numbers of all the blocks, starting with 0. */
void hl_ext_tsp_order(const struct hl_layout_graph *graph, uint32_t *order);

/* Higher is better. */
double hl_ext_tsp_score(const struct hl_layout_graph *graph, const uint32_t *order);

#endif
