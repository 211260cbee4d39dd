#include "fit.h"

#include "analysis/stale.h"

#include <math.h>
#include <stdlib.h>

enum { UNKNOWN = -1, MIN_MATCHED_PERCENT = 40 };

/* Today's checksum if a record has it, and otherwise that of the busiest record.  An empty record
   needs none. */
static uint64_t choose_checksum(const struct hl_outline *outline, struct hl_records records)
{
    const struct hl_node *busiest = records.items[0];
    HL_EACH(record, records) {
        if ((*record)->checksum == outline->checksum)
            return outline->checksum;
        if ((*record)->total > busiest->total)
            busiest = *record;
    }
    return busiest->checksum || busiest->total ? busiest->checksum : outline->checksum;
}

static void match_stale(struct hl_fit *fit, const struct hl_profile *profile, struct hl_records all)
{
    struct hl_records records = {0};
    HL_EACH(record, all)
        if ((*record)->checksum == fit->checksum)
            *HL_PUSH(records) = *record;
    struct hl_stale_profile old = {hl_profile_shapes(profile, all.items[0]->name), records.items,
                                   records.count};

    size_t count = fit->outline->probes.count;
    struct hl_stale_probe *probes = HL_NEW(struct hl_stale_probe, count);
    for (size_t i = 0; i < count; i++) {
        const struct hl_probe *probe = &fit->outline->probes.items[i];
        probes[i] = (struct hl_stale_probe){probe->shape, probe->callee};
    }
    fit->old_numbers = HL_NEW(uint32_t, count);
    fit->matched_probes = hl_stale_match(&old, probes, count, fit->old_numbers);
    bool enough = fit->matched_probes * 100 >= count * MIN_MATCHED_PERCENT;
    fit->kind = enough ? HL_FIT_STALE : HL_FIT_LOST;
    free(probes);
    free(records.items);
}

void hl_fit_init(struct hl_fit *fit, const struct hl_outline *outline,
                 const struct hl_profile *profile, struct hl_records records)
{
    *fit =
        (struct hl_fit){outline, profile->probe_based ? HL_FIT_CURRENT : HL_FIT_LINES,
                        choose_checksum(outline, records), .matched_probes = outline->probes.count};
    if (profile->probe_based && fit->checksum != outline->checksum)
        match_stale(fit, profile, records);
    fit->exact = profile->exact && fit->kind == HL_FIT_CURRENT;
}

void hl_fit_release(struct hl_fit *fit)
{
    free(fit->old_numbers);
}

/* Line offsets are kept to 16 bits, as in LLVM. */
static uint32_t line_offset(int32_t line)
{
    return (uint16_t)line;
}

static uint32_t old_number(const struct hl_fit *fit, uint32_t probe)
{
    return fit->old_numbers ? fit->old_numbers[probe - 1] : probe;
}

bool hl_fit_is_at(const struct hl_fit *fit, uint32_t probe, struct hl_location location)
{
    const struct hl_probe *call = hl_outline_probe(fit->outline, probe);
    if (!call)
        return false;
    if (fit->kind == HL_FIT_LINES)
        return location.offset == line_offset(call->line);
    return location.offset && location.offset == old_number(fit, probe);
}

/* The counts that a record has at an offset, whatever their discriminators. */
static struct span {
    const struct hl_count *items;
    size_t count;
} counts_at(const struct hl_node *record, uint32_t offset)
{
    size_t low = 0, high = record->counts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (record->counts.items[middle].location.offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < record->counts.count && record->counts.items[high].location.offset == offset)
        high++;
    return high > low ? (struct span){&record->counts.items[low], high - low} : (struct span){0};
}

static double highest_at(const struct hl_node *record, uint32_t offset)
{
    double highest = UNKNOWN;
    struct span counts = counts_at(record, offset);
    HL_EACH(count, counts)
        highest = fmax(highest, (double)count->count);
    return highest;
}

static void forget_shared_returns(const struct hl_outline *outline, double *measured)
{
    bool *shared = hl_flow_shared_returns(
        &(struct hl_flow_graph){outline->block_count, outline->edges.count, outline->edges.items});
    for (uint32_t block = 0; block < outline->block_count; block++)
        if (shared[block])
            measured[block] = UNKNOWN;
    free(shared);
}

static void measure_probes(const struct hl_fit *fit, const struct hl_node *record, double *measured)
{
    const struct hl_outline *outline = fit->outline;
    for (uint32_t id = 1; id <= outline->probes.count; id++) {
        double *block = &measured[hl_outline_probe(outline, id)->block];
        if (*block < 0 && old_number(fit, id))
            *block = highest_at(record, old_number(fit, id));
    }
    if (!fit->exact)
        forget_shared_returns(outline, measured);
}

static int by_line(const void *left, const void *right)
{
    const struct hl_block_line *a = left, *b = right;
    return a->line != b->line ? HL_COMPARE(a->line, b->line) : HL_COMPARE(a->block, b->block);
}

/* A line's count is that of its busiest instruction.  If it has code in several blocks, as a macro
   or a loop header does, the count says nothing of the others, unless it is zero. */
static void measure_lines(const struct hl_fit *fit, const struct hl_node *record,
                          const int64_t *expected, double *measured)
{
    HL_ARRAY(struct hl_block_line) lines = {0};
    HL_EACH(line, fit->outline->lines)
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

void hl_fit_measure(const struct hl_fit *fit, const struct hl_node *record, const int64_t *expected,
                    double *measured)
{
    for (uint32_t block = 0; block < fit->outline->block_count; block++)
        measured[block] = UNKNOWN;
    if (fit->kind == HL_FIT_LINES)
        measure_lines(fit, record, expected, measured);
    else if (record->checksum == fit->checksum)
        measure_probes(fit, record, measured);
    if (record->head && measured[1] <= 0)
        measured[0] = (double)record->head;
}
