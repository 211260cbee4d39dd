#include "core/profile_match.h"

#include "analysis/stale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWN = -1 };

/* Records can differ in their checksums, as when a function has the same name in two versions of a
   header.  This prefers the function's current checksum, and otherwise takes that of the record
   with the highest total.  An empty record without a checksum contradicts nothing. */
static uint64_t choose_checksum(const struct hl_probe_cfg *cfg, struct hl_records records)
{
    const struct hl_node *busiest = records.items[0];
    HL_EACH(record, records) {
        if ((*record)->checksum == cfg->checksum)
            return cfg->checksum;
        if ((*record)->total > busiest->total)
            busiest = *record;
    }
    return busiest->checksum || busiest->total ? busiest->checksum : cfg->checksum;
}

static void match_stale(struct hl_profile_match *match, const struct hl_profile *profile,
                        struct hl_records all, int min_percent)
{
    struct hl_records records = {0};
    HL_EACH(record, all)
        if ((*record)->checksum == match->checksum)
            *HL_PUSH(records) = *record;
    struct hl_stale_profile old = {hl_profile_shapes(profile, all.items[0]->name), records.items,
                                   records.count};

    size_t count = match->cfg->probes.count;
    struct hl_stale_probe *probes = HL_NEW(struct hl_stale_probe, count);
    for (size_t i = 0; i < count; i++) {
        const struct hl_probe *probe = &match->cfg->probes.items[i];
        probes[i] = (struct hl_stale_probe){probe->shape, probe->callee};
    }
    match->old_numbers = HL_NEW(uint32_t, count);
    match->matched_probes = hl_stale_match(&old, probes, count, match->old_numbers);
    bool enough = match->matched_probes * 100 >= count * min_percent;
    match->kind = enough ? HL_PROFILE_STALE : HL_PROFILE_UNMATCHED;
    free(probes);
    free(records.items);
}

static uint32_t probe_of_block(const struct hl_probe_cfg *cfg, uint32_t call)
{
    while (call > 1 && hl_probe_of(cfg, call)->kind != HOTLINE_BLOCK)
        call--;
    return call;
}

/* Zero for twins.  The names are interned, so equal ones have one address. */
static int compare_calls(const struct hl_call *a, const struct hl_call *b)
{
    if (a->callee == b->callee)
        return HL_COMPARE(a->block_shape, b->block_shape);
    return a->callee && b->callee ? strcmp(a->callee, b->callee) : a->callee ? 1 : -1;
}

static int twins_together(const void *left, const void *right)
{
    const struct hl_call *a = left, *b = right;
    int order = compare_calls(a, b);
    return order ? order : HL_COMPARE(a->probe, b->probe);
}

static void list_calls(struct hl_profile_match *match)
{
    const struct hl_probe_cfg *cfg = match->cfg;
    for (uint32_t id = 1; id <= cfg->probes.count; id++) {
        const struct hl_probe *probe = hl_probe_of(cfg, id);
        if (probe->kind == HOTLINE_BLOCK)
            continue;
        hl_shape shape = probe->callee ? 0 : hl_probe_of(cfg, probe_of_block(cfg, id))->shape;
        *HL_PUSH(match->calls) = (struct hl_call){probe->callee, shape, id};
    }
    HL_SORT(match->calls, twins_together);
}

void hl_profile_match_init(struct hl_profile_match *match, const struct hl_probe_cfg *cfg,
                           const struct hl_profile *profile, struct hl_records records,
                           const struct hl_params *params)
{
    *match = (struct hl_profile_match){
        cfg, profile->probe_based ? HL_PROFILE_MATCHED : HL_PROFILE_BY_LINES,
        choose_checksum(cfg, records), .matched_probes = cfg->probes.count};
    if (profile->probe_based && match->checksum != cfg->checksum)
        match_stale(match, profile, records, params->stale_min_percent);
    match->exact = profile->exact && match->kind == HL_PROFILE_MATCHED;
    list_calls(match);
}

void hl_profile_match_release(struct hl_profile_match *match)
{
    free(match->old_numbers);
    free(match->calls.items);
}

/* Line offsets are kept to 16 bits, as in LLVM. */
static uint32_t line_offset(int32_t line)
{
    return (uint16_t)line;
}

static uint32_t old_number(const struct hl_profile_match *match, uint32_t probe)
{
    return match->old_numbers ? match->old_numbers[probe - 1] : probe;
}

