/* Flow inference as a min-cost circulation.  Each block becomes an arc that wants its measured
   count, and each edge an arc that wants a first guess.  Changing a measurement costs more than any
   change of guesses, so the guesses only decide what the measurements leave open. */
#include "analysis/flow.h"

#include "analysis/circulation.h"
#include "analysis/flow_graph.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Relative costs of a unit of change.  Samples are more often lost than invented. */
enum { RAISE_COUNT = 10, RAISE_ZERO = 11, LOWER_COUNT = 20 };
enum { CHANGE_GUESS = 1, RAISE_UNLIKELY_GUESS = 4 };

/* Joining an island may strand other flow.  After this many tries, joining only adds flow. */
enum { MAX_REROUTINGS = 3 };

struct inference {
    struct hl_closed_graph graph;
    int64_t *counts; /* as measured */
    int64_t *flow;   /* per closed edge */
    int64_t limit;   /* on any count or guess, so that the sum of them all is safe */
    struct hl_arc *edge_arcs, *block_arcs; /* one array */
};

static int64_t side_flow(const struct inference *inference, uint32_t block, enum hl_side side)
{
    int64_t sum = 0;
    HL_EACH_EDGE(edge, &inference->graph, block, side)
        sum += inference->flow[edge];
    return sum;
}

static bool fits_exactly(const struct inference *inference)
{
    for (size_t i = 0; i < inference->graph.reachable_count; i++) {
        uint32_t block = inference->graph.order[i];
        int64_t count = inference->counts[block], in = side_flow(inference, block, HL_IN);
        if (in != side_flow(inference, block, HL_OUT) || (count != HL_FLOW_UNKNOWN && count != in))
            return false;
    }
    return true;
}

/* Block b is the arc from node 2b to node 2b + 1. */
static void build_network(struct inference *inference)
{
    const struct hl_closed_graph *graph = &inference->graph;
    inference->edge_arcs = HL_NEW(struct hl_arc, graph->edges.count + graph->reachable_count);
    inference->block_arcs = inference->edge_arcs + graph->edges.count;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const struct hl_closed_edge *edge = &graph->edges.items[i];
        inference->edge_arcs[i] = (struct hl_arc){
            .source = 2 * edge->block[HL_OUT] + 1,
            .target = 2 * edge->block[HL_IN],
            .wanted = inference->flow[i],
            .raise_cost = CHANGE_GUESS + (int)((1 - edge->odds) * RAISE_UNLIKELY_GUESS),
            .lower_cost = CHANGE_GUESS};
    }
    int64_t scale = (int64_t)graph->reachable_count * (2 * CHANGE_GUESS + RAISE_UNLIKELY_GUESS);
    for (size_t i = 0; i < graph->reachable_count; i++) {
        uint32_t block = graph->order[i];
        int64_t count = inference->counts[block];
        struct hl_arc *arc = &inference->block_arcs[i];
        *arc = (struct hl_arc){.source = 2 * block,
                               .target = 2 * block + 1,
                               .wanted = count,
                               .raise_cost = scale * (count ? RAISE_COUNT : RAISE_ZERO),
                               .lower_cost = scale * LOWER_COUNT};
        if (count == HL_FLOW_UNKNOWN) {
            arc->wanted = side_flow(inference, block, HL_IN);
            arc->raise_cost = arc->lower_cost = CHANGE_GUESS;
        }
    }
}

static void solve(struct inference *inference)
{
    const struct hl_closed_graph *graph = &inference->graph;
    hl_circulate(inference->edge_arcs, graph->edges.count + graph->reachable_count,
                 2 * graph->block_count);
    for (size_t i = 0; i < graph->edges.count; i++)
        inference->flow[i] = inference->edge_arcs[i].flow;
}

/* How willing one should be to send flow along an edge. */
enum reluctance { HAS_FLOW, MAY_HAVE_RUN, SEEN_IDLE, RELUCTANCE_COUNT };

static enum reluctance reluctance_of(const struct inference *inference, uint32_t edge)
{
    if (inference->flow[edge])
        return HAS_FLOW;
    return inference->counts[inference->graph.edges.items[edge].block[HL_IN]] ? MAY_HAVE_RUN
                                                                              : SEEN_IDLE;
}

/* For each block but 0, the last edge of a path from block 0, or HL_NO_EDGE.  A less willing edge
   is taken only when the more willing ones lead nowhere new, and none beyond `worst`. */
static uint32_t *find_ways_in(const struct inference *inference, enum reluctance worst)
{
    const struct hl_closed_graph *graph = &inference->graph;
    uint32_t *way_in = HL_NEW(uint32_t, graph->block_count);
    uint32_t *queue = HL_NEW(uint32_t, graph->block_count);
    memset(way_in, 0xff, graph->block_count * sizeof *way_in);
    size_t queued = 1, tried[RELUCTANCE_COUNT] = {0};
    while (tried[worst] < queued) {
        enum reluctance level = HAS_FLOW;
        while (tried[level] == queued)
            level++;
        uint32_t block = queue[tried[level]++];
        HL_EACH_EDGE(edge, graph, block, HL_OUT) {
            uint32_t target = graph->edges.items[edge].block[HL_IN];
            if (target && way_in[target] == HL_NO_EDGE && reluctance_of(inference, edge) == level) {
                way_in[target] = edge;
                queue[queued++] = target;
            }
        }
    }
    free(queue);
    return way_in;
}

