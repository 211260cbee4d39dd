#include "core/profile_loader.h"

#include "core/thresholds.h"
#include "support/hash_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* How far a record follows the branches of other records, and not the static estimate. */
static const double learned_share = 0.95;

struct hl_loaded_function {
    const struct hl_probe_cfg *cfg; /* the key */
    struct hl_function_counts counts;
    UT_hash_handle hh;
};

static void index_callees(struct hl_profile_loader *loader, const struct hl_node *caller)
{
    HL_EACH(callee, caller->callees) {
        *HL_PUSH(loader->records[hl_name_number((*callee)->name)]) = *callee;
        index_callees(loader, *callee);
    }
}

/* Records with more probes come first, as the others learn from them.  The rest of the order only
   makes it the same whatever the order of the file. */
static int most_complete_first(const void *left, const void *right)
{
    const struct hl_node *a = *(struct hl_node *const *)left, *b = *(struct hl_node *const *)right;
    if (a->counts.count != b->counts.count)
        return HL_COMPARE(b->counts.count, a->counts.count);
    for (; a->parent && b->parent; a = a->parent, b = b->parent) {
        int order =
            a->name == b->name ? hl_location_compare(a->site, b->site) : strcmp(a->name, b->name);
        if (order)
            return order;
    }
    return HL_COMPARE(a->parent != NULL, b->parent != NULL);
}

struct hl_profile_loader *hl_loader_new(struct hl_profile *profile, const struct hl_params *params)
{
    struct hl_profile_loader *loader = HL_NEW(struct hl_profile_loader, 1);
    loader->profile = profile;
    loader->params = params;
    loader->count_scale = hl_thresholds_for(&profile->summary, profile->exact, params).count_scale;
    loader->records = HL_NEW(struct hl_records, profile->names.count);
    index_callees(loader, &profile->root);
    for (size_t i = 0; i < profile->names.count; i++)
        HL_SORT(loader->records[i], most_complete_first);
    return loader;
}

static void free_function(struct hl_loaded_function *function)
{
    struct hl_function_counts *counts = &function->counts;
    for (size_t i = 0; i < counts->records.count; i++)
        free(counts->of_record[i].blocks);
    hl_profile_match_release(&counts->match);
    free(counts->of_record);
    free(counts->all.blocks);
    free(counts->edges);
    free(function);
}

void hl_loader_free(struct hl_profile_loader *loader)
{
    struct hl_loaded_function *function = loader->functions;
    HASH_CLEAR(hh, loader->functions);
    while (function) {
        struct hl_loaded_function *next = function->hh.next;
        free_function(function);
        function = next;
    }
    for (size_t i = 0; i < loader->profile->names.count; i++)
        free(loader->records[i].items);
    free(loader->records);
    hl_profile_free(loader->profile);
    free(loader);
}

struct hl_records hl_loader_records(const struct hl_profile_loader *loader,
                                    const char *profile_name)
{
    const char *name = hl_names_find(&loader->profile->names, hl_text_of(profile_name));
    return name ? loader->records[hl_name_number(name)] : (struct hl_records){0};
}

double hl_loader_total(const struct hl_profile_loader *loader, const char *profile_name)
{
    struct hl_records records = hl_loader_records(loader, profile_name);
    double total = 0;
    HL_EACH(record, records)
        HL_EACH(count, (*record)->counts)
            total += (double)count->count;
    return total;
}

struct hl_block_counts hl_sum_of_counts(const struct hl_weighted_counts *parts, size_t count,
                                        uint32_t block_count, enum hl_origin weakest)
{
    struct hl_block_counts sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.total += parts[i].weight * parts[i].counts->total;
        sum.samples += parts[i].weight * parts[i].counts->samples;
    }
    if (!sum.total)
        return sum;
    sum.blocks = HL_NEW(struct hl_evidence, block_count);
    for (uint32_t number = 0; number < block_count; number++) {
        struct hl_evidence *block = &sum.blocks[number];
        double votes[HL_MEASURED + 1] = {0};
        for (const struct hl_weighted_counts *part = parts; part < parts + count; part++) {
            if (!part->counts->blocks || part->counts->blocks[number].origin < weakest)
                continue;
            const struct hl_evidence *own = &part->counts->blocks[number];
            block->count += part->weight * own->count;
            block->samples += (float)part->weight * own->samples;
            votes[own->origin] += part->weight * part->counts->total;
        }
        if (votes[HL_GUESSED] > votes[HL_IMPLIED] + votes[HL_MEASURED])
            block->origin = HL_GUESSED;
        else if (votes[HL_IMPLIED] + votes[HL_MEASURED])
            block->origin = votes[HL_IMPLIED] > votes[HL_MEASURED] ? HL_IMPLIED : HL_MEASURED;
        sum.highest = fmax(sum.highest, block->count);
    }
    return sum;
}

