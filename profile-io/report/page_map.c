/* Writes which pages of a binary's code the traces touch, as JSON:

       {traced, found: the number of traced functions, and of those that the binary has,
        start: the address of page 0, in hex, first: the first page of code, end: one past the last,
        means:   [[page size, pages that a trace touches, the lower bound for any order], ...],
        touched: [[page, share of the traces, its first traced function, how many it has], ...]}

   The map is in hardware pages of 4 KiB. analysis/pages.c describes the model. */
#include "report/sections.h"

#include "analysis/matching.h"
#include "analysis/pages.h"
#include "binary/start_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Code that lies further than this from the start of the first executable segment is left out. */
#define MAX_SPAN (UINT64_C(1) << 32)

struct placement {
    const struct hl_symbols *symbols;
    uint64_t start, first, end;       /* of the code; the last two count from `start` */
    struct hl_extent *extents;        /* by symbol, from `start` */
    HL_ARRAY(struct hl_trace) traces; /* the traces, with symbols in place of names */
    HL_ARRAY(uint32_t) start_files;   /* their symbols */
    size_t *last_trace;               /* by symbol: the last that has it, from 1 */
    size_t found;
};

static void find_code(struct placement *placement, const struct hl_binary *binary)
{
    uint64_t first = UINT64_MAX;
    HL_EACH(segment, binary->segments)
        if (segment->executable && segment->address < first)
            first = segment->address;
    placement->first = placement->end = first % HL_DEFAULT_PAGE_SIZE;
    placement->start = first - placement->first;
    HL_EACH(segment, binary->segments) {
        uint64_t end = segment->address - placement->start + segment->size;
        if (segment->executable && end > placement->end && end <= MAX_SPAN)
            placement->end = end;
    }
}

typedef HL_ARRAY(uint32_t) symbol_list;

/* Returns, by identity number, the function's symbols: its own, and those of its clones and cold
   parts.  Also sets the extents. */
static symbol_list *place_functions(struct placement *placement)
{
    const struct hl_symbols *symbols = placement->symbols;
    symbol_list *families = HL_NEW(symbol_list, symbols->identities.count);
    placement->extents = HL_NEW(struct hl_extent, symbols->count);
    for (uint32_t i = 0; i < symbols->count; i++) {
        const struct hl_symbol *symbol = &symbols->items[i];
        uint64_t offset = symbol->address - placement->start;
        if (offset >= placement->end || symbol->size > placement->end - offset)
            continue;
        placement->extents[i] = (struct hl_extent){offset, symbol->size};
        *HL_PUSH(families[hl_name_number(symbol->identity)]) = i;
        if (hl_is_from_start_files(symbol->name))
            *HL_PUSH(placement->start_files) = i;
    }
    return families;
}

static const char *suffix_of(const char *name)
{
    struct hl_text function = hl_bare_name(hl_text_of(name));
    return function.start + function.length;
}

/* What a traced name stands for. */
struct traced_name {
    symbol_list family; /* a shallow copy; empty if the binary lacks the function */
    const char *suffix;
    bool has_symbol; /* one of the family has that very suffix */
};

static struct traced_name *match_names(struct placement *placement, const struct hl_names *traced,
                                       const symbol_list *families)
{
    const struct hl_names *identities = &placement->symbols->identities;
    struct hl_matcher *matcher = hl_matcher_new();
    for (size_t i = 0; i < identities->count; i++)
        if (families[i].count)
            hl_matcher_add(matcher, hl_text_of(identities->items[i]), i);
    struct traced_name *names = HL_NEW(struct traced_name, traced->count);
    for (size_t i = 0, number; i < traced->count; i++) {
        names[i].suffix = suffix_of(traced->items[i]);
        if (hl_matcher_find(matcher, hl_text_of(traced->items[i]), &number) <= HL_MATCH_AMBIGUOUS)
            continue;
        placement->found++;
        names[i].family = families[number];
        HL_EACH(symbol, names[i].family)
            names[i].has_symbol |=
                !strcmp(names[i].suffix, suffix_of(placement->symbols->items[*symbol].name));
    }
    hl_matcher_free(matcher);
    return names;
}

/* These are ldgen's rules.  A trace of a binary names each clone and cold part that ran.  One of
   source functions cannot tell the clones apart, so its names stand for all of them. */
static bool stands_for(const struct traced_name *name, const struct hl_symbol *symbol,
                       bool names_symbols)
{
    const char *suffix = suffix_of(symbol->name);
    return names_symbols && name->has_symbol
               ? !strcmp(name->suffix, suffix)
               : !strstr(name->suffix, ".cold") == !strstr(suffix, ".cold");
}

/* Adds the first of the symbol's aliases, unless the trace has it already. */
static void add_symbol(struct placement *placement, struct hl_trace *placed, uint32_t symbol)
{
    const struct hl_symbol *symbols = placement->symbols->items;
    while (symbol && symbols[symbol - 1].address == symbols[symbol].address)
        symbol--;
    if (placement->last_trace[symbol] != placement->traces.count + 1)
        *HL_PUSH(placed->functions) = symbol;
    placement->last_trace[symbol] = placement->traces.count + 1;
}

