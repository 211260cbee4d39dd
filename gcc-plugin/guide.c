#include "guide.h"

#include "analysis/matching.h"
#include "source_root.h"
#include "thresholds.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

struct hl_guide_name {
    struct hl_records records;
};

struct hl_guide_function {
    const struct hl_outline *outline;
    struct hl_function_counts counts;
    UT_hash_handle hh;
};

static void index_callees(struct hl_guide *guide, const struct hl_node *caller)
{
    HL_EACH(callee, caller->callees) {
        if ((*callee)->role != HL_NODE_PATH)
            *HL_PUSH(guide->names[hl_name_number((*callee)->name)].records) = *callee;
        guide->has_contexts |= caller->parent != NULL;
        index_callees(guide, *callee);
    }
}

struct hl_guide *hl_guide_new(struct hl_profile *profile)
{
    struct hl_guide *guide = HL_NEW(struct hl_guide, 1);
    guide->profile = profile;
    guide->unit = hl_thresholds_for(&profile->summary, profile->exact).unit;
    guide->names = HL_NEW(struct hl_guide_name, profile->names.count);
    index_callees(guide, &profile->root);
    return guide;
}

static void free_function(struct hl_guide_function *function)
{
    struct hl_function_counts *counts = &function->counts;
    for (size_t i = 0; i < counts->records.count; i++)
        free(counts->record_blocks[i]);
    hl_fit_release(&counts->fit);
    free(counts->record_blocks);
    free(counts->imagined_blocks);
    free(counts->imagined_edges);
    free(counts->blocks);
    free(counts->edges);
    free(function);
}

void hl_guide_free(struct hl_guide *guide)
{
    struct hl_guide_function *function = guide->functions;
    HASH_CLEAR(hh, guide->functions);
    while (function) {
        struct hl_guide_function *next = function->hh.next;
        free_function(function);
        function = next;
    }
    for (size_t i = 0; i < guide->profile->names.count; i++)
        free(guide->names[i].records.items);
    free(guide->names);
    if (guide->matcher)
        hl_matcher_free(guide->matcher);
    hl_profile_free(guide->profile);
    free(guide);
}

/* ---- Names ---- */

static const char *find_hashed(const struct hl_guide *guide, struct hl_text name)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, hl_guid(name));
    return hl_names_find(&guide->profile->names, hl_text_of(digits));
}

static const char *find_similar(struct hl_guide *guide, struct hl_text identity,
                                const char *source_root)
{
    const struct hl_names *names = &guide->profile->names;
    if (!guide->matcher) {
        guide->matcher = hl_matcher_new();
        for (size_t i = 0; i < names->count; i++)
            if (guide->names[i].records.count)
                hl_matcher_add(guide->matcher, hl_text_of(names->items[i]), i);
    }
    size_t number;
    enum hl_match match = hl_matcher_find(guide->matcher, identity, &number);
    if (match <= HL_MATCH_AMBIGUOUS)
        return NULL;
    const char *name = names->items[number];
    struct hl_text path = hl_identity_path(hl_text_of(name));
    if (match != HL_MATCH_EXACT && path.length &&
        (!hl_identity_path(identity).length ||
         (source_root && hl_source_exists(source_root, path))))
        return NULL;
    return name;
}

const char *hl_guide_name_of(struct hl_guide *guide, const char *identity, const char *source_root)
{
    struct hl_text text = hl_text_of(identity);
    const char *name = hl_names_find(&guide->profile->names, text);
    if (!name)
        name = find_hashed(guide, text);
    if (!name)
        name = find_hashed(guide, hl_identity_name(text));
    if (name && hl_guide_records(guide, name).count)
        return name;
    const char *similar = find_similar(guide, text, source_root);
    return similar ? similar : name; /* which then occurs only as the target of calls */
}

struct hl_records hl_guide_records(const struct hl_guide *guide, const char *profile_name)
{
    const char *name = hl_names_find(&guide->profile->names, hl_text_of(profile_name));
    return name ? guide->names[hl_name_number(name)].records : (struct hl_records){0};
}

double hl_guide_total(const struct hl_guide *guide, const char *profile_name)
{
    struct hl_records records = hl_guide_records(guide, profile_name);
    double total = 0;
    HL_EACH(record, records)
        HL_EACH(count, (*record)->counts)
            total += (double)count->count;
    return total;
}

/* ---- Counts ---- */

