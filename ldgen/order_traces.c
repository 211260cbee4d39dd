/* Makes a graph of traces.  What a run has called by some moment should share pages, so each trace
   gives a chain of utility nodes: its first sixteenth, its first eighth, and so on to the whole.

   What spoils a page for a run that was never seen is a feature that the run was not expected to
   use, and a small feature is as likely as a large one.  So a feature's bytes count for less the
   more of them there are.  A feature shows as functions that the same traces call at about the same
   time. */
#include "order.h"

#include "groups.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 16 };

/* How many calls apart the functions of one feature may be. */
enum { FEATURE_REACH = 24 };

/* What units are sorted by. */
struct rank {
    double weight;                 /* of the traces that it is in */
    double time;                   /* when they first call it, from 0 to 1: the sum by weight */
    uint32_t first_trace, arrival; /* to break ties */
};

/* What is known of a unit that ran. */
struct usage {
    struct rank rank;
    uint32_t signature; /* a hash of which traces it is in */
    struct item item;
};

typedef HL_ARRAY(struct usage) usage_list;

static uint32_t padded_size(const struct unit *unit)
{
    return ((unit->size ? unit->size : 1) + unit->alignment - 1) & -unit->alignment;
}

/* A trace jumps about in memory, so a loop over a million units would mostly wait for it. */
static void prefetch_unit(const struct program *program, const struct hl_trace *trace, size_t place,
                          const uint32_t *slots)
{
    const size_t ahead = 16;
    if (place + ahead < trace->functions.count) {
        __builtin_prefetch(&slots[trace->functions.items[place + ahead]]);
        __builtin_prefetch(&program->units.items[trace->functions.items[place + ahead]]);
    }
}

/* `slots` gets, by unit, its place in the result plus one. */
static usage_list gather_usage(const struct program *program, const struct hl_traces *traces,
                               uint32_t *slots)
{
    usage_list usages = {0};
    HL_EACH(trace, *traces)
        for (size_t i = 0; i < trace->functions.count; i++) {
            prefetch_unit(program, trace, i, slots);
            uint32_t unit = trace->functions.items[i];
            if (!slots[unit]) {
                slots[unit] = usages.count + 1;
                *HL_PUSH(usages) = (struct usage){
                    .rank = {.first_trace = trace - traces->items, .arrival = slots[unit] - 1},
                    .item = {unit, padded_size(&program->units.items[unit])}};
            }
            struct usage *usage = &usages.items[slots[unit] - 1];
            usage->rank.weight += (double)trace->weight;
            usage->rank.time += (double)trace->weight * (double)i / (double)trace->functions.count;
            usage->signature = (usage->signature + (trace - traces->items) + 1) * 0x9e3779b1U;
            usage->item.degree++;
        }
    return usages;
}

struct call {
    uint32_t signature, size;
};

static uint64_t feature_size(const struct call *calls, size_t count, size_t middle)
{
    size_t first = middle > FEATURE_REACH ? middle - FEATURE_REACH : 0;
    size_t end = middle + FEATURE_REACH < count ? middle + FEATURE_REACH + 1 : count;
    uint64_t size = 0;
    for (size_t i = first; i < end; i++)
        size += calls[i].size & -(uint32_t)(calls[i].signature == calls[middle].signature);
    return size;
}

/* Gives a mass to the units of this trace that have none yet. */
static void weigh_features(const struct hl_trace *trace, usage_list usages, const uint32_t *slots)
{
    size_t count = trace->functions.count;
    struct call *calls = HL_NEW(struct call, count);
    for (size_t i = 0; i < count; i++) {
        const struct usage *usage = &usages.items[slots[trace->functions.items[i]] - 1];
        calls[i] = (struct call){usage->signature, usage->item.size};
    }
    for (size_t i = 0; i < count; i++) {
        struct item *item = &usages.items[slots[trace->functions.items[i]] - 1].item;
        if (item->mass == 0)
            item->mass = (float)item->size / cbrtf((float)feature_size(calls, count, i));
    }
    free(calls);
}

static int most_used_first(const void *left, const void *right)
{
    const struct rank *a = left, *b = right;
    if (a->weight != b->weight)
        return HL_COMPARE(b->weight, a->weight);
    if (a->first_trace != b->first_trace)
        return HL_COMPARE(a->first_trace, b->first_trace);
    return a->time != b->time ? HL_COMPARE(a->time, b->time) : HL_COMPARE(a->arrival, b->arrival);
}

/* `slots` is scratch space, by unit, and zero for those of these traces. */
static void add_items(struct graph *graph, const struct program *program,
                      const struct hl_traces *traces, uint32_t *slots)
{
    usage_list usages = gather_usage(program, traces, slots);
    HL_EACH(trace, *traces)
        weigh_features(trace, usages, slots);
    struct rank *ranks = HL_NEW(struct rank, usages.count);
    for (size_t i = 0; i < usages.count; i++)
        ranks[i] = usages.items[i].rank;
    hl_sort(ranks, usages.count, sizeof *ranks, most_used_first);
    graph->items = HL_NEW(struct item, usages.count);
    for (size_t i = 0; i < usages.count; i++)
        graph->items[graph->item_count++] = usages.items[ranks[i].arrival].item;
    free(ranks);
    free(usages.items);
}

/* `next_edge` is scratch space, by unit. */
static void add_utilities(struct graph *graph, const struct hl_traces *traces, uint32_t *next_edge)
{
    size_t edge_count = 0;
    for (size_t i = 0; i < graph->item_count; edge_count += graph->items[i++].degree)
        next_edge[graph->items[i].id] = edge_count;
    graph->edges = HL_NEW(uint32_t, edge_count);
    graph->weights = HL_NEW(float, STEPS * traces->count);

    double total_weight = 0;
    HL_EACH(trace, *traces)
        total_weight += (double)trace->weight;
    HL_EACH(trace, *traces) {
        for (size_t i = 0; i < trace->functions.count; i++)
            graph->edges[next_edge[trace->functions.items[i]]++] =
                graph->utility_count + i * STEPS / trace->functions.count;
        float weight = (float)((double)trace->weight / total_weight);
        for (size_t step = 0; step < STEPS; step++)
            graph->weights[graph->utility_count++] = weight / STEPS;
        /* How a run ends counts half as much as how it gets there. */
        graph->weights[graph->utility_count - 1] += weight / 2;
    }
}

/* Returns the address after the units. */
static uint64_t order_group(const struct program *program, const struct hl_traces *group,
                            const struct partition_settings *settings, uint64_t address,
                            uint32_t *scratch, unit_list *order)
{
    struct graph graph = {.chain_length = STEPS};
    add_items(&graph, program, group, scratch);
    add_utilities(&graph, group, scratch);
    size_t first = order->count;
    uint64_t end = address;
    for (size_t i = 0; i < graph.item_count; i++) {
        HL_PUSH(*order);
        end += graph.items[i].size;
    }
    partition(&graph, settings, address, order->items + first);
    return end;
}

void order_by_traces(const struct program *program, const struct hl_traces *traces,
                     const struct partition_settings *settings, unit_list *order)
{
    trace_groups groups = group_traces(traces, program->units.count);
    uint32_t *scratch = HL_NEW(uint32_t, program->units.count);
    uint64_t address = 0;
    HL_EACH(group, groups) {
        address = order_group(program, &group->traces, settings, address, scratch, order);
        free(group->traces.items);
    }
    free(scratch);
    free(groups.items);
}