/* Rewrites a trace from names to symbols.  One with no function of this binary is from another
   program, and is left out. */
static void place_trace(struct placement *placement, const struct hl_trace *trace,
                        const struct traced_name *names)
{
    struct hl_trace placed = {.weight = trace->weight};
    bool names_symbols = false;
    HL_EACH(name, trace->functions)
        names_symbols |= *names[*name].suffix != '\0';
    HL_EACH(name, trace->functions)
        HL_EACH(symbol, names[*name].family)
            if (stands_for(&names[*name], &placement->symbols->items[*symbol], names_symbols))
                add_symbol(placement, &placed, *symbol);
    if (!placed.functions.count)
        return;
    HL_EACH(symbol, placement->start_files)
        add_symbol(placement, &placed, *symbol);
    *HL_PUSH(placement->traces) = placed;
}

static void place_traces(struct placement *placement, const struct hl_traces *traces)
{
    symbol_list *families = place_functions(placement);
    struct traced_name *names = match_names(placement, &traces->names, families);
    placement->last_trace = HL_NEW(size_t, placement->symbols->count);
    HL_EACH(trace, *traces)
        place_trace(placement, trace, names);
    for (size_t i = 0; i < placement->symbols->identities.count; i++)
        free(families[i].items);
    free(placement->last_trace);
    free(placement->start_files.items);
    free(names);
    free(families);
}

static void write_means(FILE *stream, const struct placement *placement)
{
    const uint64_t sizes[] = {HL_HARDWARE_PAGE_SIZE, HL_DEFAULT_PAGE_SIZE};
    const struct hl_trace *traces = placement->traces.items;
    for (size_t i = 0; i < HL_LENGTH(sizes); i++)
        fprintf(stream, "%s[%" PRIu64 ",%.2f,%.2f]", hl_report_separator(i), sizes[i],
                hl_pages_touched(traces, placement->traces.count, placement->extents, sizes[i]).end,
                hl_pages_bound(traces, placement->traces.count, placement->extents, sizes[i]).end);
}

struct page {
    double weight;
    const struct hl_trace *last_trace;
    uint32_t first_symbol, functions;
};

static void touch(struct page *pages, struct hl_extent extent, const struct hl_trace *placed,
                  uint32_t symbol, bool is_new)
{
    uint64_t last = hl_extent_last_page(extent, HL_HARDWARE_PAGE_SIZE);
    for (uint64_t i = extent.address / HL_HARDWARE_PAGE_SIZE; i <= last; i++) {
        struct page *page = &pages[i];
        page->weight += page->last_trace == placed ? 0 : (double)placed->weight;
        page->last_trace = placed;
        if (!page->functions || symbol < page->first_symbol)
            page->first_symbol = symbol;
        page->functions += is_new;
    }
}

static void write_touched(struct hl_report_writer *writer, const struct placement *placement,
                          size_t page_count)
{
    struct page *pages = HL_NEW(struct page, page_count);
    bool *seen = HL_NEW(bool, placement->symbols->count);
    double weight = 0;
    HL_EACH(placed, placement->traces) {
        weight += (double)placed->weight;
        HL_EACH(symbol, placed->functions) {
            touch(pages, placement->extents[*symbol], placed, *symbol, !seen[*symbol]);
            seen[*symbol] = true;
        }
    }
    for (size_t i = 0, written = 0; i < page_count; i++)
        if (pages[i].weight > 0)
            fprintf(
                writer->stream, "%s[%zu,%.3g,%" PRIu32 ",%" PRIu32 "]",
                hl_report_separator(written++), i, pages[i].weight / weight,
                hl_report_name(writer, placement->symbols->items[pages[i].first_symbol].identity),
                pages[i].functions);
    free(seen);
    free(pages);
}

void hl_report_page_map(struct hl_report_writer *writer, struct hl_report_binary *binary)
{
    const struct hl_traces *traces = writer->inputs->traces;
    struct placement placement = {.symbols = &binary->map.symbols};
    find_code(&placement, binary->map.binary);
    place_traces(&placement, traces);
    binary->traced_functions = placement.found;

    size_t end = (placement.end + HL_HARDWARE_PAGE_SIZE - 1) / HL_HARDWARE_PAGE_SIZE;
    fprintf(writer->stream,
            "{\"traced\":%zu,\"found\":%zu,\"start\":\"0x%" PRIx64 "\",\"first\":%" PRIu64
            ",\"end\":%zu,\"means\":[",
            traces->names.count, placement.found, placement.start,
            placement.first / HL_HARDWARE_PAGE_SIZE, end);
    write_means(writer->stream, &placement);
    fputs("],\"touched\":[", writer->stream);
    write_touched(writer, &placement, end);
    fputs("]}", writer->stream);
    HL_EACH(placed, placement.traces)
        hl_trace_free(placed);
    free(placement.traces.items);
    free(placement.extents);
}
