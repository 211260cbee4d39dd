#include "command/convert_kinds.h"

#include "bolt/preagg.h"
#include "formats/file_kind.h"
#include "formats/profile_file.h"

#include <inttypes.h>
#include <string.h>

/* ---- Inputs ---- */

typedef bool perf_reader(struct hl_import *import, const struct hl_input *input,
                         struct hl_error *error);

/* Each input draws its samples' priorities afresh, so that their order does not matter. */
static bool read_perf(struct conversion *conversion, perf_reader *read,
                      const struct hl_input *input, struct hl_error *error)
{
    struct hl_import *import = &conversion->import;
    struct hl_effort *effort = &conversion->recording.effort;
    HL_EACH(target, import->targets)
        target->object->log.random = 0;
    uint64_t before = import->samples;
    bool ok = read(import, input, error);
    HL_EACH(target, import->targets)
        HL_EACH(event, import->events)
            hl_names_add(&target->object->events, hl_text_of(*event));
    effort->samples = hl_saturating_add(effort->samples, import->samples - before);
    return ok;
}

static bool read_perf_data(struct conversion *conversion, const struct hl_input *input,
                           struct hl_error *error)
{
    return read_perf(conversion, hl_perf_data_read, input, error);
}

static bool read_perf_script(struct conversion *conversion, const struct hl_input *input,
                             struct hl_error *error)
{
    return read_perf(conversion, hl_perf_script_read, input, error);
}

/* Adds the object's records to the counts of samples, or takes them away. */
static void count_records(struct hl_import *import, const struct hl_object *object, int sign)
{
    uint64_t inside = 0;
    HL_EACH(branch, object->branches)
        inside += branch->source != HL_OUTSIDE || branch->target != HL_OUTSIDE;
    HL_EACH(sample, object->samples)
        inside += sample->address != HL_OUTSIDE;
    import->samples += sign * (object->branches.count + object->samples.count);
    import->samples_inside += sign * inside;
}

/* The samples behind the records are not known, so each distinct record counts as one. */
static bool read_preagg(struct conversion *conversion, const struct hl_input *input,
                        struct hl_error *error)
{
    struct hl_import *import = &conversion->import;
    if (import->targets.count > 1)
        return hl_fail(error, "%s: pre-aggregated records are converted for one --binary at a time",
                       input->name);
    struct hl_object *object = import->targets.items[0].object;
    import->saw_mappings = true;
    conversion->recording.effort.has_unknown_samples = true;
    count_records(import, object, -1);
    bool ok = hl_preagg_read(object, input, error);
    count_records(import, object, 1);
    return ok;
}

/* perf script's text has no mark of its own. */
static const struct {
    enum hl_file_kind kind;
    bool (*read)(struct conversion *conversion, const struct hl_input *input,
                 struct hl_error *error);
} input_kinds[] = {
    {HL_FILE_ADDRESSES, read_addresses},
    {HL_FILE_PERF_DATA, read_perf_data},
    {HL_FILE_BOLT_PREAGG, read_preagg},
    {HL_FILE_OTHER_TEXT, read_perf_script},
};

bool read_convert_input(struct conversion *conversion, const char *path, struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    enum hl_file_kind kind = hl_file_kind_of(&input);
    size_t row = 0;
    while (row < HL_LENGTH(input_kinds) && input_kinds[row].kind != kind)
        row++;
    bool ok = row < HL_LENGTH(input_kinds)
                  ? input_kinds[row].read(conversion, &input, error)
                  : hl_refuse_file(&input, kind, "samples of addresses", error);
    hl_input_close(&input);
    return ok;
}

/* ---- Outputs ---- */

static bool is_profile_format(const char *name)
{
    enum hl_profile_format format;
    return hl_profile_format_named(name, &format);
}

