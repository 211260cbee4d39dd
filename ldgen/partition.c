/* The recursion: cut in two, give each half a compact graph of its own, and go on in parallel.  A
   half depends on nothing but its graph, so threads cannot change the result. */
#include "partition.h"

#include "bisect.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

/* Below this many items, a thread costs more than it saves. */
enum { ITEMS_PER_THREAD = 256 };

/* Within this fraction of a page, items keep the order they have. */
enum { LEAVES_PER_PAGE = 4 };

/* Each attempt costs in proportion to the edges.  More than eight gain next to nothing. */
enum { MAX_ATTEMPTS = 8, EDGE_BUDGET = 4 << 20 };

struct task {
    struct graph graph;
    uint64_t address;
    uint32_t *order;
    const struct partition_settings *settings;
    sem_t *idle_cores;
};

void graph_free(struct graph *graph)
{
    free(graph->items);
    free(graph->edges);
    free(graph->weights);
}

/* Renumbers the chains that `half` uses, and leaves out the others. */
static void compact_utilities(struct graph *half, const struct graph *whole, size_t edge_count)
{
    size_t length = whole->chain_length;
    uint32_t *numbers = HL_NEW(uint32_t, whole->utility_count);
    for (size_t i = 0; i < edge_count; i++)
        numbers[half->edges[i]] = 1;
    half->weights = HL_NEW(float, whole->utility_count);
    for (size_t chain = 0; chain < whole->utility_count; chain += length) {
        bool used = false;
        for (size_t node = chain; node < chain + length; node++)
            used |= numbers[node];
        for (size_t node = chain; used && node < chain + length; node++) {
            half->weights[half->utility_count] = whole->weights[node];
            numbers[node] = half->utility_count++;
        }
    }
    for (size_t i = 0; i < edge_count; i++)
        half->edges[i] = numbers[half->edges[i]];
    free(numbers);
}

static struct graph take_side(const struct graph *whole, const bool *right, bool side)
{
    size_t item_count = 0, edge_count = 0;
    for (size_t i = 0; i < whole->item_count; i++)
        if (right[i] == side) {
            item_count++;
            edge_count += whole->items[i].degree;
        }
    struct graph half = {.items = HL_NEW(struct item, item_count),
                         .edges = HL_NEW(uint32_t, edge_count),
                         .chain_length = whole->chain_length};
    const uint32_t *from = whole->edges;
    uint32_t *to = half.edges;
    for (size_t i = 0; i < whole->item_count; from += whole->items[i++].degree)
        if (right[i] == side) {
            half.items[half.item_count++] = whole->items[i];
            to = mempcpy(to, from, whole->items[i].degree * sizeof *to);
        }
    compact_utilities(&half, whole, edge_count);
    return half;
}

static void *run(void *argument);

/* A thread that waits lends its core to the others. */
static void run_both(struct task *left, struct task *right)
{
    pthread_t thread;
    bool spare_core = left->graph.item_count >= ITEMS_PER_THREAD &&
                      right->graph.item_count >= ITEMS_PER_THREAD && !sem_trywait(left->idle_cores);
    bool parallel = spare_core && !pthread_create(&thread, NULL, run, right);
    run(left);
    if (spare_core)
        sem_post(left->idle_cores);
    if (parallel)
        pthread_join(thread, NULL);
    else
        run(right);
}

static uint64_t size_of(const struct graph *graph)
{
    uint64_t size = 0;
    for (size_t i = 0; i < graph->item_count; i++)
        size += graph->items[i].size;
    return size;
}

static void *run(void *argument)
{
    struct task *task = argument;
    struct graph *graph = &task->graph;
    uint64_t size = size_of(graph);
    if (graph->item_count <= 2 || size <= task->settings->page_size / LEAVES_PER_PAGE) {
        for (size_t i = 0; i < graph->item_count; i++)
            task->order[i] = graph->items[i].id;
        graph_free(graph);
        return NULL;
    }

    bool *on_right = HL_NEW(bool, graph->item_count);
    bisect(graph, task->settings, task->address, size, on_right);
    struct task left = *task, right = *task;
    left.graph = take_side(graph, on_right, false);
    right.graph = take_side(graph, on_right, true);
    right.order += left.graph.item_count;
    right.address += size_of(&left.graph);
    free(on_right);
    graph_free(graph);
    run_both(&left, &right);
    return NULL;
}

static unsigned quick_attempts(const struct graph *graph)
{
    size_t edges = 1;
    for (size_t i = 0; i < graph->item_count; i++)
        edges += graph->items[i].degree;
    size_t attempts = EDGE_BUDGET / edges;
    return attempts < 1 ? 1 : attempts > MAX_ATTEMPTS ? MAX_ATTEMPTS : attempts;
}

void partition(struct graph *graph, const struct partition_settings *settings, uint64_t address,
               uint32_t *order)
{
    struct partition_settings chosen = *settings;
    if (!chosen.attempts)
        chosen.attempts = quick_attempts(graph);
    sem_t idle_cores;
    sem_init(&idle_cores, 0, chosen.jobs - 1);
    run(&(struct task){*graph, address, order, &chosen, &idle_cores});
    sem_destroy(&idle_cores);
}
