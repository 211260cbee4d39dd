/* Infers how often a function was entered, where the count of probe 1 does not tell.

   That happens in two ways.  If a function starts with `do`, `for (;;)` or a label, probe 1 is in
   the loop, and counts its iterations too.  And a probe 1 that is left with no code of its own, as
   often after inlining, has no address and so no count.

   The entries then come from flow inference, on the graph that the probe sections hold.  Its
   measurements are the counts of the blocks, and the calls that were seen.  An inlined call is
   never seen, but it was made as often as its block ran, so callers are done before their callees.
 */
#include "convert/entries.h"

#include <stdlib.h>
#include <sys/param.h>

struct walk {
    struct hl_profile *profile;
    const struct hl_code_map *map;
    uint64_t *top_level_calls; /* by the number of a name in the profile */
};

/* A record, with the flow graph of its function.  That has no edges if the map lacks it. */
struct graphed_record {
    struct hl_node *node;
    const struct hl_description *function;
    struct hl_flow_graph graph;
    int64_t calls;   /* or HL_FLOW_UNKNOWN */
    int64_t *blocks; /* their inferred counts; NULL until they are needed */
};

static struct graphed_record with_graph(const struct hl_code_map *map, struct hl_node *node)
{
    struct graphed_record record = {node, .calls = HL_FLOW_UNKNOWN};
    const char *name = hl_names_find(&map->names, hl_text_of(node->name));
    const struct hl_description *function =
        name ? &map->descriptions.items[hl_name_number(name)] : NULL;
    if (function && function->checksum == node->checksum) {
        record.function = function;
        record.graph = (struct hl_flow_graph){function->block_count, function->edges.count,
                                              function->edges.items};
    }
    return record;
}

static const struct hl_count *count_at(const struct hl_node *node, uint32_t probe)
{
    return hl_node_count_at(node, (struct hl_location){probe, 0});
}

static int64_t as_flow(uint64_t count)
{
    return (int64_t)MIN(count, HL_FLOW_MAX_COUNT);
}

/* ---- Inference ---- */

static const int64_t *inferred_blocks(struct graphed_record *record)
{
    if (record->blocks)
        return record->blocks;
    const struct hl_flow_graph *graph = &record->graph;
    int64_t *blocks = record->blocks = HL_NEW(int64_t, graph->block_count);
    bool *is_shared_return = hl_flow_shared_returns(graph);
    blocks[0] = record->calls;
    for (uint32_t i = 0; i < record->function->shapes.count; i++) {
        if (record->function->shapes.items[i] & HL_SHAPE_CALL)
            continue;
        const struct hl_count *count = count_at(record->node, i + 1);
        uint32_t block = record->function->blocks[i];
        blocks[block] = count && !is_shared_return[block] ? as_flow(count->count) : HL_FLOW_UNKNOWN;
    }
    int64_t *flow = HL_NEW(int64_t, graph->edge_count);
    hl_flow_infer(graph, (struct hl_measurements){blocks, 1, HL_COUNTS_GET_LOST, NULL}, flow, NULL);
    hl_flow_block_counts(graph, flow, blocks);
    free(flow);
    free(is_shared_return);
    return blocks;
}

static bool needs_inference(const struct graphed_record *record)
{
    return record->graph.edge_count &&
           (!count_at(record->node, HL_ENTRY_PROBE) || hl_flow_reenters(&record->graph));
}

static void store_entries(struct graphed_record *record)
{
    struct hl_node *node = record->node;
    uint64_t entries = (uint64_t)inferred_blocks(record)[0];
    const struct hl_count *first = count_at(node, HL_ENTRY_PROBE);
    node->inferred_entries = first ? 0 : entries;
    if (first) {
        node->head = MIN(first->count, entries);
        node->iterations = first->count - node->head;
    }
}

/* ---- Calls ---- */

static void add_top_level_calls(struct walk *walk, const char *function, uint64_t count)
{
    const char *name = hl_names_find(&walk->profile->names, hl_text_of(function));
    if (name) {
        uint64_t *sum = &walk->top_level_calls[hl_name_number(name)];
        *sum = hl_saturating_add(*sum, count);
    }
}

/* A top-level record gets the calls that lead to no context, and those from code without probes. */
static void count_top_level_calls(struct walk *walk, const struct hl_activity *activity)
{
    const struct hl_node *root = &walk->profile->root;
    for (const struct hl_node *caller = root; caller; caller = hl_node_next(caller, root))
        HL_EACH(count, caller->counts)
            HL_EACH(target, count->targets)
                if (!hl_profile_find_callee(walk->profile, caller, count->location, target->name))
                    add_top_level_calls(walk, target->name, target->count);
    HL_EACH(event, *activity) {
        if (!event->callee || hl_symbol_is_fragment(event->callee) ||
            hl_code_map_call(walk->map, event->first))
            continue;
        const char *callee = hl_code_map_function(walk->map, event->callee);
        if (callee)
            add_top_level_calls(walk, callee, event->count);
    }
}

static int64_t runs_of_probe(struct graphed_record *record, uint32_t probe)
{
    if (!record->graph.edge_count || !probe || probe > record->function->shapes.count)
        return HL_FLOW_UNKNOWN;
    return inferred_blocks(record)[record->function->blocks[probe - 1]];
}

static int64_t calls_of(const struct walk *walk, struct graphed_record *caller,
                        const struct hl_node *callee)
{
    if (caller->node == &walk->profile->root)
        return as_flow(walk->top_level_calls[hl_name_number(callee->name)]);
    if (callee->attributes & HL_WAS_INLINED)
        return runs_of_probe(caller, callee->site.offset);
    const struct hl_count *call = hl_node_count_at(caller->node, callee->site);
    if (call)
        HL_EACH(target, call->targets)
            if (target->name == callee->name)
                return as_flow(target->count);
    return 0;
}

static void infer_in_callees(const struct walk *walk, struct graphed_record *caller)
{
    HL_EACH(node, caller->node->callees) {
        struct graphed_record callee = with_graph(walk->map, *node);
        if (needs_inference(&callee)) {
            callee.calls = calls_of(walk, caller, *node);
            store_entries(&callee);
        }
        infer_in_callees(walk, &callee);
        free(callee.blocks);
    }
}

void hl_infer_entries(struct hl_profile *profile, const struct hl_code_map *map,
                      const struct hl_activity *activity)
{
    struct walk walk = {profile, map, HL_NEW(uint64_t, profile->names.count)};
    count_top_level_calls(&walk, activity);
    infer_in_callees(&walk, &(struct graphed_record){.node = &profile->root});
    free(walk.top_level_calls);
}
