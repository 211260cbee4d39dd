/* Orders hot functions by call-chain clustering.

   A callee should follow its most frequent caller, so that the two share a page.  Every function
   starts in a cluster of its own.  We visit the functions from the hottest down, and append each
   one's cluster to that of its most frequent caller.  A merge is refused if the result would be
   larger than a page, or if it would lower the density (counts per byte) of the caller's cluster by
   more than a factor of MAX_DILUTION.  Finally the clusters are placed in order of falling density.

   For example:

       function   count   bytes   most frequent caller
       a           1000     100   main
       b            500     100   a
       main          10     100
       c              1   10000   main

   First a joins main, and then b joins them, which gives the cluster (main, a, b) with a density of
   5.  Adding c would lower that to 0.15, so c stays in a cluster of its own, after any denser ones.

   A function that was inlined everywhere, or that the traces have placed already, has no bytes
   here, but still links its callees to its caller.

   This is the C3 heuristic of Ottoni and Maher, "Optimizing Function Placement for Large-Scale
   Data-Center Applications", CGO 2017. */
#include "order.h"

#include "model/reshape.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

/* A merge may lower the density of the caller's cluster by at most this factor. */
enum { MAX_DILUTION = 8 };

struct call {
    uint32_t callee, caller;
    double count;
};

/* There is one of these for each name in the profile. */
struct function {
    const char *name;
    double total_count, call_count; /* the sum of its counts, and its calls from `caller` */
    uint32_t caller;                /* the most frequent one, or NONE */
    uint32_t leader, next, last;    /* its union-find parent, and the list of a cluster's members */
    double cluster_count, cluster_size; /* like `last`, valid only in a cluster's leader */
};

struct call_graph {
    struct function *functions;
    HL_ARRAY(struct call) calls;
};

static void add_call(struct call_graph *graph, const char *caller, const char *callee, double count)
{
    if (caller && caller != callee && count > 0)
        *HL_PUSH(graph->calls) =
            (struct call){hl_name_number(callee), hl_name_number(caller), count};
}

/* Adds the counts and calls of `node` and of everything below it.  A context or an inlined record
   counts for the function that it names. */
static void add_counts(struct call_graph *graph, const struct hl_node *node)
{
    HL_EACH(count, node->counts) {
        graph->functions[hl_name_number(node->name)].total_count += (double)count->count;
        HL_EACH(target, count->targets)
            add_call(graph, node->name, target->name, (double)target->count);
    }
    HL_EACH(slot, node->callees) {
        const struct hl_node *callee = *slot;
        uint64_t entries = hl_node_entries(callee);
        if (!callee->counts.count)
            graph->functions[hl_name_number(callee->name)].total_count += (double)entries;
        add_call(graph, node->name, callee->name, (double)entries);
        add_counts(graph, callee);
    }
}

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    return a->callee != b->callee ? HL_COMPARE(a->callee, b->callee)
                                  : HL_COMPARE(a->caller, b->caller);
}

static void find_heaviest_callers(struct call_graph *graph)
{
    struct function *functions = graph->functions;
    HL_SORT(graph->calls, compare_calls);
    const struct call *end = graph->calls.items + graph->calls.count;
    double count = 0;
    HL_EACH(call, graph->calls) {
        count += call->count;
        if (call + 1 < end && !compare_calls(call, call + 1))
            continue;
        struct function *callee = &functions[call->callee];
        if (count > callee->call_count ||
            (count == callee->call_count &&
             strcmp(functions[call->caller].name, functions[callee->caller].name) < 0)) {
            callee->call_count = count;
            callee->caller = call->caller;
        }
        count = 0;
    }
}

static struct function *leader_of(struct function *functions, uint32_t number)
{
    while (functions[number].leader != number)
        number = functions[number].leader = functions[functions[number].leader].leader;
    return &functions[number];
}

static double density(const struct function *leader)
{
    return leader->cluster_count / (leader->cluster_size + 1);
}

static void join_caller(struct function *functions, uint32_t number, uint64_t page_size)
{
    if (functions[number].caller == NONE)
        return;
    struct function *from = leader_of(functions, number);
    struct function *to = leader_of(functions, functions[number].caller);
    struct function joined = {.cluster_count = to->cluster_count + from->cluster_count,
                              .cluster_size = to->cluster_size + from->cluster_size};
    if (from == to || joined.cluster_size > (double)page_size ||
        (to->cluster_size > 0 && density(&joined) * MAX_DILUTION < density(to)))
        return;
    functions[to->last].next = from->leader;
    to->last = from->last;
    from->leader = to->leader;
    to->cluster_count = joined.cluster_count;
    to->cluster_size = joined.cluster_size;
}

static int hottest_first(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;
    return a->total_count != b->total_count ? HL_COMPARE(b->total_count, a->total_count)
                                            : strcmp(a->name, b->name);
}

static int densest_first(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;
    return density(a) != density(b) ? HL_COMPARE(density(b), density(a)) : strcmp(a->name, b->name);
}

/* Appends to `order` those units of the function that are not `placed` yet. */
static void place(const struct resolution *resolution, uint32_t name, bool *placed,
                  unit_list *order)
{
    for (size_t i = resolution->first_mapping[name]; i < resolution->first_mapping[name + 1]; i++) {
        uint32_t unit = resolution->mappings.items[i].unit;
        if (!placed[unit])
            *HL_PUSH(*order) = unit;
        placed[unit] = true;
    }
}

static double size_of(const struct program *program, const struct resolution *resolution,
                      uint32_t name, const bool *placed)
{
    double size = 0;
    for (size_t i = resolution->first_mapping[name]; i < resolution->first_mapping[name + 1]; i++)
        if (!placed[resolution->mappings.items[i].unit])
            size += program->units.items[resolution->mappings.items[i].unit].size;
    return size;
}

static struct function *read_functions(const struct hl_profile *profile)
{
    struct call_graph graph = {.functions = HL_NEW(struct function, profile->names.count)};
    for (uint32_t i = 0; i < profile->names.count; i++)
        graph.functions[i] = (struct function){
            .name = profile->names.items[i], .caller = NONE, .leader = i, .next = NONE, .last = i};
    add_counts(&graph, &profile->root);
    find_heaviest_callers(&graph);
    free(graph.calls.items);
    return graph.functions;
}

void order_by_calls(const struct program *program, const struct hl_profile *profile,
                    const struct resolution *resolution, uint64_t page_size, unit_list *order)
{
    bool *placed = program_membership(program, order);
    struct function *functions = read_functions(profile);
    HL_ARRAY(struct function *) sorted = {0};
    for (uint32_t i = 0; i < profile->names.count; i++) {
        struct function *function = &functions[i];
        function->cluster_size = size_of(program, resolution, i, placed);
        if (function->total_count == 0)
            function->total_count = function->call_count;
        if (function->cluster_size > 0 || !is_matched(resolution, i))
            function->cluster_count = function->total_count;
        *HL_PUSH(sorted) = function;
    }

    HL_SORT(sorted, hottest_first);
    HL_EACH(function, sorted)
        join_caller(functions, *function - functions, page_size);
    HL_SORT(sorted, densest_first);
    HL_EACH(function, sorted)
        if ((*function)->leader == *function - functions)
            for (uint32_t member = (*function)->leader; member != NONE;
                 member = functions[member].next)
                if (functions[member].total_count > 0)
                    place(resolution, member, placed, order);
    free(sorted.items);
    free(functions);
    free(placed);
}