/* ---- Inference ---- */

struct inference {
    const struct hl_profile_loader *loader;
    struct hl_function_counts *function;
    struct hl_flow_graph graph;
    struct hl_flow_edge *edges; /* the graph's, whose probabilities are refined */
    int64_t *expected;          /* per block: its static frequency, for a profile of lines */
    int64_t *bounds;            /* per block: on an unknown count in the record at hand */
    double *observed;           /* per edge: its flow in the records that determine its branch */
};

/* Exact counts show calls that never returned, through exit or longjmp, as flow that enters a block
   and does not leave it.  So for exact counts, each block with a call gets an extra edge to the
   outside, after the real edges. */
static void build_graph(struct inference *inference)
{
    const struct hl_profile_match *match = &inference->function->match;
    const struct hl_probe_cfg *cfg = match->cfg;
    HL_ARRAY(struct hl_flow_edge) edges = {0};
    HL_EACH(edge, cfg->edges)
        *HL_PUSH(edges) = *edge;
    for (size_t i = 1; match->exact && i < cfg->probes.count; i++) {
        const struct hl_probe *probe = &cfg->probes.items[i];
        if (probe->kind != HOTLINE_BLOCK && probe[-1].kind == HOTLINE_BLOCK)
            *HL_PUSH(edges) = (struct hl_flow_edge){probe->block, 0, 0};
    }
    inference->edges = edges.items;
    inference->graph = (struct hl_flow_graph){cfg->block_count, edges.count, edges.items};
}

static int64_t *static_frequencies(const struct hl_flow_graph *graph)
{
    int64_t *flow = HL_NEW(int64_t, graph->edge_count);
    int64_t *blocks = HL_NEW(int64_t, graph->block_count);
    for (size_t i = 0; i < graph->block_count; i++)
        blocks[i] = i == 0 ? HL_PRIOR : HL_FLOW_UNKNOWN;
    hl_flow_infer(graph, (struct hl_measurements){.counts = blocks, .unit = 1}, flow, NULL);
    hl_flow_block_counts(graph, flow, blocks);
    free(flow);
    return blocks;
}

static int64_t scaled(const struct inference *inference, double count)
{
    if (count < 0 || isinf(count))
        return HL_FLOW_UNKNOWN;
    return (int64_t)fmin(ceil(count * inference->loader->count_scale), HL_FLOW_MAX_COUNT);
}

/* Returns a scaled count or HL_FLOW_UNKNOWN for each block, or NULL if none is positive. */
static int64_t *measure(const struct inference *inference, const struct hl_node *record)
{
    size_t count = inference->graph.block_count;
    struct hl_block_measures raw = {HL_NEW(double, count), HL_NEW(double, count)};
    int64_t *measured = HL_NEW(int64_t, count);
    bool ran = false;
    hl_profile_match_measure(&inference->function->match, record, inference->expected, raw);
    for (size_t i = 0; i < count; i++) {
        measured[i] = scaled(inference, raw.counts[i]);
        inference->bounds[i] = scaled(inference, raw.bounds[i]);
        ran |= measured[i] > 0;
    }
    free(raw.counts);
    free(raw.bounds);
    if (!ran)
        free(measured);
    return ran ? measured : NULL;
}

/* Where this record determines all the edges of a branch, later records follow it.  The edges of a
   block are neighbours. */
static void learn_probabilities(struct inference *inference, const int64_t *flow,
                                const bool *determined)
{
    struct hl_flow_edge *edges = inference->edges;
    const struct hl_flow_edge *estimated = inference->function->match.cfg->edges.items;
    size_t count = inference->function->match.cfg->edges.count;
    for (size_t first = 0, end; first < count; first = end) {
        bool all_determined = true;
        for (end = first; end < count && edges[end].source == edges[first].source; end++)
            all_determined &= determined[end];
        double sum = 0;
        for (size_t i = first; all_determined && i < end; i++)
            sum += inference->observed[i] += (double)flow[i];
        for (size_t i = first; sum && i < end; i++)
            edges[i].probability = (float)(learned_share * inference->observed[i] / sum +
                                           (1 - learned_share) * estimated[i].probability);
    }
}

/* A block's count is implied if all its edges on one side are determined. */
static void find_origins(const struct hl_flow_graph *graph, const int64_t *measured,
                         const bool *determined, struct hl_evidence *blocks)
{
    bool *open_in = HL_NEW(bool, graph->block_count), *open_out = HL_NEW(bool, graph->block_count);
    for (size_t i = 0; i < graph->edge_count; i++) {
        open_in[graph->edges[i].target] |= !determined[i];
        open_out[graph->edges[i].source] |= !determined[i];
    }
    for (size_t i = 0; i < graph->block_count; i++)
        blocks[i].origin = measured[i] != HL_FLOW_UNKNOWN ? HL_MEASURED
                           : open_in[i] && open_out[i]    ? HL_GUESSED
                                                          : HL_IMPLIED;
    free(open_in);
    free(open_out);
}