/* Where the source has flow already, any share of it will do, so its measurement can stand. */
static void require_flow(struct inference *inference, uint32_t edge, int64_t unit)
{
    if (!inference->edge_arcs)
        build_network(inference);
    struct hl_arc *arc = &inference->edge_arcs[edge];
    arc->least = inference->counts[inference->graph.edges.items[edge].block[HL_OUT]] > 0 ? 1 : unit;
    arc->wanted = MAX(arc->wanted, unit);
}

/* Makes flow reach every block that was seen to run.  False if it does already. */
static bool require_ways_in(struct inference *inference, int64_t unit)
{
    const struct hl_closed_graph *graph = &inference->graph;
    uint32_t *way_in = find_ways_in(inference, SEEN_IDLE);
    bool any = false;
    for (size_t i = 1; i < graph->reachable_count; i++) {
        uint32_t block = graph->order[i];
        if (inference->counts[block] <= 0)
            continue;
        for (uint32_t edge; (edge = way_in[block]) != HL_NO_EDGE;
             block = graph->edges.items[edge].block[HL_OUT]) {
            way_in[block] = HL_NO_EDGE;
            if (!inference->flow[edge]) {
                require_flow(inference, edge, unit);
                any = true;
            }
        }
    }
    free(way_in);
    return any;
}

static void join_islands(struct inference *inference, int64_t unit)
{
    for (int tries = 0; require_ways_in(inference, unit); tries++) {
        for (size_t i = 0; tries >= MAX_REROUTINGS && i < inference->graph.edges.count; i++) {
            struct hl_arc *arc = &inference->edge_arcs[i];
            arc->least = MAX(arc->least, MIN(inference->flow[i], 1));
            arc->wanted = MAX(arc->wanted, arc->least);
        }
        solve(inference);
    }
}

/* Islands that remain are loops of mere guesses, and are left out. */
static void export_flow(const struct inference *inference, int64_t *flow)
{
    uint32_t *way_in = find_ways_in(inference, HAS_FLOW);
    for (size_t i = 0; i < inference->graph.edges.count; i++) {
        const struct hl_closed_edge *edge = &inference->graph.edges.items[i];
        uint32_t source = edge->block[HL_OUT];
        if (edge->original != HL_NO_EDGE && (source == 0 || way_in[source] != HL_NO_EDGE))
            flow[edge->original] = inference->flow[i];
    }
    free(way_in);
}

void hl_flow_infer(const struct hl_flow_graph *graph, const int64_t *measured, int64_t unit,
                   int64_t *flow)
{
    if (!graph->edge_count)
        return;
    struct inference inference = {.graph = hl_close_graph(graph)};
    size_t edge_count = inference.graph.edges.count;
    inference.limit =
        MIN(HL_FLOW_MAX_COUNT, (INT64_C(1) << 60) / (int64_t)(3 * edge_count + graph->block_count));
    inference.flow = HL_NEW(int64_t, edge_count);
    inference.counts = HL_NEW(int64_t, graph->block_count);
    for (size_t i = 0; i < graph->block_count; i++)
        inference.counts[i] = MAX(HL_FLOW_UNKNOWN, MIN(measured[i], inference.limit));

    hl_guess_flow(&inference.graph, inference.counts, inference.limit, inference.flow);
    if (!fits_exactly(&inference)) {
        build_network(&inference);
        solve(&inference);
    }
    join_islands(&inference, MAX(1, MIN(unit, inference.limit)));

    memset(flow, 0, graph->edge_count * sizeof *flow);
    export_flow(&inference, flow);
    free(inference.edge_arcs);
    free(inference.counts);
    free(inference.flow);
    hl_closed_graph_free(&inference.graph);
}

void hl_flow_smooth(const struct hl_flow_graph *graph, int64_t calls, int64_t *flow)
{
    int64_t *measured = HL_NEW(int64_t, graph->block_count);
    int64_t *imagined = HL_NEW(int64_t, graph->edge_count);
    for (size_t i = 0; i < graph->block_count; i++)
        measured[i] = i == 0 ? calls : HL_FLOW_UNKNOWN;
    hl_flow_infer(graph, measured, 1, imagined);
    for (size_t i = 0; i < graph->edge_count; i++)
        flow[i] += imagined[i];
    free(measured);
    free(imagined);
}

bool *hl_flow_shared_returns(const struct hl_flow_graph *graph)
{
    bool *shared = HL_NEW(bool, graph->block_count);
    uint32_t *ways_in = HL_NEW(uint32_t, graph->block_count);
    for (size_t i = 0; i < graph->edge_count; i++)
        ways_in[graph->edges[i].target]++;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].target == 0 && ways_in[graph->edges[i].source] > 1)
            shared[graph->edges[i].source] = true;
    free(ways_in);
    return shared;
}

void hl_flow_block_counts(const struct hl_flow_graph *graph, const int64_t *flow, int64_t *counts)
{
    memset(counts, 0, graph->block_count * sizeof *counts);
    for (size_t i = 0; i < graph->edge_count; i++) {
        if (graph->edges[i].target != 0)
            counts[graph->edges[i].target] += flow[i];
        if (graph->edges[i].source == 0)
            counts[0] += flow[i];
    }
}
