/* Puts the parts of a module's order together:

       start-up code   traced, and not hot                   order_traces.c
       hot code        has most of the profile's counts      order_calls.c
       warm code       has other counts, and is not traced   order_calls.c
       the rest        with --compress                       order_content.c

   Nearly all hot code is in some trace too, wherever it happened to be called first.  Left there,
   it would be spread over all the pages of code that runs once.  So it is taken out of the traces
   before they are ordered.  The price is that a process touches the hot pages early, and that a
   short run touches hot code that it does not need.  The summary shows that price, for which the
   traces are ordered a second time as they were. */
#include "layout.h"

#include "order.h"
#include "text_start.h"

#include <stdlib.h>

/* If the start-up and hot code fill at least this many pages, starting them at a page boundary
   gains more than the padding costs. */
enum { PAGES_WORTH_ALIGNING = 16 };

static void append(unit_list *list, const uint32_t *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *HL_PUSH(*list) = units[i];
}

static void order_traced(const struct program *program, const struct layout_plan *plan,
                         const struct hl_traces *traces, unit_list *order)
{
    if (traces->count && plan->keeps_trace_order)
        append(order, traces->items->functions.items, traces->items->functions.count);
    else if (traces->count)
        order_by_traces(program, traces, plan->settings, order);
}

/* Fills `rest` with the traces less their hot units, and returns whether they had any. */
static bool remove_hot_units(const struct program *program, const struct layout_plan *plan,
                             struct hl_traces *rest)
{
    bool *is_hot = program_membership(program, &plan->hot), found = false;
    HL_EACH(trace, *plan->traces) {
        struct hl_trace kept = {.weight = trace->weight};
        HL_EACH(unit, trace->functions)
            if (!is_hot[*unit])
                *HL_PUSH(kept.functions) = *unit;
        found |= kept.functions.count < trace->functions.count;
        if (kept.functions.count)
            *HL_PUSH(*rest) = kept;
    }
    free(is_hot);
    return found;
}

static void order_start_up(const struct program *program, const struct layout_plan *plan,
                           struct layout *layout)
{
    struct hl_traces rest = {0};
    if (plan->hot.count && remove_hot_units(program, plan, &rest)) {
        order_traced(program, plan, &rest, &layout->code);
        order_traced(program, plan, plan->traces, &layout->traced_order);
    } else {
        order_traced(program, plan, plan->traces, &layout->code);
    }
    hl_traces_free(&rest);
}

/* The hot code gets huge pages of its own, unless the start-up code fits in with it.  If nothing is
   known to be hot, all code that is known to run goes on them. */
static struct span choose_huge_span(const struct program *program, const struct layout_plan *plan,
                                    const struct layout *layout)
{
    if (!plan->has_hot_code)
        return (struct span){0, layout->code.count};
    if (!plan->hot.count)
        return (struct span){0, 0};
    struct span both = {0, layout->hot.end};
    return layout_huge_pages(program, layout, both) >
                   layout_huge_pages(program, layout, layout->hot)
               ? layout->hot
               : both;
}

struct layout lay_out(const struct program *program, const struct layout_plan *plan)
{
    const struct partition_settings *settings = plan->settings;
    struct layout layout = {.format = plan->format, .names_huge_span = plan->huge_pages};
    order_start_up(program, plan, &layout);
    layout.hot = (struct span){layout.code.count, layout.code.count + plan->hot.count};
    append(&layout.code, plan->hot.items, plan->hot.count);
    if (program_size(program, &layout.code) >= PAGES_WORTH_ALIGNING * settings->page_size)
        layout.alignment = settings->page_size;
    append(&layout.code, plan->warm.items, plan->warm.count);
    if (plan->huge_pages)
        layout.huge = choose_huge_span(program, plan, &layout);
    if (program->wants_data && program->objects.count)
        order_data(program, plan->traces, &layout.code, settings, &layout.data);
    if (plan->compress)
        order_by_content(program, &layout.code);
    layout.text_starts = take_text_starts(program, &layout.code);
    return layout;
}

void layout_free(struct layout *layout)
{
    free(layout->code.items);
    free(layout->data.items);
    free(layout->text_starts.items);
    free(layout->traced_order.items);
}

unit_list layout_part(const struct layout *layout, struct span span)
{
    return (unit_list){span.end > span.first ? layout->code.items + span.first : NULL,
                       span.end - span.first};
}

struct hl_extent *layout_extents(const struct program *program, const struct layout *layout)
{
    struct hl_extent *extents = program_lay_out(program, &layout->code);
    uint64_t start = layout->huge.end ? extents[layout->code.items[layout->huge.first]].address : 0;
    for (size_t unit = 0; start && unit < program->units.count; unit++)
        if (extents[unit].address >= start)
            extents[unit].address += -start % HUGE_PAGE_SIZE;
    return extents;
}

uint64_t layout_huge_pages(const struct program *program, const struct layout *layout,
                           struct span span)
{
    uint64_t end = 0;
    for (size_t i = span.first; i < span.end; i++) {
        const struct unit *unit = &program->units.items[layout->code.items[i]];
        end += (-end & (unit->alignment - 1)) + unit->size;
    }
    return (end + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE;
}
