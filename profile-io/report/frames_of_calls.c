/* Estimates a flame graph from a profile that has no call stacks.

   Such a profile has call counts.  As gprof does, we assume that every call of a function costs the
   same, and divide the function's total among its callers in proportion to their calls.  For
   example, if f has 100 counts, and a calls it 30 times and b 10 times, f gets a frame of 75 under
   a and one of 25 under b.  An inline instance has a record of its own, so it needs no estimate: it
   is taken for a function that only its host calls.

   Recursion would make the tree infinite, so a depth-first search first drops the calls that close
   a cycle.  The remaining graph is acyclic, and each count appears in the tree exactly once.  The
   counts of a recursive function go to the callers that entered the recursion. */
#include "report/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A call that would make the tree deeper than this is dropped.  A function that is left without
   callers starts a tree of its own. */
enum { MAX_DEPTH = 200 };

struct call {
    struct function *callee;
    double count;
};

struct function {
    const struct hl_node *record;
    HL_ARRAY(struct call) calls;
    bool called;
    enum { UNSEEN, OPEN, DONE } state;
    unsigned height;
    double calls_in;                    /* the sum of the calls to it that were kept */
    double total;                       /* negative until known */
    const struct function *main_caller; /* which makes the most of those */
    double most_calls;
};

struct call_graph {
    const struct hl_profile *profile;
    HL_ARRAY(struct function *) functions; /* in an order that the profile's own has no part in */
    struct function **by_name;             /* those that are no inline instances */
};

/* For records under one parent. */
static int compare_records(const struct hl_node *a, const struct hl_node *b)
{
    if (a->total != b->total)
        return HL_COMPARE(b->total, a->total);
    return a->name != b->name ? strcmp(a->name, b->name) : hl_location_compare(a->site, b->site);
}

static int hottest_first(const void *left, const void *right)
{
    return compare_records((*(struct function *const *)left)->record,
                           (*(struct function *const *)right)->record);
}

static int by_callee(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    int order = compare_records(a->callee->record, b->callee->record);
    return order ? order
                 : HL_COMPARE(!a->callee->record->parent->name, !b->callee->record->parent->name);
}

static int by_count(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    return a->count != b->count ? HL_COMPARE(b->count, a->count) : by_callee(a, b);
}

static struct function *add_function(struct call_graph *graph, const struct hl_node *record)
{
    struct function *function = *HL_PUSH(graph->functions) = HL_NEW(struct function, 1);
    *function = (struct function){record, .total = -1};
    return function;
}

static void add_call(struct function *caller, struct function *callee, double count)
{
    *HL_PUSH(caller->calls) = (struct call){callee, count};
    callee->called = true;
}

/* Gives the function one call for each of its callees, the most frequent first. */
static void read_calls(struct call_graph *graph, struct function *caller)
{
    const struct hl_node *record = caller->record;
    HL_EACH(count, record->counts)
        HL_EACH(target, count->targets) {
            struct function *callee = graph->by_name[hl_name_number(target->name)];
            if (callee && callee != caller && target->count &&
                !hl_profile_find_callee(graph->profile, record, count->location, target->name))
                add_call(caller, callee, (double)target->count);
        }
    size_t first_instance = graph->functions.count;
    HL_EACH(instance, record->callees)
        add_call(caller, add_function(graph, *instance), 1);
    hl_sort(graph->functions.items + first_instance, record->callees.count,
            sizeof(struct function *), hottest_first);

    HL_SORT(caller->calls, by_callee);
    size_t kept = 0;
    HL_EACH(call, caller->calls)
        if (kept && caller->calls.items[kept - 1].callee == call->callee)
            caller->calls.items[kept - 1].count += call->count;
        else
            caller->calls.items[kept++] = *call;
    caller->calls.count = kept;
    HL_SORT(caller->calls, by_count);
}

static struct call_graph call_graph_of(const struct hl_profile *profile)
{
    struct call_graph graph = {profile, .by_name = HL_NEW(struct function *, profile->names.count)};
    HL_EACH(record, profile->root.callees)
        graph.by_name[hl_name_number((*record)->name)] = add_function(&graph, *record);
    HL_SORT(graph.functions, hottest_first);
    for (size_t i = 0; i < graph.functions.count; i++) /* which grows */
        read_calls(&graph, graph.functions.items[i]);
    return graph;
}

static void break_cycles(struct function *caller, unsigned depth)
{
    size_t kept = 0;
    caller->state = OPEN;
    HL_EACH(call, caller->calls) {
        struct function *callee = call->callee;
        if (callee->state == UNSEEN && depth < MAX_DEPTH)
            break_cycles(callee, depth + 1);
        if (callee->state != DONE || callee->height >= MAX_DEPTH)
            continue;
        if (caller->height <= callee->height)
            caller->height = callee->height + 1;
        callee->calls_in += call->count;
        if (call->count > callee->most_calls)
            callee->most_calls = call->count, callee->main_caller = caller;
        caller->calls.items[kept++] = *call;
    }
    caller->calls.count = kept;
    caller->state = DONE;
}

static double share_of(const struct call *call)
{
    return call->count / call->callee->calls_in;
}

static double total_of(struct function *function)
{
    if (function->total < 0) {
        function->total = (double)hl_own_count(function->record);
        HL_EACH(call, function->calls)
            function->total += share_of(call) * total_of(call->callee);
    }
    return function->total;
}

/* Rounds down, so that the shares of a count never add up to more than it; but not for the sake of
   an error in the last bits. */
static void add_count(uint64_t *sum, double count)
{
    count = floor(count + 1e-6);
    *sum = hl_saturating_add(*sum, count < 0x1p64 ? (uint64_t)count : UINT64_MAX);
}

/* A chain of main callers is followed however small it gets, so each function has a frame. */
static void add_frames(struct hl_flame *flame, struct hl_flame_frame *caller,
                       struct function *function, double share, bool is_main, double min_total)
{
    if (!total_of(function) || (!is_main && share * total_of(function) < min_total))
        return;
    struct hl_flame_frame *frame = hl_flame_frame_for(flame, caller, function->record);
    frame->estimated |= share < 1;
    add_count(&frame->own, share * (double)hl_own_count(function->record));
    add_count(&frame->total, share * total_of(function));
    HL_EACH(call, function->calls)
        add_frames(flame, frame, call->callee, share * share_of(call),
                   is_main && call->callee->main_caller == function, min_total);
}

void hl_flame_estimate(struct hl_flame *flame, const struct hl_profile *profile, uint64_t parts)
{
    struct call_graph graph = call_graph_of(profile);
    struct hl_flame_frame *root = &flame->root;
    HL_EACH(function, graph.functions)
        root->total = hl_saturating_add(root->total, hl_own_count((*function)->record));

    /* A cycle is best broken at the call that returns to its entry, so the search starts from the
       functions that have no callers. */
    for (int called = false; called <= true; called++)
        HL_EACH(function, graph.functions)
            if ((*function)->state == UNSEEN && (*function)->called == called)
                break_cycles(*function, 0);
    HL_EACH(function, graph.functions)
        if ((*function)->calls_in == 0)
            add_frames(flame, root, *function, 1, true,
                       fmax((double)root->total / (double)parts, 1));

    HL_EACH(function, graph.functions) {
        free((*function)->calls.items);
        free(*function);
    }
    free(graph.functions.items);
    free(graph.by_name);
}
