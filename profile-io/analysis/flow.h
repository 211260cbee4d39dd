/* Flow inference: the consistent edge counts nearest to a set of measured block counts. */
#ifndef HOTLINE_ANALYSIS_FLOW_H
#define HOTLINE_ANALYSIS_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Larger counts are clamped to this, which leaves room for sums.  In a graph of more than about a
   thousand edges the limit shrinks in proportion. */
#define HL_FLOW_MAX_COUNT (INT64_C(1) << 48)
#define HL_FLOW_UNKNOWN INT64_C(-1)

struct hl_flow_edge {
    uint32_t source, target;
    float probability; /* the static estimate that `source` takes this edge, from 0 to 1 */
};

/* A control-flow graph.  Block 0 stands for everything outside the function, like GCC's entry and
   exit blocks in one.  Any graph is allowed, including parallel edges, blocks without successors
   and infinite loops.  Flow may vanish in a block without successors, and in one block of an
   infinite loop. */
struct hl_flow_graph {
    size_t block_count, edge_count;
    const struct hl_flow_edge *edges;
};

/* Fills in `flow`, a count per edge, from `measured`, a count or HL_FLOW_UNKNOWN per block.  The
   caller owns both arrays, and the function cannot fail.

   Every block gets as much flow in as out, all flow can be reached from block 0, and consistent
   measurements are kept.  Where they leave a choice, flow follows the edge probabilities.  A block
   or loop that has a count, although no path to it has one, is entered `unit` times. */
void hl_flow_infer(const struct hl_flow_graph *graph, const int64_t *measured, int64_t unit,
                   int64_t *flow);

/* The same for counts that come straight from the addresses of probes.  Jump threading can drop a
   probe from the hot path and leave it on a cold one, so here a count outweighs up to three zeros.
 */
void hl_flow_infer_from_addresses(const struct hl_flow_graph *graph, const int64_t *measured,
                                  int64_t unit, int64_t *flow);

/* Adds a prior to `flow`: the flow of `calls` calls that follow the edge probabilities.  Code that
   sampling missed then looks rare rather than dead. */
void hl_flow_smooth(const struct hl_flow_graph *graph, int64_t calls, int64_t *flow);

/* Returns, for each block, whether it leaves the function and has several predecessors.  Tail calls
   and duplicated epilogues bypass such a block, so its measured count is too low.  The caller frees
   the result. */
bool *hl_flow_shared_returns(const struct hl_flow_graph *graph);

/* Fills in `counts` with the flow through each block. */
void hl_flow_block_counts(const struct hl_flow_graph *graph, const int64_t *flow, int64_t *counts);

#endif
