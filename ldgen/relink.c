/* A linked binary shows what objects do not: the address at which .text starts, and the code that
   the linker adds.  Both cost pages.  Ordered code seldom starts on a page boundary, and each
   process runs some code that no order moves.  With the default script, a link looks like this:

       .init  .plt  .text                  .text.ordered      .fini
       xx           x   (crt1.o)           xxxxxxxxxxxxxxx    x         x: touched by each run

   So the prediction follows the linker: the rest of .text keeps its order and closes up, and the
   ordered code goes before or after it, as write.c describes for each format. */
#include "relink.h"

#include <stdlib.h>
#include <sys/param.h>

struct hl_extent *linked_extents(const struct program *program)
{
    size_t count = program->units.count;
    struct hl_extent *extents = HL_NEW(struct hl_extent, count + program->unmovable.count);
    for (size_t i = 0; i < count; i++)
        extents[i] = (struct hl_extent){program->addresses.items[i], program->units.items[i].size};
    for (size_t i = 0; i < program->unmovable.count; i++)
        extents[count + i] = program->unmovable.items[i];
    return extents;
}

struct link_model {
    const struct program *program;
    enum format format;
    struct hl_extent *extents;
    uint64_t address;
};

/* lld moves whatever section holds a listed symbol.  The other formats name sections. */
static bool moves(const struct link_model *link, uint32_t unit)
{
    return link->format == FORMAT_SYMBOLS || !link->program->units.items[unit].from_start_files;
}

static void align(struct link_model *link, uint64_t alignment)
{
    link->address += -link->address & (MAX(alignment, 1) - 1);
}

static void place(struct link_model *link, uint32_t unit)
{
    align(link, link->program->units.items[unit].alignment);
    link->extents[unit].address = link->address;
    link->address += link->extents[unit].size;
}

static void place_ordered(struct link_model *link, const struct layout *layout,
                          const unit_list *order)
{
    struct span huge = order == &layout->code ? layout->huge : (struct span){0, 0};
    if (link->format == FORMAT_SCRIPT)
        align(link, huge.end ? HUGE_PAGE_SIZE : layout->alignment);
    uint64_t huge_end = 0;
    for (size_t i = 0; i < order->count; i++) {
        if (huge.end && i == huge.first)
            align(link, HUGE_PAGE_SIZE);
        if (moves(link, order->items[i]))
            place(link, order->items[i]);
        if (i + 1 == huge.end)
            huge_end = roundup(link->address, HUGE_PAGE_SIZE);
    }
    link->address = MAX(link->address, huge_end);
}

static void place_rest(struct link_model *link, const unit_list *order)
{
    bool *is_ordered = program_membership(link->program, order);
    for (uint32_t unit = 0; unit < link->program->units.count; unit++)
        if (!is_ordered[unit] || !moves(link, unit))
            place(link, unit);
    free(is_ordered);
}

struct hl_extent *relinked_extents(const struct program *program, const struct layout *layout,
                                   const unit_list *order)
{
    size_t count = program->units.count;
    enum format format = layout->format;
    struct link_model link = {program, format, linked_extents(program), *program->addresses.items};
    uint64_t old_end = link.extents[count - 1].address + link.extents[count - 1].size;
    bool comes_first = format == FORMAT_ORDERING_FILE || format == FORMAT_SYMBOLS;
    if (comes_first)
        place_ordered(&link, layout, order);
    place_rest(&link, order);
    if (!comes_first)
        place_ordered(&link, layout, order);
    for (size_t i = count; i < count + program->unmovable.count; i++)
        if (link.extents[i].address >= old_end)
            link.extents[i].address += link.address - old_end;
    return link.extents;
}

struct hl_traces with_start_files(const struct program *program, const struct hl_traces *traces)
{
    unit_list always = {0};
    for (uint32_t i = 0; i < program->units.count + program->unmovable.count; i++)
        if (i >= program->units.count || program->units.items[i].from_start_files)
            *HL_PUSH(always) = i;
    struct hl_traces runs = {0};
    HL_EACH(trace, *traces) {
        struct hl_trace run = {.weight = trace->weight};
        HL_EACH(unit, always)
            *HL_PUSH(run.functions) = *unit;
        HL_EACH(unit, trace->functions)
            if (!program->units.items[*unit].from_start_files)
                *HL_PUSH(run.functions) = *unit;
        *HL_PUSH(runs) = run;
    }
    free(always.items);
    return runs;
}
