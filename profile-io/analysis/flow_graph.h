/* The graph that flow inference works on; private to flow*.c.  It is the caller's graph without the
   edges that block 0 cannot reach, and with a fake exit from every dead end and infinite loop.
   Each of its edges therefore lies on a cycle through block 0. */
#ifndef HOTLINE_ANALYSIS_FLOW_GRAPH_H
#define HOTLINE_ANALYSIS_FLOW_GRAPH_H

#include "analysis/flow.h"
#include "support/memory.h"

#define HL_NO_EDGE UINT32_MAX

/* The two sides of a block: its incoming and its outgoing edges. */
enum hl_side { HL_IN, HL_OUT };

struct hl_closed_edge {
    uint32_t block[2];  /* by side: block[HL_IN] is the target, block[HL_OUT] the source */
    uint32_t next[2];   /* the next edge on that side of that block */
    uint32_t original;  /* its index in the caller's graph; HL_NO_EDGE if it is fake */
    double probability; /* the edges that leave a block sum to 1 */
};

struct hl_closed_graph {
    size_t block_count;
    HL_ARRAY(struct hl_closed_edge) edges;
    uint32_t (*first)[2]; /* per block and side, the head of its list of edges */
    uint32_t *order;      /* the reachable blocks in reverse postorder, from block 0 */
    size_t reachable_count;
};

/* Loops with `edge` as the number of each edge on one side of a block. */
#define HL_EACH_EDGE(edge, graph, block, side)                                                     \
    for (uint32_t edge = (graph)->first[block][side]; edge != HL_NO_EDGE;                          \
         edge = (graph)->edges.items[edge].next[side])

/* The caller releases the result with hl_closed_graph_free. */
struct hl_closed_graph hl_close_graph(const struct hl_flow_graph *original);
void hl_closed_graph_free(struct hl_closed_graph *graph);

/* Fills in `flow` with a first guess for each edge, of at most `limit`.  `counts` holds each
   block's measurement, from 0 to `limit`, or HL_FLOW_UNKNOWN.  The guess need not balance.
   `determined` is as for hl_flow_infer, and is indexed by the original edges. */
void hl_guess_flow(const struct hl_closed_graph *graph, const int64_t *counts, int64_t limit,
                   int64_t *flow, bool *determined);

#endif