int64_t hl_profile_match_offset(const struct hl_profile_match *match, uint32_t probe)
{
    const struct hl_probe *call = hl_probe_of(match->cfg, probe);
    if (call && match->kind == HL_PROFILE_BY_LINES)
        return line_offset(call->line);
    return call && old_number(match, probe) ? (int64_t)old_number(match, probe) : -1;
}

struct hl_counts hl_counts_at_offset(const struct hl_node *record, int64_t offset)
{
    const struct hl_counts *all = &record->counts;
    size_t first = offset < 0 ? all->count : hl_counts_search(all, (struct hl_location){offset, 0});
    size_t end = first;
    while (end < all->count && all->items[end].location.offset == offset)
        end++;
    return (struct hl_counts){end > first ? &all->items[first] : NULL, end - first};
}

static double highest_at(const struct hl_node *record, uint32_t offset)
{
    double highest = UNKNOWN;
    struct hl_counts counts = hl_counts_at_offset(record, offset);
    HL_EACH(count, counts)
        highest = fmax(highest, (double)count->count);
    return highest;
}

/* Tail calls and duplicated epilogues bypass a return block that several paths share, so sampling
   finds too few counts there.  Inference does better without them. */
static void forget_shared_returns(const struct hl_probe_cfg *cfg, double *measured)
{
    struct hl_flow_graph graph = hl_flow_graph_of(cfg);
    bool *shared = hl_flow_shared_returns(&graph);
    for (uint32_t block = 0; block < cfg->block_count; block++)
        if (shared[block])
            measured[block] = UNKNOWN;
    free(shared);
}

