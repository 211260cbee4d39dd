/* Flow inference: turns measured block counts into consistent edge counts.

   Sampled block counts are noisy, and some blocks have no count at all because their probes were
   optimised away.  The compiler needs a count for every edge, such that as much flow enters each
   block as leaves it.  We look for the flow that changes the measurements least, in four steps.

   1. Close the graph (flow_graph.c), so that every edge lies on a cycle through block 0, which
      stands for the function's callers.  A valid profile is then a circulation.
   2. Guess a flow from conservation and the static branch probabilities (flow_guess.c).  If the
      guess balances and agrees with every measurement, as it usually does for instrumented counts,
      step 3 is skipped.
   3. Solve a minimum-cost circulation (circulation.c).  Each block becomes an arc whose wanted flow
      is its measured count, and each edge an arc whose wanted flow is the guess.  Changing a
      measurement by one costs more than changing the guesses along any cycle by one, so the guesses
      decide only what the measurements leave open.  A guess that is over a block's bound is
      lowered to it, and raising that costs as much as raising a measurement.
   4. Connect isolated components.  A sampled loop whose preheader got no count balances on its own,
      although it is never entered.  We put a lower bound on the edges of a path from block 0 to the
      loop, and solve again.

   For example, take an if-then-else with these measurements:

              A 100
             /     \
          B 60     C 30
             \     /
              D 100

   The arms are 10 short.  Raising one of them costs 10 * 10, and lowering both A and D
   costs 20 * 20 for noisy counts, so an arm is raised.  If C had no measurement it would get 40,
   and no measurement would change.  If neither arm had one, they would divide the 100 by their
   static probabilities.

   In the result no count is negative, every edge with flow can be reached from block 0 along edges
   with flow, and flow is conserved except at the fake exits of step 1.

   The model follows He, Mestre, Pupyrev, Wang and Yu, "Profile Inference Revisited", POPL 2022,
   which describes LLVM's "profi". */
#include "analysis/flow.h"

#include "analysis/circulation.h"
#include "analysis/flow_graph.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* The relative costs of raising a measured count by one. */
    RAISE_COUNT = 10,
    RAISE_ZERO = 11,

    /* The cost of changing a guess by one.  Raising an edge costs up to RAISE_UNLIKELY_GUESS more,
       in proportion to how improbable the edge is. */
    CHANGE_GUESS = 1,
    RAISE_UNLIKELY_GUESS = 4,

    /* Connecting one component may divert the flow that connected another.  After this many
       attempts every edge that has flow must keep some, which ensures termination. */
    MAX_REROUTINGS = 3,
};

/* Those of lowering one. */
static const int lower_costs[] = {
    [HL_COUNTS_ARE_NOISY] = 20, [HL_COUNTS_GET_LOST] = 40, [HL_COUNTS_ARE_UPPER_BOUNDS] = 6};

struct inference {
    struct hl_closed_graph graph;
    int64_t *counts; /* as measured */
    const int64_t *bounds;
    int64_t *flow; /* per edge of `graph` */
    int64_t lower_cost;
    int64_t limit; /* on any count or guess, so that their sum cannot overflow */
    struct hl_arc *edge_arcs, *block_arcs; /* two parts of one allocation; NULL until needed */
};

static int64_t side_flow(const struct inference *inference, uint32_t block, enum hl_side side)
{
    int64_t sum = 0;
    HL_EACH_EDGE(edge, &inference->graph, block, side)
        sum += inference->flow[edge];
    return sum;
}

static bool reaches_bound(const struct inference *inference, uint32_t block)
{
    return inference->counts[block] == HL_FLOW_UNKNOWN && inference->bounds &&
           inference->bounds[block] >= 0 &&
           side_flow(inference, block, HL_IN) >= inference->bounds[block];
}