/* The outline's edges.  Exact counts show calls that never returned, through exit or longjmp, so
   for them each block with a call gets one more way out, after the real edges. */
static struct hl_flow_graph graph_of(const struct hl_fit *fit)
{
    const struct hl_outline *outline = fit->outline;
    HL_ARRAY(struct hl_flow_edge) edges = {0};
    HL_EACH(edge, outline->edges)
        *HL_PUSH(edges) = *edge;
    for (size_t i = 1; fit->exact && i < outline->probes.count; i++) {
        const struct hl_probe *probe = &outline->probes.items[i];
        if (probe->kind != HOTLINE_BLOCK && probe[-1].kind == HOTLINE_BLOCK)
            *HL_PUSH(edges) = (struct hl_flow_edge){probe->block, 0, 0};
    }
    return (struct hl_flow_graph){outline->block_count, edges.count, edges.items};
}

static int64_t *block_counts(const struct hl_flow_graph *graph, const int64_t *flow)
{
    int64_t *blocks = HL_NEW(int64_t, graph->block_count);
    hl_flow_block_counts(graph, flow, blocks);
    return blocks;
}

static void add_flow(const struct hl_flow_graph *graph, int64_t *sum, const int64_t *flow)
{
    for (size_t i = 0; i < graph->edge_count; i++)
        sum[i] = sum[i] + flow[i] < HL_FLOW_MAX_COUNT ? sum[i] + flow[i] : HL_FLOW_MAX_COUNT;
}

/* Adds one record's flow to the function's, and returns its block counts. */
static int64_t *infer_record(const struct hl_guide *guide, struct hl_function_counts *counts,
                             const struct hl_flow_graph *graph, const struct hl_node *record)
{
    double *raw = HL_NEW(double, graph->block_count);
    int64_t *measured = HL_NEW(int64_t, graph->block_count), *blocks = NULL;
    bool ran = false;
    hl_fit_measure(&counts->fit, record, counts->imagined_blocks, raw);
    for (size_t i = 0; i < graph->block_count; i++) {
        measured[i] = raw[i] < 0 ? HL_FLOW_UNKNOWN
                                 : (int64_t)fmin(ceil(raw[i] * guide->unit), HL_FLOW_MAX_COUNT);
        ran |= measured[i] > 0;
    }
    if (ran) {
        int64_t *flow = HL_NEW(int64_t, graph->edge_count);
        hl_flow_infer(graph, measured, (int64_t)ceil(guide->unit), flow);
        add_flow(graph, counts->edges, flow);
        blocks = block_counts(graph, flow);
        free(flow);
    }
    free(measured);
    free(raw);
    return blocks;
}

static void infer_function(const struct hl_guide *guide, struct hl_function_counts *counts)
{
    struct hl_flow_graph graph = graph_of(&counts->fit);
    counts->imagined_edges = HL_NEW(int64_t, graph.edge_count);
    hl_flow_smooth(&graph, HL_PRIOR, counts->imagined_edges);
    counts->imagined_blocks = block_counts(&graph, counts->imagined_edges);
    counts->edges = HL_NEW(int64_t, graph.edge_count);
    add_flow(&graph, counts->edges, counts->imagined_edges);

    counts->record_blocks = HL_NEW(int64_t *, counts->records.count);
    for (size_t i = 0; i < counts->records.count && counts->fit.kind != HL_FIT_LOST; i++) {
        counts->record_blocks[i] = infer_record(guide, counts, &graph, counts->records.items[i]);
        counts->ran |= counts->record_blocks[i] != NULL;
    }
    counts->blocks = block_counts(&graph, counts->edges);
    free((void *)graph.edges);
}

const struct hl_function_counts *hl_guide_counts(struct hl_guide *guide,
                                                 const struct hl_outline *outline)
{
    if (!outline->profile_name || !outline->probes.count)
        return NULL;
    struct hl_guide_function *function;
    HASH_FIND_PTR(guide->functions, &outline, function);
    if (function)
        return &function->counts;

    struct hl_records records = hl_guide_records(guide, outline->profile_name);
    if (!records.count)
        return NULL;
    function = HL_NEW(struct hl_guide_function, 1);
    function->outline = outline;
    HASH_ADD_PTR(guide->functions, outline, function);
    struct hl_function_counts *counts = &function->counts;
    counts->records = records;
    hl_fit_init(&counts->fit, outline, guide->profile, counts->records);
    infer_function(guide, counts);
    return counts;
}
