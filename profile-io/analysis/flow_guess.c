/* The first guess at a function's edge counts.

   Two rules follow from the conservation of flow, and are applied until neither adds anything.

   - If all the edges on one side of a block are known, the block's count is their sum.
   - If a block's count is known and one edge on a side is not, that edge gets the remainder.  If
     there is no remainder, all the unknown edges on that side get zero.

   We then visit the blocks in reverse postorder.  A block whose count is still unknown gets an
   estimate from the static block frequencies.  A block with unknown successor edges divides its
   remaining count among them by their probabilities.  The two rules run again after every such
   choice.  Each edge is assigned once, so the time is linear.

   For example, let A branch to B and C with probabilities 3/4 and 1/4, and let both lead to D.  If
   A was measured as 100 and B as 10, the rules give 10 to A->B, hence 90 to A->C and to C, and the
   probabilities play no part.  If only D was measured, as 100, the rules carry that through block 0
   to A, and the probabilities give B 75 and C 25.

   Measurements that contradict each other give a guess that does not balance, and flow.c repairs
   it.  Static frequencies are those of Wu and Larus, "Static Branch Frequency and Program Profile
   Analysis", MICRO 27, 1994, but are computed here by plain iteration. */
#include "analysis/flow_graph.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Static frequencies are iterated until none grows by more than `converged_growth`, or MAX_SWEEPS
   times.  A sweep adds one iteration to each loop, so this also limits an unmeasured loop's guessed
   trip count. */
enum { MAX_SWEEPS = 64 };
static const double converged_growth = 1.001;

/* Added to every frequency, so that deeply nested blocks do not underflow to zero. */
static const double min_frequency = 1e-30;

/* The static frequency that blocks need in all, for their counts to tell that of the entry. */
static const double telling_frequency = 0.25;

struct block {
    int64_t count;
    int64_t assigned[2];       /* per side: the total flow on the known edges */
    uint32_t unknown_edges[2]; /* per side */
};

struct guess {
    const struct hl_closed_graph *graph;
    int64_t limit, *flow;
    struct block *blocks;
    uint32_t *changed; /* a worklist of blocks to apply the rules to */
    size_t changed_count;
    double *frequency; /* per block: its static executions per call; NULL until needed */
};

static int64_t unassigned(const struct block *block, enum hl_side side)
{
    return MAX(block->count - block->assigned[side], 0);
}

static void assign_edge(struct guess *guess, uint32_t edge, int64_t flow)
{
    assert(guess->flow[edge] == HL_FLOW_UNKNOWN && flow >= 0);
    guess->flow[edge] = flow;
    for (enum hl_side side = HL_IN; side <= HL_OUT; side++) {
        uint32_t number = guess->graph->edges.items[edge].block[side];
        guess->blocks[number].assigned[side] += flow;
        guess->blocks[number].unknown_edges[side]--;
        guess->changed[guess->changed_count++] = number;
    }
}

/* Applies the two rules of conservation to one block. */
static void conserve(struct guess *guess, uint32_t number)
{
    struct block *block = &guess->blocks[number];
    for (enum hl_side side = HL_IN; side <= HL_OUT; side++)
        if (block->count == HL_FLOW_UNKNOWN && !block->unknown_edges[side])
            block->count = MIN(block->assigned[side], guess->limit);
    for (enum hl_side side = HL_IN; side <= HL_OUT && block->count != HL_FLOW_UNKNOWN; side++)
        if (block->unknown_edges[side] == 1 ||
            (block->unknown_edges[side] && !unassigned(block, side)))
            HL_EACH_EDGE(edge, guess->graph, number, side)
                if (guess->flow[edge] == HL_FLOW_UNKNOWN)
                    assign_edge(guess, edge, unassigned(block, side));
}

static void propagate(struct guess *guess)
{
    while (guess->changed_count)
        conserve(guess, guess->changed[--guess->changed_count]);
}

static double edge_frequency(const struct guess *guess, uint32_t number)
{
    const struct hl_closed_edge *edge = &guess->graph->edges.items[number];
    return guess->frequency[edge->block[HL_OUT]] * edge->probability;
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
            double sum = min_frequency;
            HL_EACH_EDGE(edge, graph, graph->order[i], HL_IN)
                sum += edge_frequency(guess, edge);
            moving |= sum > converged_growth * guess->frequency[graph->order[i]];
            guess->frequency[graph->order[i]] = sum;
        }
    }
}