static bool guess_is_consistent(const struct inference *inference)
{
    for (size_t i = 0; i < inference->graph.reachable_count; i++) {
        uint32_t block = inference->graph.order[i];
        int64_t count = inference->counts[block], in = side_flow(inference, block, HL_IN);
        if (in != side_flow(inference, block, HL_OUT) ||
            (count != HL_FLOW_UNKNOWN && count != in) || (in && reaches_bound(inference, block)))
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
            .raise_cost = CHANGE_GUESS + (int)((1 - edge->probability) * RAISE_UNLIKELY_GUESS),
            .lower_cost = CHANGE_GUESS};
    }
    /* This bounds the cost of changing every guess along a cycle by one. */
    int64_t scale = (int64_t)graph->reachable_count * (2 * CHANGE_GUESS + RAISE_UNLIKELY_GUESS);
    for (size_t i = 0; i < graph->reachable_count; i++) {
        uint32_t block = graph->order[i];
        int64_t count = inference->counts[block];
        struct hl_arc *arc = &inference->block_arcs[i];
        *arc = (struct hl_arc){.source = 2 * block,
                               .target = 2 * block + 1,
                               .wanted = count,
                               .raise_cost = scale * (count ? RAISE_COUNT : RAISE_ZERO),
                               .lower_cost = scale * inference->lower_cost};
        if (reaches_bound(inference, block)) {
            arc->wanted = inference->bounds[block];
            arc->lower_cost = CHANGE_GUESS;
        } else if (count == HL_FLOW_UNKNOWN) {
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

/* How suitable an edge is for a path that connects a component, best first: the edge has flow
   already, its target was not measured as zero, or its target was measured as zero. */
enum edge_rank { HAS_FLOW, MAY_HAVE_RUN, MEASURED_ZERO, RANK_COUNT };

static enum edge_rank rank_of(const struct inference *inference, uint32_t edge)
{
    if (inference->flow[edge])
        return HAS_FLOW;
    return inference->counts[inference->graph.edges.items[edge].block[HL_IN]] ? MAY_HAVE_RUN
                                                                              : MEASURED_ZERO;
}

/* Builds a tree of paths from block 0, and returns for each block the edge that leads to it, or
   HL_NO_EDGE.  An edge of a worse rank is used only when the better ones reach no new block, and
   none is used whose rank is beyond `worst`.  The caller frees the result. */
static uint32_t *find_entry_paths(const struct inference *inference, enum edge_rank worst)
{
    const struct hl_closed_graph *graph = &inference->graph;
    uint32_t *tree_edge = HL_NEW(uint32_t, graph->block_count);
    uint32_t *queue = HL_NEW(uint32_t, graph->block_count);
    memset(tree_edge, 0xff, graph->block_count * sizeof *tree_edge);
    size_t queued = 1, tried[RANK_COUNT] = {0};
    while (tried[worst] < queued) {
        enum edge_rank level = HAS_FLOW;
        while (tried[level] == queued)
            level++;
        uint32_t block = queue[tried[level]++];
        HL_EACH_EDGE(edge, graph, block, HL_OUT) {
            uint32_t target = graph->edges.items[edge].block[HL_IN];
            if (target && tree_edge[target] == HL_NO_EDGE && rank_of(inference, edge) == level) {
                tree_edge[target] = edge;
                queue[queued++] = target;
            }
        }
    }
    free(queue);
    return tree_edge;
}

/* Asks for `unit` flow on an edge.  If the source has a positive measurement, the lower bound is
   only 1, so that a count smaller than `unit` need not be raised. */
static void require_flow(struct inference *inference, uint32_t edge, int64_t unit)
{
    if (!inference->edge_arcs)
        build_network(inference);
    struct hl_arc *arc = &inference->edge_arcs[edge];
    arc->min_flow =
        inference->counts[inference->graph.edges.items[edge].block[HL_OUT]] > 0 ? 1 : unit;
    arc->wanted = MAX(arc->wanted, unit);
}

/* Requires flow on a path from block 0 to every block with a positive measurement.  Returns false
   if all those paths have flow already. */
static bool require_entry_paths(struct inference *inference, int64_t unit)
{
    const struct hl_closed_graph *graph = &inference->graph;
    uint32_t *tree_edge = find_entry_paths(inference, MEASURED_ZERO);
    bool any = false;
    for (size_t i = 1; i < graph->reachable_count; i++) {
        uint32_t block = graph->order[i];
        if (inference->counts[block] <= 0)
            continue;
        for (uint32_t edge; (edge = tree_edge[block]) != HL_NO_EDGE;
             block = graph->edges.items[edge].block[HL_OUT]) {
            tree_edge[block] = HL_NO_EDGE;
            if (!inference->flow[edge]) {
                require_flow(inference, edge, unit);
                any = true;
            }
        }
    }
    free(tree_edge);
    return any;
}

static void connect_components(struct inference *inference, int64_t unit)
{
    for (int tries = 0; require_entry_paths(inference, unit); tries++) {
        for (size_t i = 0; tries >= MAX_REROUTINGS && i < inference->graph.edges.count; i++) {
            struct hl_arc *arc = &inference->edge_arcs[i];
            arc->min_flow = MAX(arc->min_flow, MIN(inference->flow[i], 1));
            arc->wanted = MAX(arc->wanted, arc->min_flow);
        }
        solve(inference);
    }
}

/* Copies the flow to the caller's edges.  Any component that is still isolated is a loop without a
   positive measurement, whose flow is only a guess, so it is left at zero. */
static void export_flow(const struct inference *inference, int64_t *flow)
{
    uint32_t *tree_edge = find_entry_paths(inference, HAS_FLOW);
    for (size_t i = 0; i < inference->graph.edges.count; i++) {
        const struct hl_closed_edge *edge = &inference->graph.edges.items[i];
        uint32_t source = edge->block[HL_OUT];
        if (edge->original != HL_NO_EDGE && (source == 0 || tree_edge[source] != HL_NO_EDGE))
            flow[edge->original] = inference->flow[i];
    }
    free(tree_edge);
}

void hl_flow_infer(const struct hl_flow_graph *graph, struct hl_measurements measured,
                   int64_t *flow, bool *determined)
{
    if (!graph->edge_count)
        return;
    struct inference inference = {.graph = hl_close_graph(graph),
                                  .bounds = measured.bounds,
                                  .lower_cost = lower_costs[measured.errors]};
    size_t edge_count = inference.graph.edges.count;
    inference.limit =
        MIN(HL_FLOW_MAX_COUNT, (INT64_C(1) << 60) / (int64_t)(3 * edge_count + graph->block_count));
    inference.flow = HL_NEW(int64_t, edge_count);
    inference.counts = HL_NEW(int64_t, graph->block_count);
    for (size_t i = 0; i < graph->block_count; i++)
        inference.counts[i] = MAX(HL_FLOW_UNKNOWN, MIN(measured.counts[i], inference.limit));

    for (size_t i = 0; determined && i < graph->edge_count; i++)
        determined[i] = true; /* those that cannot be reached have no flow */
    hl_guess_flow(&inference.graph, inference.counts, inference.limit, inference.flow, determined);
    if (!guess_is_consistent(&inference)) {
        build_network(&inference);
        solve(&inference);
    }
    connect_components(&inference, MAX(1, MIN(measured.unit, inference.limit)));

    memset(flow, 0, graph->edge_count * sizeof *flow);
    export_flow(&inference, flow);
    free(inference.edge_arcs);
    free(inference.counts);
    free(inference.flow);
    hl_closed_graph_free(&inference.graph);
}

bool *hl_flow_shared_returns(const struct hl_flow_graph *graph)
{
    bool *shared = HL_NEW(bool, graph->block_count);
    uint32_t *predecessors = HL_NEW(uint32_t, graph->block_count);
    for (size_t i = 0; i < graph->edge_count; i++)
        predecessors[graph->edges[i].target]++;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].target == 0 && predecessors[graph->edges[i].source] > 1)
            shared[graph->edges[i].source] = true;
    free(predecessors);
    return shared;
}

bool hl_flow_reenters(const struct hl_flow_graph *graph)
{
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].source != 0 && graph->edges[i].target == 1)
            return true;
    return false;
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
