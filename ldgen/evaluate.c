/* Applies the page model of analysis/pages.h.  For a profile, the hottest units that have some
   share of the counts are taken for one trace, which gives the pages that they lie on. */
#include "evaluate.h"

#include "hot.h"
#include "relink.h"

#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

/* Where the units lie in each order. */
struct orders {
    struct hl_extent *original, *ldgen;
    struct hl_extent *traced; /* by the traces alone; NULL if that is ldgen's order */
};

static struct orders orders_of(const struct program *program, const struct layout *layout)
{
    const unit_list *traced = &layout->traced_order;
    if (program->addresses.count)
        return (struct orders){linked_extents(program),
                               relinked_extents(program, layout, &layout->code),
                               traced->count ? relinked_extents(program, layout, traced) : NULL};
    return (struct orders){program_lay_out(program, &(unit_list){0}),
                           layout_extents(program, layout),
                           traced->count ? program_lay_out(program, traced) : NULL};
}

static void orders_free(struct orders *orders)
{
    free(orders->original);
    free(orders->ldgen);
    free(orders->traced);
}

static struct hl_pages touched(const struct hl_traces *traces, const struct hl_extent *extents,
                               uint64_t page_size)
{
    return hl_pages_touched(traces->items, traces->count, extents, page_size);
}

void report_pages(const struct program *program, const struct layout *layout,
                  const struct hl_traces *traces, uint64_t page_size)
{
    struct hl_traces runs = with_start_files(program, traces);
    struct orders orders = orders_of(program, layout);
    struct hl_pages after = touched(&runs, orders.ldgen, page_size);
    hl_note("predicted pages touched (%ju bytes each): %.1f before, %.1f after",
            (uintmax_t)page_size, touched(&runs, orders.original, page_size).end, after.end);
    if (program->objects.count)
        hl_note(
            "  the start files and the PLT add a few to both; the linked binary would show them");
    if (orders.traced) {
        struct hl_pages alone = touched(&runs, orders.traced, page_size);
        hl_note("  packing the hot code costs %.1f pages by the end of a run, and %.1f on average "
                "during it; --hot 0 leaves it in the traces' order",
                after.end - alone.end, after.area - alone.area);
    }
    hl_traces_free(&runs);
    orders_free(&orders);
}

static void print_trace_row(const char *order, uint64_t page_size, struct hl_pages pages)
{
    printf("%-9s %10ju %10.2f %10.2f\n", order, (uintmax_t)page_size, pages.end, pages.area);
}

void print_trace_table(const struct program *program, const struct layout *layout,
                       const struct hl_traces *traces, uint64_t page_size)
{
    struct hl_traces runs = with_start_files(program, traces);
    const uint64_t sizes[] = {HL_HARDWARE_PAGE_SIZE, page_size};
    struct orders orders = orders_of(program, layout);
    printf("%-9s %10s %10s %10s\n", "order", "page-size", "end", "area");
    for (size_t i = page_size == HL_HARDWARE_PAGE_SIZE; i < HL_LENGTH(sizes); i++) {
        print_trace_row("original", sizes[i], touched(&runs, orders.original, sizes[i]));
        if (orders.traced)
            print_trace_row("unpacked", sizes[i], touched(&runs, orders.traced, sizes[i]));
        print_trace_row("ldgen", sizes[i], touched(&runs, orders.ldgen, sizes[i]));
        print_trace_row("bound", sizes[i],
                        hl_pages_bound(runs.items, runs.count, orders.original, sizes[i]));
    }
    hl_traces_free(&runs);
    orders_free(&orders);
}

/* The caller frees the items. */
static unit_list hottest_in(const struct modules *modules, const struct module *module,
                            const struct weights *weights, double percent)
{
    unit_list all = hottest_units(modules->whole, weights, percent);
    unit_list own = module_select(module, all.items, all.count);
    free(all.items);
    return own;
}

static double pages_of(const unit_list *units, const struct hl_extent *extents, uint64_t page_size)
{
    struct hl_trace trace = {.weight = 1, .functions = {units->items, units->count}};
    return hl_pages_touched(&trace, 1, extents, page_size).end;
}

void report_hot_pages(const struct modules *modules, const struct module *module,
                      const struct layout *layout, const struct weights *weights, double percent,
                      uint64_t page_size)
{
    unit_list units = hottest_in(modules, module, weights, percent);
    struct orders orders = orders_of(&module->program, layout);
    double counts = 0;
    HL_EACH(unit, units)
        counts += weights->counts[module->first_unit + *unit];
    if (units.count)
        hl_note("%.1f%% of the counts are in %zu sections, %ju bytes; their pages (%ju bytes "
                "each): %.0f before, %.0f after",
                100 * counts / weights->total, units.count,
                (uintmax_t)program_size(&module->program, &units), (uintmax_t)page_size,
                pages_of(&units, orders.original, page_size),
                pages_of(&units, orders.ldgen, page_size));
    else
        hl_note("none of the hot code is here");
    orders_free(&orders);
    free(units.items);
}

void print_count_table(const struct modules *modules, const struct module *module,
                       const struct layout *layout, const struct weights *weights,
                       uint64_t page_size)
{
    static const double percents[] = {50, 90, 99, 100};
    HL_ARRAY(uint64_t) sizes = {0};
    if (page_size != HL_HARDWARE_PAGE_SIZE)
        *HL_PUSH(sizes) = HL_HARDWARE_PAGE_SIZE;
    *HL_PUSH(sizes) = page_size;
    if (layout->huge.end && page_size != HUGE_PAGE_SIZE)
        *HL_PUSH(sizes) = HUGE_PAGE_SIZE;

    struct orders orders = orders_of(&module->program, layout);
    printf("%-9s %10s %10s %10s %10s %10s\n", "counts", "page-size", "bytes", "original", "ldgen",
           "bound");
    for (size_t i = 0; i < HL_LENGTH(percents); i++) {
        unit_list units = hottest_in(modules, module, weights, percents[i]);
        uintmax_t bytes = program_size(&module->program, &units);
        HL_EACH(size, sizes)
            printf("%3.0f%%%5s %10ju %10ju %10.0f %10.0f %10ju\n", percents[i], "",
                   (uintmax_t)*size, bytes, pages_of(&units, orders.original, *size),
                   pages_of(&units, orders.ldgen, *size), (bytes + *size - 1) / *size);
        free(units.items);
    }
    orders_free(&orders);
    free(sizes.items);
}
