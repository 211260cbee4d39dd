/* The summary.  Stale names, another library's names and a naming mismatch all look like "not
   found" and need different cures, so each is counted apart, with an example. */
#include "summary.h"

#include "support/cli.h"

#include <stdlib.h>
#include <string.h>

static const char *const explanations[FATE_COUNT] = {
    [FATE_RENAMED] = "matched under another path or clone suffix",
    [FATE_AMBIGUOUS] = "ambiguous: several static functions fit",
    [FATE_OTHER_PATH] = "named differently: the function here comes from another file",
    [FATE_MISSPELT] = "named differently: not ELF linkage names",
    [FATE_GONE] = "without a section: likely inlined everywhere, or else stale",
    [FATE_FOREIGN] = "unknown here: likely from another program or library",
};

bool report_matching(const struct resolution *resolution, const char *kind)
{
    const struct hl_names *names = resolution->names;
    size_t counts[FATE_COUNT] = {0};
    const char *examples[FATE_COUNT] = {0};
    for (size_t i = 0; i < names->count; i++) {
        enum fate fate = resolution->fates[i];
        counts[fate]++;
        if (explanations[fate] && (!examples[fate] || strcmp(names->items[i], examples[fate]) < 0))
            examples[fate] = names->items[i];
    }
    size_t matched = counts[FATE_EXACT] + counts[FATE_RENAMED];
    hl_note("matched %zu of %zu %s names", matched, names->count, kind);
    for (size_t fate = 0; fate < FATE_COUNT; fate++)
        if (examples[fate])
            hl_note("  %zu %s (such as %.200s)", counts[fate], explanations[fate], examples[fate]);
    return matched;
}

void report_order(const struct program *program, const unit_list *order)
{
    uint64_t bytes = 0;
    size_t catch_alls = 0;
    const struct unit *example = NULL;
    HL_EACH(number, *order) {
        const struct unit *unit = &program->units.items[*number];
        bytes += unit->size;
        if (unit->catch_all && !catch_alls++)
            example = unit;
    }
    if (example)
        hl_note("warning: %zu sections such as %s in %s can only move whole: their objects have no "
                "per-function sections; compile with the plugin or -ffunction-sections",
                catch_alls, example->section, program->objects.items[example->object].name);
    hl_note("ordered %zu of %zu sections, %ju bytes", order->count, program->units.count,
            (uintmax_t)bytes);
}

static struct hl_pages pages_under(const struct program *program, const unit_list *order,
                                   const struct hl_traces *traces, uint64_t page_size)
{
    struct hl_extent *extents = program_lay_out(program, order);
    struct hl_pages pages = hl_pages_touched(traces->items, traces->count, extents, page_size);
    free(extents);
    return pages;
}

void report_pages(const struct program *program, const unit_list *order,
                  const struct hl_traces *traces, uint64_t page_size)
{
    hl_note("predicted pages touched (%ju bytes each): %.1f before, %.1f after",
            (uintmax_t)page_size, pages_under(program, &(unit_list){0}, traces, page_size).end,
            pages_under(program, order, traces, page_size).end);
}
