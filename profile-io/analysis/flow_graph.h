/* The graph that flow inference works on: the caller's, less what block 0 cannot reach, plus a way
   out of every dead end and endless loop.  So each of its edges lies on a cycle through block 0. */
#ifndef HOTLINE_ANALYSIS_FLOW_GRAPH_H
#define HOTLINE_ANALYSIS_FLOW_GRAPH_H

#include "analysis/flow.h"
#include "support/memory.h"

#define HL_NO_EDGE UINT32_MAX

/* The two sides of a block. */
enum hl_side { HL_IN, HL_OUT };

struct hl_closed_edge {
    uint32_t block[2]; /* the block that has it on each side: its target, then its source */
    uint32_t next[2];  /* the next edge on that side of that block */
    uint32_t original; /* its number in the caller's graph, or HL_NO_EDGE */
    double odds;       /* those of one source sum to 1 */
};

struct hl_closed_graph {
    size_t block_count;
    HL_ARRAY(struct hl_closed_edge) edges;
    uint32_t (*first)[2]; /* per block and side */
    uint32_t *order;      /* the reachable blocks in reverse postorder, from block 0 */
    size_t reachable_count;
};

/* Loops with `edge` as the number of each edge on one side of a block. */
#define HL_EACH_EDGE(edge, graph, block, side)                                                     \
    for (uint32_t edge = (graph)->first[block][side]; edge != HL_NO_EDGE;                          \
         edge = (graph)->edges.items[edge].next[side])

struct hl_closed_graph hl_close_graph(const struct hl_flow_graph *original);
void hl_closed_graph_free(struct hl_closed_graph *graph);

/* Fills in `flow` with a first guess per edge, of at most `limit`: what conservation dictates, and
   otherwise what the odds suggest.  `counts` holds the measurements, from HL_FLOW_UNKNOWN up. */
void hl_guess_flow(const struct hl_closed_graph *graph, const int64_t *counts, int64_t limit,
                   int64_t *flow);

#endif
