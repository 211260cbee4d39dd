/* Prints ldgen's summary.  Stale names, another library's names and differently spelled names all
   fail to match, but each needs a different remedy, so they are counted separately and shown with
   an example. */
#include "summary.h"

#include "cli/cli.h"

#include <string.h>

static const char *const explanations[NAME_STATUS_COUNT] = {
    [NAME_RENAMED] = "matched under another path or clone suffix",
    [NAME_AMBIGUOUS] = "ambiguous: several static functions fit",
    [NAME_OTHER_PATH] = "named differently: the function here comes from another file",
    [NAME_NOT_LINKAGE] = "named differently: not ELF linkage names",
    [NAME_NO_SECTION] = "without a section: likely inlined everywhere, or else stale",
    [NAME_FOREIGN] = "unknown here: likely from another program or library",
};

bool report_matching(const struct resolution *resolution, const char *kind)
{
    const struct hl_names *names = resolution->names;
    size_t counts[NAME_STATUS_COUNT] = {0};
    const char *examples[NAME_STATUS_COUNT] = {0};
    for (size_t i = 0; i < names->count; i++) {
        enum name_status status = resolution->statuses[i];
        counts[status]++;
        if (explanations[status] &&
            (!examples[status] || strcmp(names->items[i], examples[status]) < 0))
            examples[status] = names->items[i];
    }
    size_t matched = counts[NAME_EXACT] + counts[NAME_RENAMED];
    hl_note("matched %zu of %zu %s names", matched, names->count, kind);
    for (size_t status = 0; status < NAME_STATUS_COUNT; status++)
        if (examples[status])
            hl_note("  %zu %s (such as %.200s)", counts[status], explanations[status],
                    examples[status]);
    return matched;
}

void report_coverage(double found, double total)
{
    if (total > 0)
        hl_note("found the code for %.1f%% of the profile's counts",
                found < total ? 100 * found / total : 100);
}

void report_inputs(const struct program *program, bool is_only_module)
{
    if (program->bytecode_objects)
        hl_note(
            "warning: %zu objects hold LTO bytecode, whose functions exist only after the link; "
            "give the previous link's binary instead",
            program->bytecode_objects);
    if (program->linked_files && (is_only_module || !program->definitions.count))
        hl_note("passed over %zu linked files; to order one, give it alone, or with --module or "
                "--output-dir",
                program->linked_files);
    if (program->sections_unknown)
        hl_note("the binary does not show whether its code has per-function sections; the order "
                "has no effect on code compiled without the plugin or -ffunction-sections");
}

static void report_catch_alls(const struct program *program, const unit_list *code,
                              enum format format)
{
    size_t count = 0;
    const struct unit *example = NULL;
    HL_EACH(number, *code)
        if (program->units.items[*number].catch_all && !count++)
            example = &program->units.items[*number];
    if (example)
        hl_note(
            "warning: %zu sections such as %s in %s %s: that code has no per-function sections; "
            "compile it with the plugin or -ffunction-sections",
            count, example->section, program->objects.items[example->object].name,
            format == FORMAT_GOLD ? "cannot be moved by gold" : "can only move whole");
}

void report_layout(const struct program *program, const struct layout *layout, enum format format)
{
    report_catch_alls(program, &layout->code, format);
    size_t code_units = 0;
    HL_EACH(unit, program->units)
        code_units += !unit->data;
    hl_note("ordered %zu of %zu sections of code, %ju bytes", layout->code.count, code_units,
            (uintmax_t)program_size(program, &layout->code));
    unit_list start_up = layout_part(layout, (struct span){0, layout->hot.first});
    unit_list hot = layout_part(layout, layout->hot);
    if (start_up.count && hot.count)
        hl_note("  %ju bytes of start-up code, then %ju of hot code",
                (uintmax_t)program_size(program, &start_up),
                (uintmax_t)program_size(program, &hot));
    if (layout->huge.end)
        hl_note("  2 MiB pages from __hot_text_start to __hot_text_end: %ju",
                (uintmax_t)layout_huge_pages(program, layout, layout->huge));
    if (layout->data.count)
        hl_note("ordered %zu of %zu sections of read-only data, %ju bytes", layout->data.count,
                program->units.count - code_units, (uintmax_t)program_size(program, &layout->data));
}