/* One profile has one kind of count: probes only if every binary has them. */
static bool choose_map(const struct conversion *conversion, enum hl_source_map *map,
                       struct hl_error *error)
{
    *map = conversion->lines ? HL_MAP_LINES : HL_MAP_PROBES;
    HL_EACH(target, conversion->import.targets)
        if (hl_best_source_map(target->binary) != HL_MAP_PROBES)
            *map = HL_MAP_LINES;
    HL_EACH(target, conversion->import.targets) {
        const struct hl_binary *binary = target->binary;
        if (hl_best_source_map(binary) == HL_MAP_NONE && !hl_binary_with_section(binary, ".symtab"))
            return hl_fail(error,
                           "%s: it is stripped, so it has neither probes nor debug info; give "
                           "--debug-file, or the binary from before it was stripped",
                           binary->path);
        if (hl_best_source_map(binary) == HL_MAP_NONE)
            return hl_fail(error,
                           "%s: it has neither probes nor debug info; build it with "
                           "$(hotline flags probes) or -g, or give --debug-file",
                           binary->path);
        if (*map == HL_MAP_LINES && !hl_binary_with_section(binary, ".debug_line"))
            return hl_fail(error, "%s: it has no debug info, which %s", binary->path,
                           conversion->lines ? "--lines needs"
                                             : "is needed because another binary has no probes");
    }
    return true;
}

static bool write_profile(struct conversion *conversion, struct hl_error *error)
{
    struct hl_conversion_counts *counts = &conversion->counts;
    struct hl_profile *profile = hl_profile_new();
    enum hl_source_map map;
    bool ok = choose_map(conversion, &map, error);
    HL_EACH(target, conversion->import.targets)
        ok = ok && hl_convert_object(profile, target->object, target->binary, map, counts, error);
    if (ok && !counts->mapped)
        ok = hl_fail(
            error, "%s: %" PRIu64 " addresses or ranges read, 0 mapped, %" PRIu64 " dropped: %s",
            conversion->import.targets.items[0].binary->path, counts->read, counts->dropped,
            map == HL_MAP_PROBES ? "the code that ran has no probes"
                                 : "the code that ran has no debug info");
    hl_convert_finish(profile);
    profile->effort = conversion->recording.effort;
    enum hl_profile_format format;
    ok = ok && hl_profile_format_named(conversion->format, &format) &&
         hl_profile_save(profile, conversion->output, format, error);
    hl_profile_free(profile);
    return ok;
}

static bool is_bolt_format(const char *name)
{
    enum hl_bolt_format format;
    return hl_bolt_format_named(name, &format);
}

static bool write_for_bolt(struct conversion *conversion, struct hl_error *error)
{
    const struct hl_import *import = &conversion->import;
    if (import->targets.count > 1)
        return hl_fail(error, "%s: a file for BOLT is about one binary; give --binary once",
                       conversion->output);
    const struct hl_import_target *target = import->targets.items;
    enum hl_bolt_format format;
    return hl_bolt_format_named(conversion->format, &format) &&
           hl_bolt_export(target->object, target->binary, format, conversion->output,
                          &conversion->counts, error);
}

static bool is_addresses_format(const char *name)
{
    return !strcmp(name, HL_ADDRESSES_FORMAT_NAME);
}

static bool write_addresses(struct conversion *conversion, struct hl_error *error)
{
    if (conversion->recording.effort.has_unknown_samples)
        return hl_fail(error,
                       "%s: a file of addresses needs samples, which pre-aggregated records lack",
                       conversion->output);
    return hl_addresses_save(&conversion->recording, conversion->output, error);
}

static const struct output_kind output_kinds[] = {
    {is_profile_format, write_profile},
    {is_bolt_format, write_for_bolt},
    {is_addresses_format, write_addresses},
};

const struct output_kind *output_kind_named(const char *format)
{
    for (size_t i = 0; i < HL_LENGTH(output_kinds); i++)
        if (output_kinds[i].has_format(format))
            return &output_kinds[i];
    return NULL;
}
