/* A line has the count of its hottest block or call.  In `for (i = 0; i < n; i++)` that is the
   test's, which is what a reader expects.

   Sampling has no count for a block that GCC has merged with another, and too low a count for a
   `return` that several paths share, because GCC gives most of them a copy without the probe. Those
   blocks get the count that the others imply, if they imply one.  No line gets a guess. */
#include "report/line_counts.h"

#include <stdlib.h>
#include <sys/param.h>

static void raise_line(struct hl_counts *by_line, uint32_t line, uint64_t count)
{
    struct hl_count *known = hl_counts_insert(by_line, (struct hl_location){.offset = line});
    known->count = MAX(known->count, count);
}

static const struct hl_count *count_at(const struct hl_node *record, uint32_t probe)
{
    return hl_node_count_at(record, (struct hl_location){.offset = probe});
}

/* Returns a count or HL_FLOW_UNKNOWN for each block.  The caller frees the result. */
static int64_t *block_counts(const struct hl_node *record, const struct hl_description *function)
{
    struct hl_flow_graph graph = {function->block_count, function->edges.count,
                                  function->edges.items};
    int64_t *counts = HL_NEW(int64_t, graph.block_count);
    bool *is_shared_return = hl_flow_shared_returns(&graph);
    counts[0] = HL_FLOW_UNKNOWN;
    for (uint32_t i = 0; i < function->shapes.count; i++) {
        const struct hl_count *count = count_at(record, i + 1);
        if (!(function->shapes.items[i] & HL_SHAPE_CALL))
            counts[function->blocks[i]] =
                count && !is_shared_return[function->blocks[i]]
                    ? (int64_t)MIN(count->count, (uint64_t)HL_FLOW_MAX_COUNT)
                    : HL_FLOW_UNKNOWN;
    }

    int64_t *flow = HL_NEW(int64_t, graph.edge_count),
            *inferred = HL_NEW(int64_t, graph.block_count);
    bool *determined = HL_NEW(bool, graph.edge_count);
    hl_flow_infer(&graph, (struct hl_measurements){counts, 1, HL_COUNTS_GET_LOST, NULL}, flow,
                  determined);
    hl_flow_block_counts(&graph, flow, inferred);
    enum { ENTERING = 1, LEAVING = 2 };
    unsigned char *open_sides = HL_NEW(unsigned char, graph.block_count);
    for (size_t i = 0; i < graph.edge_count; i++)
        if (!determined[i]) {
            open_sides[graph.edges[i].target] |= ENTERING;
            open_sides[graph.edges[i].source] |= LEAVING;
        }
    for (size_t block = 0; block < graph.block_count; block++)
        if (counts[block] == HL_FLOW_UNKNOWN && open_sides[block] != (ENTERING | LEAVING))
            counts[block] = inferred[block];
    free(open_sides);
    free(determined);
    free(inferred);
    free(flow);
    free(is_shared_return);
    return counts;
}

struct hl_counts hl_line_counts(const struct hl_profile *flat, const struct hl_node *record,
                                const struct hl_function_lines *lines,
                                const struct hl_description *description)
{
    struct hl_counts by_line = {0};
    if (!flat->probe_based) {
        HL_EACH(count, record->counts)
            if (count->location.offset <= lines->last_line - lines->first_line)
                raise_line(&by_line, count->location.offset, count->count);
        return by_line;
    }
    int64_t *blocks = !flat->exact && description && description->edges.count
                          ? block_counts(record, description)
                          : NULL;
    HL_EACH(each, lines->probes) {
        const struct hl_count *count = count_at(record, each->probe);
        size_t index = each->probe - 1;
        if (blocks && index < description->shapes.count &&
            !(description->shapes.items[index] & HL_SHAPE_CALL)) {
            if (blocks[description->blocks[index]] != HL_FLOW_UNKNOWN)
                raise_line(&by_line, each->line, blocks[description->blocks[index]]);
        } else if (count) {
            raise_line(&by_line, each->line, count->count);
        }
    }
    free(blocks);
    return by_line;
}