/* Estimates the count of an unmeasured block, by scaling a known count with the ratio of static
   frequencies.  The known count is that of the block's known incoming edges, such as the entries of
   a loop.  For block 0 it is that of the first blocks in reverse postorder that have one.  Those
   must be expected to run often enough, or one count in an error path would stand for a million
   calls. */
static int64_t extrapolate(struct guess *guess, uint32_t number)
{
    if (!guess->frequency)
        find_frequencies(guess);
    double flow = 0, frequency = 0;
    for (size_t i = 1;
         number == 0 && i < guess->graph->reachable_count && frequency < telling_frequency; i++) {
        if (guess->blocks[guess->graph->order[i]].count != HL_FLOW_UNKNOWN) {
            flow += (double)guess->blocks[guess->graph->order[i]].count;
            frequency += guess->frequency[guess->graph->order[i]];
        }
    }
    if (number == 0)
        frequency = fmax(frequency, telling_frequency);
    HL_EACH_EDGE(edge, guess->graph, number, HL_IN) {
        if (number && guess->flow[edge] != HL_FLOW_UNKNOWN) {
            flow += (double)guess->flow[edge];
            frequency += edge_frequency(guess, edge);
        }
    }
    double count = flow && frequency ? flow * guess->frequency[number] / frequency : 0;
    const int64_t *assigned = guess->blocks[number].assigned;
    count = fmax(count, (double)MAX(assigned[HL_IN], assigned[HL_OUT]));
    return llround(fmin(count, (double)guess->limit));
}

/* Divides a block's remaining count among its unknown successor edges.  No edge gets more than its
   target has room for.  Each edge takes its share of what is left after the previous one has been
   propagated, so rounding loses nothing. */
static void split_by_probability(struct guess *guess, uint32_t number)
{
    const struct hl_closed_edge *edges = guess->graph->edges.items;
    double probability = 0;
    HL_EACH_EDGE(edge, guess->graph, number, HL_OUT)
        if (guess->flow[edge] == HL_FLOW_UNKNOWN)
            probability += edges[edge].probability;
    HL_EACH_EDGE(edge, guess->graph, number, HL_OUT) {
        if (guess->flow[edge] != HL_FLOW_UNKNOWN)
            continue;
        const struct block *target = &guess->blocks[edges[edge].block[HL_IN]];
        double share =
            probability > edges[edge].probability ? edges[edge].probability / probability : 1;
        int64_t flow = llround((double)unassigned(&guess->blocks[number], HL_OUT) * share);
        if (target->count != HL_FLOW_UNKNOWN)
            flow = MIN(flow, unassigned(target, HL_IN));
        assign_edge(guess, edge, flow);
        propagate(guess);
        probability -= edges[edge].probability;
    }
}

void hl_guess_flow(const struct hl_closed_graph *graph, const int64_t *counts, int64_t limit,
                   int64_t *flow, bool *determined)
{
    struct guess guess = {.graph = graph,
                          .limit = limit,
                          .flow = flow,
                          .blocks = HL_NEW(struct block, graph->block_count),
                          .changed = HL_NEW(uint32_t, graph->block_count + 2 * graph->edges.count)};
    for (size_t i = 0; i < graph->edges.count; i++) {
        flow[i] = HL_FLOW_UNKNOWN;
        for (enum hl_side side = HL_IN; side <= HL_OUT; side++)
            guess.blocks[graph->edges.items[i].block[side]].unknown_edges[side]++;
    }
    for (size_t i = graph->reachable_count; i--;) {
        guess.blocks[graph->order[i]].count = counts[graph->order[i]];
        guess.changed[guess.changed_count++] = graph->order[i];
    }
    propagate(&guess);
    for (size_t i = 0; determined && i < graph->edges.count; i++)
        if (graph->edges.items[i].original != HL_NO_EDGE)
            determined[graph->edges.items[i].original] = flow[i] != HL_FLOW_UNKNOWN;
    for (size_t i = 0; i < graph->reachable_count; i++) {
        uint32_t number = graph->order[i];
        if (guess.blocks[number].count == HL_FLOW_UNKNOWN) {
            guess.blocks[number].count = extrapolate(&guess, number);
            conserve(&guess, number);
            propagate(&guess);
        }
        split_by_probability(&guess, number);
    }
    free(guess.blocks);
    free(guess.changed);
    free(guess.frequency);
}
