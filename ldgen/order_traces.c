/* Makes a graph of traces.  What a run has called by some moment should share pages, so each trace
   gives a chain of utility nodes: its first eighth, its first quarter, and so on to the whole. */
#include "order.h"

#include <stdlib.h>

enum { STEPS = 8 };

/* What is known of a unit that ran. */
struct usage {
    double weight; /* of the traces that it is in */
    double time;   /* when they first call it, from 0 to 1: the sum by weight */
    uint32_t unit, degree;
    uint32_t arrival; /* breaks ties */
};

typedef HL_ARRAY(struct usage) usage_list;

static int most_used_first(const void *left, const void *right)
{
    const struct usage *a = left, *b = right;
    if (a->weight != b->weight)
        return HL_COMPARE(b->weight, a->weight);
    return a->time != b->time ? HL_COMPARE(a->time, b->time) : HL_COMPARE(a->arrival, b->arrival);
}

/* `slots` is scratch space, by unit. */
static usage_list gather_usage(const struct hl_traces *traces, uint32_t *slots)
{
    usage_list usages = {0};
    HL_EACH(trace, *traces)
        for (size_t i = 0; i < trace->functions.count; i++) {
            uint32_t unit = trace->functions.items[i];
            if (!slots[unit]) {
                slots[unit] = usages.count + 1;
                *HL_PUSH(usages) = (struct usage){.unit = unit, .arrival = slots[unit]};
            }
            struct usage *usage = &usages.items[slots[unit] - 1];
            usage->weight += (double)trace->weight;
            usage->time += (double)trace->weight * (double)i / (double)trace->functions.count;
            usage->degree++;
        }
    HL_SORT(usages, most_used_first);
    return usages;
}

static uint32_t padded_size(const struct unit *unit)
{
    return ((unit->size ? unit->size : 1) + unit->alignment - 1) & -unit->alignment;
}

static struct graph make_graph(const struct program *program, const struct hl_traces *traces)
{
    uint32_t *next_edge = HL_NEW(uint32_t, program->units.count);
    usage_list usages = gather_usage(traces, next_edge);
    struct graph graph = {.items = HL_NEW(struct item, usages.count),
                          .weights = HL_NEW(float, traces->count *STEPS),
                          .chain_length = STEPS};
    size_t edge_count = 0;
    HL_EACH(usage, usages) {
        graph.items[graph.item_count++] = (struct item){
            usage->unit, padded_size(&program->units.items[usage->unit]), usage->degree};
        next_edge[usage->unit] = edge_count;
        edge_count += usage->degree;
    }
    free(usages.items);

    graph.edges = HL_NEW(uint32_t, edge_count);
    HL_EACH(trace, *traces) {
        for (size_t i = 0; i < trace->functions.count; i++)
            graph.edges[next_edge[trace->functions.items[i]]++] =
                graph.utility_count + i * STEPS / trace->functions.count;
        /* The whole run counts for half as much as all of its moments together. */
        for (size_t step = 1; step <= STEPS; step++)
            graph.weights[graph.utility_count++] =
                (float)trace->weight * (step < STEPS ? 1 : 1 + STEPS / 2);
    }
    free(next_edge);
    return graph;
}

void order_by_traces(const struct program *program, const struct hl_traces *traces,
                     const struct partition_settings *settings, unit_list *order)
{
    struct graph graph = make_graph(program, traces);
    size_t first = order->count;
    for (size_t i = 0; i < graph.item_count; i++)
        HL_PUSH(*order);
    partition(&graph, settings, order->items + first);
}