static int by_value(const void *left, const void *right)
{
    return HL_COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* The sorted offsets of the calls that have a record of their callee below them. */
struct offsets {
    int64_t *items;
    size_t count;
};

static struct offsets calls_with_callees(const struct hl_node *record)
{
    struct offsets offsets = {0};
    HL_EACH(callee, record->callees)
        if ((*callee)->total || (*callee)->callees.count)
            *HL_PUSH(offsets) = (*callee)->site.offset;
    HL_SORT(offsets, by_value);
    return offsets;
}

static bool has_callee(const struct hl_profile_match *match, struct offsets calls, uint32_t probe)
{
    int64_t offset = hl_profile_match_offset(match, probe);
    return calls.count && bsearch(&offset, calls.items, calls.count, sizeof offset, by_value);
}

static double count_of(const struct hl_profile_match *match, const struct hl_node *record,
                       uint32_t probe)
{
    return old_number(match, probe) ? highest_at(record, old_number(match, probe)) : UNKNOWN;
}

/* A block takes the count of its first call that has one, or else that of its own probe.  GCC may
   move or drop a block's probe on some paths, but a call is counted wherever it is made.  An exact
   count of a block is always right, while that of a call leaves out its inlined copies. */
static void measure_probes(const struct hl_profile_match *match, const struct hl_node *record,
                           double *measured)
{
    bool is_final = false;
    for (uint32_t id = 1; id <= match->cfg->probes.count; id++) {
        const struct hl_probe *probe = hl_probe_of(match->cfg, id);
        double count = count_of(match, record, id);
        is_final &= probe->kind != HOTLINE_BLOCK;
        if (count >= 0 && !is_final) {
            measured[probe->block] = count;
            is_final = probe->kind != HOTLINE_BLOCK || match->exact;
        }
    }
}

/* A set of twins, within the calls of a match. */
struct calls {
    const struct hl_call *items;
    size_t count;
};

/* Cross-jumping makes one instruction of several calls of a function, such as those of a write
   barrier in an interpreter.  One of them then has the counts of all, and the others have none.
   So if some of a set of twins have vanished, the blocks of the rest go by their own probes.  What
   those do not explain was made by the calls in blocks without a count.  Each is held to twice an
   even share of it, or else all of them together could be guessed at many times as much.

   An indirect call can also vanish because its target is inlined and leaves no code, while its
   twins call something else.  So there each count bounds only its own call. */
static void bound_merged_calls(const struct hl_profile_match *match, const struct hl_node *record,
                               struct calls calls, struct offsets with_callees,
                               struct hl_block_measures blocks)
{
    const struct hl_probe_cfg *cfg = match->cfg;
    bool some_vanished = false, some_remain = false;
    HL_EACH(call, calls) {
        bool remains = count_of(match, record, call->probe) >= 0;
        some_remain |= remains;
        some_vanished |= !remains && !has_callee(match, with_callees, call->probe);
    }
    if (!some_vanished || !some_remain)
        return;
    double unexplained = 0;
    HL_ARRAY(uint32_t) open = {0};
    HL_EACH(call, calls) {
        uint32_t block = hl_probe_of(cfg, call->probe)->block;
        double count = count_of(match, record, call->probe);
        if (count < 0 && has_callee(match, with_callees, call->probe))
            continue; /* it was inlined */
        if (count > 0 && blocks.counts[block] == count)
            blocks.counts[block] = count_of(match, record, probe_of_block(cfg, call->probe));
        unexplained += count > 0 ? fmax(count - fmax(blocks.counts[block], 0), 0) : 0;
        if (blocks.counts[block] < 0 && call->callee)
            *HL_PUSH(open) = block;
        else if (blocks.counts[block] < 0 && count > 0)
            blocks.bounds[block] = fmin(blocks.bounds[block], count);
    }
    HL_EACH(block, open) {
        blocks.bounds[*block] =
            fmin(blocks.bounds[*block], unexplained * fmin(2 / (double)open.count, 1));
        if (!unexplained)
            blocks.counts[*block] = 0;
    }
    free(open.items);
}

static void bound_all_merged_calls(const struct hl_profile_match *match,
                                   const struct hl_node *record, struct offsets with_callees,
                                   struct hl_block_measures blocks)
{
    const struct hl_call *calls = match->calls.items;
    for (size_t first = 0, end = 0; first < match->calls.count; first = end) {
        while (end < match->calls.count && !compare_calls(&calls[end], &calls[first]))
            end++;
        bound_merged_calls(match, record, (struct calls){&calls[first], end - first}, with_callees,
                           blocks);
    }
}

static int by_line(const void *left, const void *right)
{
    const struct hl_block_line *a = left, *b = right;
    return a->line != b->line ? HL_COMPARE(a->line, b->line) : HL_COMPARE(a->block, b->block);
}

/* A line's count is that of its most frequent instruction.  A line can have code in several blocks,
   as a macro or a loop header does.  Its count then goes to the block that is expected to run most
   often, and says nothing of the others, unless it is zero. */
static void measure_lines(const struct hl_profile_match *match, const struct hl_node *record,
                          const int64_t *expected, double *measured)
{
    HL_ARRAY(struct hl_block_line) lines = {0};
    HL_EACH(line, match->cfg->lines)
        *HL_PUSH(lines) = *line;
    HL_SORT(lines, by_line);
    for (size_t first = 0, end; first < lines.count; first = end) {
        double count = highest_at(record, line_offset(lines.items[first].line));
        uint32_t likeliest = lines.items[first].block;
        for (end = first; end < lines.count && lines.items[end].line == lines.items[first].line;
             end++) {
            uint32_t block = lines.items[end].block;
            if (count == 0)
                measured[block] = fmax(measured[block], 0);
            if (expected[block] > expected[likeliest])
                likeliest = block;
        }
        measured[likeliest] = fmax(measured[likeliest], count);
    }
    free(lines.items);
}

/* A call that lasts long is seldom sampled itself.  But if its callee was, it was made. */
static void count_calls_on_stack(const struct hl_profile_match *match, const struct hl_node *record,
                                 struct offsets with_callees, double *measured)
{
    for (uint32_t id = 1; with_callees.count && id <= match->cfg->probes.count; id++) {
        const struct hl_probe *probe = hl_probe_of(match->cfg, id);
        if (probe->kind != HOTLINE_BLOCK && (measured[probe->block] == 0 || !record->total) &&
            has_callee(match, with_callees, id))
            measured[probe->block] = 1;
    }
}

void hl_profile_match_measure(const struct hl_profile_match *match, const struct hl_node *record,
                              const int64_t *expected, struct hl_block_measures blocks)
{
    for (uint32_t block = 0; block < match->cfg->block_count; block++) {
        blocks.counts[block] = UNKNOWN;
        blocks.bounds[block] = INFINITY;
    }
    struct offsets with_callees = calls_with_callees(record);
    if (match->kind == HL_PROFILE_BY_LINES) {
        measure_lines(match, record, expected, blocks.counts);
    } else if (record->checksum == match->checksum) {
        measure_probes(match, record, blocks.counts);
        if (!match->exact)
            forget_shared_returns(match->cfg, blocks.counts);
        if (!match->exact && match->kind == HL_PROFILE_MATCHED)
            bound_all_merged_calls(match, record, with_callees, blocks);
    }
    if (!record->checksum || record->checksum == match->checksum)
        count_calls_on_stack(match, record, with_callees, blocks.counts);
    if (record->head && blocks.counts[1] <= 0)
        blocks.counts[0] = (double)record->head;
    free(with_callees.items);
}
