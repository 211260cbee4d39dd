/* The first guess at the flow.  Conservation settles an edge when it is the last open one on one
   side of a block whose count is known, and a count when one side has no open edge left.  When
   nothing more follows, the earliest block with open ways out shares its count by the odds.  Exact
   measurements are nearly always solved here, in linear time. */
#include "analysis/flow_graph.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* A loop whose count was not measured is followed for at most this many iterations. */
enum { MAX_SWEEPS = 64 };

struct block {
    int64_t count;
    int64_t settled[2]; /* per side: the flow on the edges that have one */
    uint32_t open[2];   /* per side: the edges that have none */
};

struct guess {
    const struct hl_closed_graph *graph;
    int64_t limit, *flow;
    struct block *blocks;
    uint32_t *changed; /* blocks to look at again */
    size_t changed_count;
    double *frequency; /* per block and call, by the odds alone; NULL until needed */
};

static int64_t unassigned(const struct block *block, enum hl_side side)
{
    return MAX(block->count - block->settled[side], 0);
}

static void settle(struct guess *guess, uint32_t edge, int64_t flow)
{
    guess->flow[edge] = flow;
    for (enum hl_side side = HL_IN; side <= HL_OUT; side++) {
        uint32_t number = guess->graph->edges.items[edge].block[side];
        guess->blocks[number].settled[side] += flow;
        guess->blocks[number].open[side]--;
        guess->changed[guess->changed_count++] = number;
    }
}

static void conserve(struct guess *guess, uint32_t number)
{
    struct block *block = &guess->blocks[number];
    for (enum hl_side side = HL_IN; side <= HL_OUT; side++)
        if (block->count == HL_FLOW_UNKNOWN && !block->open[side])
            block->count = MIN(block->settled[side], guess->limit);
    for (enum hl_side side = HL_IN; side <= HL_OUT && block->count != HL_FLOW_UNKNOWN; side++)
        if (block->open[side] == 1 || (block->open[side] && !unassigned(block, side)))
            HL_EACH_EDGE(edge, guess->graph, number, side)
                if (guess->flow[edge] == HL_FLOW_UNKNOWN)
                    settle(guess, edge, unassigned(block, side));
}

static void propagate(struct guess *guess)
{
    while (guess->changed_count)
        conserve(guess, guess->changed[--guess->changed_count]);
}

static double edge_frequency(const struct guess *guess, uint32_t number)
{
    const struct hl_closed_edge *edge = &guess->graph->edges.items[number];
    return guess->frequency[edge->block[HL_OUT]] * edge->odds;
}

static void find_frequencies(struct guess *guess)
{
    const struct hl_closed_graph *graph = guess->graph;
    guess->frequency = HL_NEW(double, graph->block_count);
    guess->frequency[0] = 1;
    bool moving = true;
    for (int sweep = 0; moving && sweep < MAX_SWEEPS; sweep++) {
        moving = false;
        for (size_t i = 1; i < graph->reachable_count; i++) {
            double sum = 1e-30; /* deep nests must not underflow */
            HL_EACH_EDGE(edge, graph, graph->order[i], HL_IN)
                sum += edge_frequency(guess, edge);
            moving |= sum > 1.001 * guess->frequency[graph->order[i]];
            guess->frequency[graph->order[i]] = sum;
        }
    }
}

/* The count of an unmeasured block from the edges that are settled: for a loop's header, from its
   entries; for block 0, from the first block that has a count. */
static int64_t extrapolate(struct guess *guess, uint32_t number)
{
    if (!guess->frequency)
        find_frequencies(guess);
    double flow = 0, frequency = 0;
    for (size_t i = 1; number == 0 && i < guess->graph->reachable_count && !frequency; i++) {
        if (guess->blocks[guess->graph->order[i]].count != HL_FLOW_UNKNOWN) {
            flow = (double)guess->blocks[guess->graph->order[i]].count;
            frequency = guess->frequency[guess->graph->order[i]];
        }
    }
    HL_EACH_EDGE(edge, guess->graph, number, HL_IN) {
        if (number && guess->flow[edge] != HL_FLOW_UNKNOWN) {
            flow += (double)guess->flow[edge];
            frequency += edge_frequency(guess, edge);
        }
    }
    double count = flow && frequency ? flow * guess->frequency[number] / frequency : 0;
    const int64_t *settled = guess->blocks[number].settled;
    count = fmax(count, (double)MAX(settled[HL_IN], settled[HL_OUT]));
    return llround(fmin(count, (double)guess->limit));
}

/* An edge gets no more than its target has room for.  What follows from each is settled before the
   next, and each takes its share of what is left, so rounding loses nothing. */
static void share_by_odds(struct guess *guess, uint32_t number)
{
    const struct hl_closed_edge *edges = guess->graph->edges.items;
    double odds = 0;
    HL_EACH_EDGE(edge, guess->graph, number, HL_OUT)
        if (guess->flow[edge] == HL_FLOW_UNKNOWN)
            odds += edges[edge].odds;
    HL_EACH_EDGE(edge, guess->graph, number, HL_OUT) {
        if (guess->flow[edge] != HL_FLOW_UNKNOWN)
            continue;
        const struct block *target = &guess->blocks[edges[edge].block[HL_IN]];
        double share = odds > edges[edge].odds ? edges[edge].odds / odds : 1;
        int64_t flow = llround((double)unassigned(&guess->blocks[number], HL_OUT) * share);
        if (target->count != HL_FLOW_UNKNOWN)
            flow = MIN(flow, unassigned(target, HL_IN));
        settle(guess, edge, flow);
        propagate(guess);
        odds -= edges[edge].odds;
    }
}

void hl_guess_flow(const struct hl_closed_graph *graph, const int64_t *counts, int64_t limit,
                   int64_t *flow)
{
    struct guess guess = {.graph = graph,
                          .limit = limit,
                          .flow = flow,
                          .blocks = HL_NEW(struct block, graph->block_count),
                          .changed = HL_NEW(uint32_t, graph->block_count + 2 * graph->edges.count)};
    for (size_t i = 0; i < graph->edges.count; i++) {
        flow[i] = HL_FLOW_UNKNOWN;
        for (enum hl_side side = HL_IN; side <= HL_OUT; side++)
            guess.blocks[graph->edges.items[i].block[side]].open[side]++;
    }
    for (size_t i = graph->reachable_count; i--;) {
        guess.blocks[graph->order[i]].count = counts[graph->order[i]];
        guess.changed[guess.changed_count++] = graph->order[i];
    }
    propagate(&guess);
    for (size_t i = 0; i < graph->reachable_count; i++) {
        uint32_t number = graph->order[i];
        if (guess.blocks[number].count == HL_FLOW_UNKNOWN) {
            guess.blocks[number].count = extrapolate(&guess, number);
            conserve(&guess, number);
            propagate(&guess);
        }
        share_by_odds(&guess, number);
    }
    free(guess.blocks);
    free(guess.changed);
    free(guess.frequency);
}
