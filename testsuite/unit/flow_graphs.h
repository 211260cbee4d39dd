/* Random flow graphs with a true flow, for the tests and the benchmark of flow inference. */
#ifndef HOTLINE_TESTSUITE_FLOW_GRAPHS_H
#define HOTLINE_TESTSUITE_FLOW_GRAPHS_H

#include "analysis/flow.h"
#include "support/memory.h"

#include <stdlib.h>

enum graph_style {
    STRUCTURED,  /* nested conditions and loops */
    CHAIN,       /* one "if" after another */
    INTERPRETER, /* a loop round one huge switch */
    TANGLED,     /* jumps to anywhere */
    STYLE_COUNT
};

struct example {
    struct hl_flow_graph graph;
    HL_ARRAY(struct hl_flow_edge) edges;
    HL_ARRAY(int64_t) truth; /* per edge */
    int64_t *measured, *flow, *counts;
};

static inline int64_t below(int64_t bound)
{
    return (int64_t)(drand48() * (double)bound);
}

static inline void join(struct example *example, uint32_t source, uint32_t target, int64_t flow)
{
    *HL_PUSH(example->edges) = (struct hl_flow_edge){source, target, (float)drand48()};
    *HL_PUSH(example->truth) = flow;
}

/* Adds about `size` blocks between two others, which `flow` passes through. */
static inline void add_region(struct example *example, uint32_t from, uint32_t to, int64_t flow,
                              int64_t size)
{
    if (size <= 0) {
        join(example, from, to, flow);
        return;
    }
    uint32_t block = example->graph.block_count++;
    int64_t part = below(size), kind = below(8), taken = below(4) ? below(flow + 1) : 0;
    if (kind < 4) {
        add_region(example, from, block, flow, part);
        add_region(example, block, to, flow, size - 1 - part);
        return;
    }
    join(example, from, block, flow);
    if (kind < 7) {
        add_region(example, block, to, taken, part);
        add_region(example, block, to, flow - taken, size - 1 - part);
    } else {
        add_region(example, block, block, flow < INT32_MAX ? 3 * taken : taken, part);
        add_region(example, block, to, flow, size - 1 - part);
    }
}

static inline void add_tangle(struct example *example, int64_t calls, int64_t size)
{
    example->graph.block_count += size;
    for (uint32_t block = 1; block <= size + 1; block++)
        join(example, block, block <= size ? block + 1 : 0, calls);
    for (int64_t cycle = 0; cycle < size / 4; cycle++) {
        uint32_t a = 1 + below(size), b = 1 + below(size), c = 1 + below(size);
        int64_t flow = below(calls);
        join(example, a, b, flow);
        join(example, b, c, flow);
        join(example, c, a, flow);
    }
}

/* The measurements are exact. */
static inline struct example make_example(enum graph_style style, int64_t size, int64_t calls)
{
    struct example example = {.graph.block_count = 2};
    uint32_t last = 1;
    join(&example, 0, 1, calls);
    while (style == CHAIN && (int64_t)example.graph.block_count < size) {
        uint32_t next = example.graph.block_count++;
        int64_t taken = below(calls + 1);
        add_region(&example, last, next, taken, 1);
        join(&example, last, next, calls - taken);
        last = next;
    }
    while (style == INTERPRETER && (int64_t)example.graph.block_count < size)
        add_region(&example, 1, 1, below(calls), 1 + below(3));
    if (style == TANGLED)
        add_tangle(&example, calls, size);
    else
        add_region(&example, last, 0, calls, style == STRUCTURED ? size : 0);

    example.graph.edges = example.edges.items;
    example.graph.edge_count = example.edges.count;
    example.flow = HL_NEW(int64_t, example.edges.count);
    example.counts = HL_NEW(int64_t, example.graph.block_count);
    example.measured = HL_NEW(int64_t, example.graph.block_count);
    hl_flow_block_counts(&example.graph, example.truth.items, example.measured);
    return example;
}

/* Changes each measurement by up to `noise` of itself, and forgets a share of them. */
static inline void blur(struct example *example, double noise, double forgotten)
{
    for (size_t i = 0; i < example->graph.block_count; i++) {
        example->measured[i] +=
            (int64_t)((double)example->measured[i] * noise * (2 * drand48() - 1));
        if (drand48() < forgotten)
            example->measured[i] = HL_FLOW_UNKNOWN;
    }
}

static inline void infer(struct example *example)
{
    hl_flow_infer(&example->graph,
                  (struct hl_measurements){example->measured, 1, HL_COUNTS_ARE_NOISY, NULL},
                  example->flow, NULL);
    hl_flow_block_counts(&example->graph, example->flow, example->counts);
}

static inline void free_example(struct example *example)
{
    free(example->edges.items);
    free(example->truth.items);
    free(example->measured);
    free(example->flow);
    free(example->counts);
}

#endif
