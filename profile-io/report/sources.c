/* Writes the source of the hottest functions, with what the profile says of each line, as JSON:

       [{name, state, path, first: its first line, text: all its lines,
         counts: [[line, count], ...], branches: [[line, runs, mispredicted], ...]}, ...]

   Those lines are counted from the first.  `state` is one of `state_names`, "withheld" if the user
   wants no text, or "stale" if the function has changed since the profile; only "found" has text.
 */
#include "report/sections.h"

#include "convert/binary_match.h"
#include "report/line_counts.h"
#include "report/source_files.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The hottest functions that have this share of the counts are listed, within these limits. */
#define LISTED_SHARE 0.99
enum { MAX_FUNCTIONS = 200, MAX_LINES = 50000 };

static const char *const state_names[] = {
    [HL_SOURCE_MISSING] = "missing", [HL_SOURCE_CHANGED] = "changed", [HL_SOURCE_FOUND] = "found"};

struct listed_function {
    const struct hl_node *record; /* in the flat profile */
    const char *identity;         /* the binary's, where the profile's may be a hash */
    const struct hl_function_lines *lines;
    const struct hl_binary *binary;           /* that they are from */
    const struct hl_description *description; /* may be NULL */
    bool is_stale;
};

/* Takes the lines from a binary that has the function unchanged, if there is one. */
static struct listed_function find_function(const struct hl_report_writer *writer,
                                            struct hl_function_match *const *matches,
                                            const char *name)
{
    const struct hl_report_inputs *inputs = writer->inputs;
    struct listed_function best = {.record = hl_report_record(writer, name)};
    for (size_t i = 0; i < inputs->binaries.count && (!best.lines || best.is_stale); i++) {
        const struct hl_code_map *map = &inputs->binaries.items[i].map;
        const struct hl_description *described = matches[i][hl_name_number(name)].description;
        const char *identity =
            described ? map->names.items[described - map->descriptions.items] : name;
        const struct hl_function_lines *lines =
            hl_probe_lines_of(&inputs->binaries.items[i].lines, hl_guid(hl_text_of(identity)));
        if (lines && best.record)
            best = (struct listed_function){
                best.record,
                identity,
                lines,
                map->binary,
                described,
                inputs->profile->probe_based && lines->checksum != best.record->checksum};
    }
    return best;
}

static uint32_t line_count(const struct hl_function_lines *lines)
{
    return lines->last_line - lines->first_line + 1;
}

static void write_counts(const struct hl_report_writer *writer,
                         const struct listed_function *function)
{
    struct hl_counts by_line =
        hl_line_counts(writer->flat, function->record, function->lines, function->description);
    HL_EACH(count, by_line)
        fprintf(writer->stream, "%s[%" PRIu32 ",%" PRIu64 "]",
                hl_report_separator(count - by_line.items), count->location.offset, count->count);
    free(by_line.items);
}

static void write_branches(FILE *stream, const struct listed_function *function)
{
    const struct hl_line_of_probe *probes = function->lines->probes.items;
    for (size_t i = 0, count = function->lines->probes.count, written = 0; i < count; i++) {
        uint32_t probe = probes[i].probe;
        uint64_t missed = hl_node_bin(function->record, HL_PREDICTIONS, probe, HL_MISPREDICTED);
        uint64_t runs = hl_saturating_add(
            missed, hl_node_bin(function->record, HL_PREDICTIONS, probe, HL_PREDICTED));
        if (missed && (i + 1 == count || probes[i + 1].probe != probe))
            fprintf(stream, "%s[%" PRIu32 ",%" PRIu64 ",%" PRIu64 "]",
                    hl_report_separator(written++), probes[i].line, runs, missed);
    }
}

/* A NUL would end the string. */
static void write_text(FILE *stream, struct hl_text text)
{
    char *copy = hl_copy_text(text.start, text.length);
    for (char *nul = copy; (nul = memchr(nul, '\0', copy + text.length - nul));)
        *nul = ' ';
    hl_json_put_string(stream, copy);
    free(copy);
}

static void write_function(struct hl_report_writer *writer, struct hl_source_files *files,
                           const struct listed_function *function)
{
    FILE *stream = writer->stream;
    char *path = hl_identity_unescape_path(function->lines->path);
    fprintf(stream, "{\"name\":%" PRIu32 ",\"first\":%" PRIu32 ",\"path\":",
            hl_report_name(writer, function->record->name), function->lines->first_line);
    hl_json_put_string(stream, path);
    free(path);
    if (function->is_stale) {
        fputs(",\"state\":\"stale\"}", stream);
        return;
    }
    struct hl_text text;
    enum hl_source_state state =
        files ? hl_find_source(files, function->identity, function->lines, function->binary, &text)
              : HL_SOURCE_MISSING;
    writer->inputs->sources_wanted += files != NULL;
    if (state == HL_SOURCE_FOUND) {
        writer->inputs->sources_found++;
        fputs(",\"text\":", stream);
        write_text(stream, text);
    }
    fprintf(stream, ",\"state\":\"%s\",\"counts\":[", files ? state_names[state] : "withheld");
    write_counts(writer, function);
    fputs("],\"branches\":[", stream);
    write_branches(stream, function);
    fputs("]}", stream);
}

void hl_report_sources(struct hl_report_writer *writer)
{
    const struct hl_report_inputs *inputs = writer->inputs;
    struct hl_source_files *files = inputs->without_source ? NULL : hl_source_files_new(inputs);
    struct hl_function_match **matches = HL_NEW(struct hl_function_match *, inputs->binaries.count);
    for (size_t i = 0; i < inputs->binaries.count; i++)
        matches[i] =
            hl_match_binary(inputs->profile, &inputs->binaries.items[i].map, inputs->remarks);

    double total = 0, covered = 0;
    HL_EACH(each, writer->functions)
        total += (double)each->own;
    size_t listed = 0, lines = 0;
    putc('[', writer->stream);
    HL_EACH(each, writer->functions) {
        if (covered >= LISTED_SHARE * total || listed == MAX_FUNCTIONS)
            break;
        covered += (double)each->own;
        struct listed_function function = find_function(writer, matches, each->name);
        if (!function.lines || lines + line_count(function.lines) > MAX_LINES)
            continue;
        lines += line_count(function.lines);
        fputs(listed++ ? ",\n" : "", writer->stream);
        write_function(writer, files, &function);
    }
    putc(']', writer->stream);

    for (size_t i = 0; i < inputs->binaries.count; i++)
        free(matches[i]);
    free(matches);
    if (files)
        hl_source_files_free(files);
}
