/* Tells a function's entries from the iterations of a loop at its start.

   The count of probe 1 usually is the number of entries.  But probes are numbered when GCC has no
   block yet before a `do` or `for (;;)` that starts a function, so there probe 1 is in the loop.
   And if probe 1 has no address, the first count may be in any loop.  In both cases the entries are
   inferred from the calls that were seen and the counts of the other blocks, on the flow graph that
   the probe sections hold. */
#include "convert/iterations.h"

#include <stdlib.h>
#include <sys/param.h>

/* NULL unless the map has the flow graph of the record's function. */
static const struct hl_description *description_of(const struct hl_code_map *map,
                                                   const struct hl_node *record)
{
    const char *name = hl_names_find(&map->names, hl_text_of(record->name));
    const struct hl_description *function =
        name ? &map->descriptions.items[hl_name_number(name)] : NULL;
    return function && function->edges.count && function->checksum == record->checksum ? function
                                                                                       : NULL;
}

static bool is_call(const struct hl_description *function, uint32_t probe)
{
    return probe >= 1 && probe <= function->shapes.count &&
           function->shapes.items[probe - 1] & HL_SHAPE_CALL;
}

static int64_t as_flow(uint64_t count)
{
    return (int64_t)MIN(count, HL_FLOW_MAX_COUNT);
}

static int64_t count_of(const struct hl_node *record, uint32_t probe)
{
    const struct hl_count *count = hl_node_count_at(record, (struct hl_location){probe, 0});
    return count ? as_flow(count->count) : HL_FLOW_UNKNOWN;
}

/* By name number, the calls that lead to no context, and so to their function's top-level record.
 */
static uint64_t *calls_without_context(const struct hl_profile *profile)
{
    uint64_t *calls = HL_NEW(uint64_t, profile->names.count);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *caller = root; caller; caller = hl_node_next(caller, root))
        HL_EACH(count, caller->counts)
            HL_EACH(target, count->targets)
                if (!hl_profile_find_callee(profile, caller, count->location, target->name)) {
                    uint64_t *sum = &calls[hl_name_number(target->name)];
                    *sum = hl_saturating_add(*sum, target->count);
                }
    return calls;
}

/* An inlined call has left no instruction, but it was made as often as its block ran. */
static int64_t calls_of_context(const struct hl_code_map *map, const struct hl_node *record)
{
    if (record->attributes & HL_WAS_INLINED) {
        const struct hl_description *caller = description_of(map, record->parent);
        uint32_t probe = record->site.offset;
        while (caller && is_call(caller, probe))
            probe--;
        return count_of(record->parent, probe);
    }
    const struct hl_count *call = hl_node_count_at(record->parent, record->site);
    if (call)
        HL_EACH(target, call->targets)
            if (target->name == record->name)
                return as_flow(target->count);
    return 0;
}

static int64_t inferred_entries(const struct hl_node *record, const struct hl_description *function,
                                const struct hl_flow_graph *graph, int64_t calls)
{
    int64_t *counts = HL_NEW(int64_t, graph->block_count);
    int64_t *flow = HL_NEW(int64_t, graph->edge_count);
    bool *is_shared_return = hl_flow_shared_returns(graph);
    counts[0] = calls;
    for (uint32_t probe = 1, block = 1; probe <= function->shapes.count; probe++)
        if (!is_call(function, probe)) {
            counts[block] = is_shared_return[block] ? HL_FLOW_UNKNOWN : count_of(record, probe);
            block++;
        }
    hl_flow_infer(graph, (struct hl_measurements){counts, 1, HL_COUNTS_GET_LOST, NULL}, flow, NULL);
    hl_flow_block_counts(graph, flow, counts);
    int64_t entries = counts[0];
    free(is_shared_return);
    free(flow);
    free(counts);
    return entries;
}

void hl_infer_iterations(struct hl_profile *profile, const struct hl_code_map *map)
{
    uint64_t *top_level_calls = calls_without_context(profile);
    const struct hl_node *root = &profile->root;
    for (struct hl_node *record = hl_node_next(root, root); record;
         record = hl_node_next(record, root)) {
        const struct hl_description *function = description_of(map, record);
        const struct hl_count *first = record->counts.count ? record->counts.items : NULL;
        if (!function || !first || !first->count)
            continue;
        struct hl_flow_graph graph = {function->block_count, function->edges.count,
                                      function->edges.items};
        if (first->location.offset == HL_ENTRY_PROBE && !hl_flow_reenters(&graph))
            continue;
        int64_t calls = record->parent == root
                            ? as_flow(top_level_calls[hl_name_number(record->name)])
                            : calls_of_context(map, record);
        uint64_t entries = (uint64_t)inferred_entries(record, function, &graph, calls);
        entries = MIN(first->count, MAX(entries, 1));
        record->iterations = first->count - entries;
        record->head = MIN(record->head, entries);
    }
    free(top_level_calls);
}