/* The profile has the samples of a whole record.  A block was in at most as many as it has counts.
   It was in at least its share of them if it came in runs as long as those of the record's most
   frequent block.  The estimate is the geometric mean of those bounds. */
static void estimate_samples(const struct inference *inference, const struct hl_node *record,
                             struct hl_block_counts *counts)
{
    const struct hl_profile_loader *loader = inference->loader;
    double scale = loader->count_scale;
    counts->samples = record->samples ? (double)record->samples
                                      : ceil(counts->total / scale / loader->params->sample_counts);
    for (size_t i = 0; i < inference->graph.block_count; i++) {
        double count = counts->blocks[i].count;
        double most = fmin(count / scale, counts->samples);
        double least = fmin(most, fmax(1, counts->samples * count / counts->highest));
        counts->blocks[i].samples =
            (float)(loader->profile->exact ? count / scale : sqrt(least * most));
    }
}

static struct hl_block_counts infer_record(struct inference *inference,
                                           const struct hl_node *record)
{
    const struct hl_flow_graph *graph = &inference->graph;
    struct hl_block_counts counts = {0};
    int64_t *measured = measure(inference, record);
    if (!measured)
        return counts;
    int64_t *flow = HL_NEW(int64_t, graph->edge_count), *sum = inference->function->edges;
    bool *determined = HL_NEW(bool, graph->edge_count);
    enum hl_flow_errors errors =
        inference->loader->profile->probe_based ? HL_COUNTS_GET_LOST : HL_COUNTS_ARE_NOISY;
    hl_flow_infer(
        graph, (struct hl_measurements){measured, scaled(inference, 1), errors, inference->bounds},
        flow, determined);
    learn_probabilities(inference, flow, determined);
    for (size_t i = 0; i < graph->edge_count; i++)
        sum[i] = MIN(sum[i] + flow[i], HL_FLOW_MAX_COUNT);

    int64_t *inferred = HL_NEW(int64_t, graph->block_count);
    hl_flow_block_counts(graph, flow, inferred);
    counts.blocks = HL_NEW(struct hl_evidence, graph->block_count);
    find_origins(graph, measured, determined, counts.blocks);
    for (size_t i = 0; i < graph->block_count; i++) {
        double count = (double)(measured[i] == HL_FLOW_UNKNOWN ? inferred[i] : measured[i]);
        counts.blocks[i].count = count;
        counts.total += count;
        counts.highest = fmax(counts.highest, count);
    }
    estimate_samples(inference, record, &counts);
    free(inferred);
    free(determined);
    free(flow);
    free(measured);
    return counts;
}

static void infer_function(const struct hl_profile_loader *loader,
                           struct hl_function_counts *function)
{
    size_t count = function->records.count;
    function->of_record = HL_NEW(struct hl_block_counts, count);
    if (function->match.kind == HL_PROFILE_UNMATCHED)
        return;
    struct inference inference = {.loader = loader, .function = function};
    build_graph(&inference);
    if (function->match.kind == HL_PROFILE_BY_LINES)
        inference.expected = static_frequencies(&inference.graph);
    inference.bounds = HL_NEW(int64_t, inference.graph.block_count);
    inference.observed = HL_NEW(double, inference.graph.edge_count);
    function->edges = HL_NEW(int64_t, inference.graph.edge_count);

    struct hl_weighted_counts *parts = HL_NEW(struct hl_weighted_counts, count);
    for (size_t i = 0; i < count; i++) {
        function->of_record[i] = infer_record(&inference, function->records.items[i]);
        parts[i] = (struct hl_weighted_counts){&function->of_record[i], 1};
    }
    function->all = hl_sum_of_counts(parts, count, function->match.cfg->block_count, HL_GUESSED);
    free(parts);
    free(inference.observed);
    free(inference.bounds);
    free(inference.expected);
    free(inference.edges);
}

const struct hl_function_counts *hl_loader_counts(struct hl_profile_loader *loader,
                                                  const struct hl_probe_cfg *cfg)
{
    if (!cfg->profile_name || !cfg->probes.count)
        return NULL;
    struct hl_loaded_function *function;
    HASH_FIND_PTR(loader->functions, &cfg, function);
    if (function)
        return &function->counts;

    struct hl_records records = hl_loader_records(loader, cfg->profile_name);
    if (!records.count)
        return NULL;
    function = HL_NEW(struct hl_loaded_function, 1);
    function->cfg = cfg;
    HASH_ADD_PTR(loader->functions, cfg, function);
    struct hl_function_counts *counts = &function->counts;
    counts->records = records;
    hl_profile_match_init(&counts->match, cfg, loader->profile, counts->records, loader->params);
    infer_function(loader, counts);
    return counts;
}
