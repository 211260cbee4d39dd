/* Infers the counts of probes that the binary could not measure.

   About a fifth of the executed blocks have no address of their own after optimisation, and blocks
   that were merged get each other's counts.  The plugin stores each function's control-flow graph
   in the binary, so flow inference (analysis/flow.c) can repair most of that here.

   Inference uses static branch probabilities where the measurements leave a choice.  We do not have
   the compiler's probabilities, and must not store a guess as if it had been measured.  So each
   record is inferred twice, once favouring the first successor of every block and once the last.  A
   count is stored only if the two results agree.

   For example, let A branch to B and C, and let A have the count 100.  If B has 30 and C has no
   count, both inferences give C 70, which is stored.  If neither has a count, one inference gives B
   88 and the other 12, so B and C stay unknown and the compiler decides. */
#include "convert/infer_counts.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    SCALE = 16,     /* counts are multiplied by this, so that rounding does not hide a guess */
    TOLERANCE = 16, /* the two inferences agree if they differ by at most one part in this many */
};

/* The favoured successor gets this, and all successors share the rest equally. */
static const float favoured_probability = 0.75F;

/* Whether the probe starts a block.  A call probe belongs to the block probe before it. */
static bool is_block(struct hl_shapes shapes, uint32_t probe)
{
    return !(shapes.items[probe - 1] & HL_SHAPE_CALL);
}

/* Returns a measurement for each block: the count of the first of its probes that has one.  The
   caller frees the result. */
static int64_t *measure(const struct hl_node *record, struct hl_shapes shapes,
                        const struct hl_flow_graph *graph)
{
    int64_t *measured = HL_NEW(int64_t, graph->block_count);
    measured[0] = HL_FLOW_UNKNOWN;
    for (uint32_t probe = 1, block = 0; probe <= shapes.count; probe++) {
        if (is_block(shapes, probe))
            measured[++block] = HL_FLOW_UNKNOWN;
        const struct hl_count *count = hl_node_count_at(record, (struct hl_location){probe, 0});
        if (count && measured[block] == HL_FLOW_UNKNOWN)
            measured[block] = (int64_t)MIN(count->count, HL_FLOW_MAX_COUNT / SCALE) * SCALE;
    }
    bool *shared = hl_flow_shared_returns(graph);
    for (size_t block = 0; block < graph->block_count; block++)
        if (shared[block])
            measured[block] = HL_FLOW_UNKNOWN;
    free(shared);
    return measured;
}

/* Returns the inferred count of each block, with either the first or the last successor of every
   block favoured.  The edges must be sorted by source.  The caller frees the result. */
static int64_t *infer(struct hl_flow_graph graph, const int64_t *measured, bool favour_first)
{
    struct hl_flow_edge *edges = HL_NEW(struct hl_flow_edge, graph.edge_count);
    for (size_t first = 0, end; first < graph.edge_count; first = end) {
        for (end = first;
             end < graph.edge_count && graph.edges[end].source == graph.edges[first].source;)
            end++;
        for (size_t i = first; i < end; i++) {
            edges[i] = graph.edges[i];
            edges[i].probability = (1 - favoured_probability) / (float)(end - first);
        }
        edges[favour_first ? first : end - 1].probability += favoured_probability;
    }
    graph.edges = edges;
    int64_t *flow = HL_NEW(int64_t, graph.edge_count), *counts = HL_NEW(int64_t, graph.block_count);
    hl_flow_infer_from_addresses(&graph, measured, SCALE, flow);
    hl_flow_block_counts(&graph, flow, counts);
    free(flow);
    free(edges);
    return counts;
}

static void infer_record(struct hl_node *record, struct hl_shapes shapes,
                         const struct hl_flow_graph *graph)
{
    int64_t *measured = measure(record, shapes, graph);
    int64_t *one = infer(*graph, measured, true), *other = infer(*graph, measured, false);
    for (uint32_t probe = 1, block = 0; probe <= shapes.count; probe++) {
        block += is_block(shapes, probe);
        int64_t mean = (one[block] + other[block]) / 2;
        struct hl_location location = {probe, 0};
        bool undetermined = llabs(one[block] - other[block]) > mean / TOLERANCE;
        if (undetermined || mean >= HL_FLOW_MAX_COUNT / SCALE ||
            (!mean && !hl_node_count_at(record, location)))
            continue;
        uint64_t count = (mean + SCALE / 2) / SCALE;
        hl_counts_insert(&record->counts, location)->count = count;
        if (probe == HL_ENTRY_PROBE)
            record->head = count;
    }
    free(one);
    free(other);
    free(measured);
}

void hl_infer_counts(struct hl_profile *profile, const struct hl_code_map *map)
{
    const struct hl_node *root = &profile->root;
    for (struct hl_node *node = hl_node_next(root, root); node; node = hl_node_next(node, root)) {
        const char *name = hl_names_find(&map->names, hl_text_of(node->name));
        if (!name || !node->counts.count)
            continue;
        const struct hl_description *description = &map->descriptions.items[hl_name_number(name)];
        if (description->checksum == node->checksum && description->graph.edge_count)
            infer_record(node, description->shapes, &description->graph);
    }
}
