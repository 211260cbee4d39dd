/* Flow inference: the consistent edge counts nearest to a set of measured block counts. */
#ifndef HOTLINE_ANALYSIS_FLOW_H
#define HOTLINE_ANALYSIS_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Larger counts are taken as the maximum, which leaves room for sums.  In a graph of more than a
   thousand edges the maximum shrinks in proportion. */
#define HL_FLOW_MAX_COUNT (INT64_C(1) << 48)
#define HL_FLOW_UNKNOWN INT64_C(-1)

struct hl_flow_edge {
    uint32_t source, target;
    float odds; /* the static guess of how often `source` leaves this way, from 0 to 1 */
};

/* Block 0 stands for everything outside the function: edges from it are the ways in, and edges to
   it the ways out.  Any graph is allowed, with parallel edges, dead ends and endless loops.
   Flow may vanish in a dead end, and in one block of an endless loop. */
struct hl_flow_graph {
    size_t block_count, edge_count;
    const struct hl_flow_edge *edges;
};

/* Fills in `flow`, a count per edge, from `measured`, a count or HL_FLOW_UNKNOWN per block.  Every
   block gets as much flow in as out, all flow can be reached from block 0, and measurements that
   are consistent are kept.  Where they leave a choice, flow follows the odds.  A block or loop
   that was measured although its way in was not is entered `unit` times. */
void hl_flow_infer(const struct hl_flow_graph *graph, const int64_t *measured, int64_t unit,
                   int64_t *flow);

/* Adds `calls` imaginary calls that follow the odds, so that unsampled means rare and not dead. */
void hl_flow_smooth(const struct hl_flow_graph *graph, int64_t calls, int64_t *flow);

/* Per block, whether it returns and several paths share it.  Tail calls and copied epilogues bypass
   such a block, so its samples are too few.  The caller frees the result. */
bool *hl_flow_shared_returns(const struct hl_flow_graph *graph);

/* Fills in `counts` with the flow through each block. */
void hl_flow_block_counts(const struct hl_flow_graph *graph, const int64_t *flow, int64_t *counts);

#endif
