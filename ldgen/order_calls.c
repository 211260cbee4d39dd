/* Orders hot functions by call-chain clustering.

   A callee should follow its most frequent caller, so that the two share a page.  Every function
   starts in a cluster of its own.  We visit the functions from the hottest down, and append each
   one's cluster to that of its most frequent caller.  A merge is refused if the result would be
   larger than a page, or if it would lower the density (counts per byte) of either cluster by
   more than a factor of MAX_DILUTION.  Finally the clusters are placed in order of falling density.

   The page here is the processor's, whatever --page-size says.  All this code is resident anyway,
   and what is left to save is TLB entries.  Larger clusters would mix the hottest code with the
   merely hot.

   For example:

       function   count   bytes   most frequent caller
       a           1000     100   main
       b            500     100   a
       main          10     100
       c              1   10000   main

   First a joins main, and then b joins them, which gives the cluster (main, a, b) with a density of
   5.  Adding c would lower that to 0.15, so c stays in a cluster of its own, after any denser ones.

   The functions are those of the optimised program, with the counts and calls that weigh.c has
   found for them.  One that is placed elsewhere, as among the start-up code, has no bytes or counts
   here, but still links its callees to each other and to its caller.

   This is the C3 heuristic of Ottoni and Maher, "Optimizing Function Placement for Large-Scale
   Data-Center Applications", CGO 2017. */
#include "order.h"

#include "hot.h"

#include <math.h>
#include <stdlib.h>

/* A merge may lower the density of either cluster by at most this factor. */
enum { MAX_DILUTION = 8 };

/* There is one of these for each unit. */
struct function {
    bool is_wanted;
    double call_count;           /* its calls from `caller` */
    uint32_t caller;             /* the most frequent one, or NO_UNIT */
    uint32_t leader, next, last; /* its union-find parent, and the list of a cluster's members */
    double cluster_count, cluster_size; /* like `last`, valid only in a cluster's leader */
};

static void find_heaviest_callers(const struct program *program, const struct weights *weights,
                                  struct function *functions)
{
    HL_EACH(call, weights->calls) {
        struct function *callee = &functions[call->callee];
        if (call->count > callee->call_count ||
            (call->count == callee->call_count &&
             program_compare_symbols(program, call->caller, callee->caller) < 0)) {
            callee->call_count = call->count;
            callee->caller = call->caller;
        }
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

static void join_caller(struct function *functions, uint32_t number)
{
    if (functions[number].caller == NO_UNIT)
        return;
    struct function *from = leader_of(functions, number);
    struct function *to = leader_of(functions, functions[number].caller);
    struct function joined = {.cluster_count = to->cluster_count + from->cluster_count,
                              .cluster_size = to->cluster_size + from->cluster_size};
    if (from == to || joined.cluster_size > HL_HARDWARE_PAGE_SIZE ||
        density(&joined) * MAX_DILUTION < fmax(density(from), density(to)))
        return;
    functions[to->last].next = from->leader;
    to->last = from->last;
    from->leader = to->leader;
    to->cluster_count = joined.cluster_count;
    to->cluster_size = joined.cluster_size;
}

void order_by_calls(const struct program *program, const struct weights *weights, unit_list *units)
{
    struct function *functions = HL_NEW(struct function, program->units.count);
    double *keys = HL_NEW(double, program->units.count);
    unit_list sorted = {0};
    for (uint32_t i = 0; i < program->units.count; i++) {
        functions[i] =
            (struct function){.caller = NO_UNIT, .leader = i, .next = NO_UNIT, .last = i};
        if (weights->counts[i] > 0)
            *HL_PUSH(sorted) = i;
    }
    HL_EACH(unit, *units) {
        functions[*unit].is_wanted = true;
        functions[*unit].cluster_count = weights->counts[*unit];
        functions[*unit].cluster_size = program->units.items[*unit].size;
    }
    find_heaviest_callers(program, weights, functions);
    sort_by_falling_key(program, weights->counts, &sorted);
    HL_EACH(unit, sorted)
        join_caller(functions, *unit);

    sorted.count = 0;
    for (uint32_t i = 0; i < program->units.count; i++)
        if (functions[i].leader == i && functions[i].cluster_count > 0) {
            keys[i] = density(&functions[i]);
            *HL_PUSH(sorted) = i;
        }
    sort_by_falling_key(program, keys, &sorted);
    units->count = 0;
    HL_EACH(leader, sorted)
        for (uint32_t member = *leader; member != NO_UNIT; member = functions[member].next)
            if (functions[member].is_wanted)
                units->items[units->count++] = member;
    free(sorted.items);
    free(keys);
    free(functions);
}
