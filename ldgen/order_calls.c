/* Call-chain clustering, after Ottoni and Maher.  From the hottest down, each function's cluster is
   appended to that of its heaviest caller, unless the two outgrow a page or the result is much
   thinner.  Clusters are then placed by counts per byte.

   A function that was inlined everywhere has no bytes, but still joins its callees to its caller.
 */
#include "order.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

/* How many times thinner a caller's cluster may become. */
enum { MAX_DILUTION = 8 };

struct call {
    uint32_t callee, caller;
    double count;
};

/* One for each name.  The totals are those of the cluster, and are kept in its leader. */
struct function {
    const char *name;
    double heat, call_count;
    uint32_t caller;
    uint32_t leader, next, last;
    double cluster_heat, cluster_size;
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

/* Contexts and inlined records count for the function that they name. */
static void gather(struct call_graph *graph, const struct hl_node *node)
{
    HL_EACH(count, node->counts) {
        graph->functions[hl_name_number(node->name)].heat += (double)count->count;
        HL_EACH(target, count->targets)
            add_call(graph, node->name, target->name, (double)target->count);
    }
    HL_EACH(slot, node->callees) {
        const struct hl_node *callee = *slot;
        uint64_t entries =
            callee->head || !callee->counts.count ? callee->head : callee->counts.items[0].count;
        if (!callee->counts.count)
            graph->functions[hl_name_number(callee->name)].heat += (double)entries;
        add_call(graph, node->name, callee->name, (double)entries);
        gather(graph, callee);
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
    return leader->cluster_heat / (leader->cluster_size + 1);
}

static void join_caller(struct function *functions, uint32_t number, uint64_t page_size)
{
    if (functions[number].caller == NONE)
        return;
    struct function *from = leader_of(functions, number);
    struct function *to = leader_of(functions, functions[number].caller);
    struct function joined = {.cluster_heat = to->cluster_heat + from->cluster_heat,
                              .cluster_size = to->cluster_size + from->cluster_size};
    if (from == to || joined.cluster_size > (double)page_size ||
        (to->cluster_size > 0 && density(&joined) * MAX_DILUTION < density(to)))
        return;
    functions[to->last].next = from->leader;
    to->last = from->last;
    from->leader = to->leader;
    to->cluster_heat = joined.cluster_heat;
    to->cluster_size = joined.cluster_size;
}

static int hottest_first(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;
    return a->heat != b->heat ? HL_COMPARE(b->heat, a->heat) : strcmp(a->name, b->name);
}

static int densest_first(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;
    return density(a) != density(b) ? HL_COMPARE(density(b), density(a)) : strcmp(a->name, b->name);
}

/* Appends the function's units to `order`, unless they are `placed`. */
static void place(const struct resolution *resolution, uint32_t name, bool *placed,
                  unit_list *order)
{
    for (size_t i = resolution->first_link[name]; i < resolution->first_link[name + 1]; i++) {
        uint32_t unit = resolution->links.items[i].unit;
        if (!placed[unit])
            *HL_PUSH(*order) = unit;
        placed[unit] = true;
    }
}

static double size_of(const struct program *program, const struct resolution *resolution,
                      uint32_t name, const bool *placed)
{
    double size = 0;
    for (size_t i = resolution->first_link[name]; i < resolution->first_link[name + 1]; i++)
        if (!placed[resolution->links.items[i].unit])
            size += program->units.items[resolution->links.items[i].unit].size;
    return size;
}

static struct function *read_functions(const struct hl_profile *profile)
{
    struct call_graph graph = {.functions = HL_NEW(struct function, profile->names.count)};
    for (uint32_t i = 0; i < profile->names.count; i++)
        graph.functions[i] = (struct function){
            .name = profile->names.items[i], .caller = NONE, .leader = i, .next = NONE, .last = i};
    gather(&graph, &profile->root);
    find_heaviest_callers(&graph);
    free(graph.calls.items);
    return graph.functions;
}

void order_by_calls(const struct program *program, const struct hl_profile *profile,
                    const struct resolution *resolution, uint64_t page_size, unit_list *order)
{
    bool *placed = program_mark(program, order);
    struct function *functions = read_functions(profile);
    HL_ARRAY(struct function *) sorted = {0};
    for (uint32_t i = 0; i < profile->names.count; i++) {
        struct function *function = &functions[i];
        function->cluster_size = size_of(program, resolution, i, placed);
        if (function->heat == 0)
            function->heat = function->call_count;
        if (function->cluster_size > 0 || !is_matched(resolution, i))
            function->cluster_heat = function->heat;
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
                if (functions[member].heat > 0)
                    place(resolution, member, placed, order);
    free(sorted.items);
    free(functions);
    free(placed);
}
