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

/* How measurements go wrong, which decides whether contradicting ones are raised or lowered. */
enum hl_flow_errors {
    /* Sampling loses counts more often than it invents them, so a count outweighs one zero. */
    HL_COUNTS_ARE_NOISY,

    /* They come from the addresses of probes.  Jump threading can drop a probe from the hot path
       and leave it on a cold one, so a count outweighs up to three zeros. */
    HL_COUNTS_GET_LOST,

    /* They are right, but for code of which the block may be only one copy. */
    HL_COUNTS_ARE_UPPER_BOUNDS,
};

struct hl_measurements {
    const int64_t *counts; /* a count or HL_FLOW_UNKNOWN per block */
    int64_t unit; /* how often a block is entered if it has a count, and no path to it has */
    enum hl_flow_errors errors;
    const int64_t *bounds; /* NULL, or per block: the most that an unknown count can be, if known */
};

/* Fills in `flow` with a count per edge.  Unless `determined` is NULL, it gets for each edge
   whether the measurements alone fix its count.  The function cannot fail.

   Every block gets as much flow in as out, all flow can be reached from block 0, and consistent
   measurements are kept.  Where they leave a choice, flow follows the edge probabilities. */
void hl_flow_infer(const struct hl_flow_graph *graph, struct hl_measurements measured,
                   int64_t *flow, bool *determined);

/* Returns, for each block, whether it leaves the function and has several predecessors.  Tail calls
   and duplicated epilogues bypass such a block, so its measured count is too low.  The caller frees
   the result. */
bool *hl_flow_shared_returns(const struct hl_flow_graph *graph);

/* Whether an edge within the function leads to block 1, where it is entered. */
bool hl_flow_reenters(const struct hl_flow_graph *graph);

/* Fills in `counts` with the flow through each block. */
void hl_flow_block_counts(const struct hl_flow_graph *graph, const int64_t *flow, int64_t *counts);

#endif
