/* Reads and writes temporal traces as text:

       :temporal_prof_traces
       TRACES STORED
       TRACES SEEN
       WEIGHT            }  once per trace
       NAME,NAME,...     }
       counter records

   LLVM forgets the name of a function that has no counter record, so the writer gives each one.
   The reader needs none, and checks those it finds only to notice a damaged file. */
#include "formats/traces_text.h"

#include "formats/file_kind.h"
#include "model/identity.h"
#include "support/lines.h"
#include "support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TAG ":temporal_prof_traces"
#define SIGNATURE "# Written by Hotline; counter records follow the traces."

struct reader {
    struct hl_lines lines;
    struct hl_error *error;
    struct hl_text label; /* from the last label comment */
    bool records_promised;
    bool commas_end_traces;
};

/* The next line that is not a comment. */
static bool next_line(struct reader *reader, struct hl_text *line)
{
    while (hl_lines_next(&reader->lines, line)) {
        *line = hl_text_trim(*line);
        if (line->start[0] != '#')
            return true;
        reader->records_promised |= hl_text_is(*line, SIGNATURE);
        struct hl_text comment = hl_text_trim((struct hl_text){line->start + 1, line->length - 1});
        if (hl_text_take_prefix(&comment, "label:") || hl_text_take_prefix(&comment, "family:"))
            reader->label = hl_text_trim(comment);
    }
    return false;
}

static bool peek_line(struct reader reader, struct hl_text *line)
{
    return next_line(&reader, line);
}

static bool expect_line(struct reader *reader, const char *what, struct hl_text *line)
{
    return next_line(reader, line) ||
           hl_lines_fail(&reader->lines, reader->error, "the file is cut short: expected %s", what);
}

static bool expect_number(struct reader *reader, const char *what, uint64_t *value)
{
    enum { QUOTED = 40 };
    struct hl_text line;
    if (!expect_line(reader, what, &line))
        return false;
    return hl_text_to_decimal(line, value) ||
           hl_lines_fail(&reader->lines, reader->error, "expected %s, found '%.*s'", what,
                         line.length < QUOTED ? (int)line.length : QUOTED, line.start);
}

static bool skip_lines(struct reader *reader, const char *what, uint64_t count)
{
    struct hl_text line;
    while (count--)
        if (!expect_line(reader, what, &line))
            return false;
    return true;
}

static bool read_names(struct reader *reader, struct hl_traces *traces, struct hl_trace *trace,
                       struct hl_text line)
{
    if (memchr(line.start, '\0', line.length))
        return hl_lines_fail(&reader->lines, reader->error, "a name contains a NUL byte");
    struct hl_text batch[HL_NAME_BATCH];
    size_t count = 0;
    while (line.length) {
        struct hl_text name = line;
        if (!hl_text_take_until(&line, ",", &name))
            line.length = 0;
        name = hl_text_trim(name);
        if (name.length > HL_MAX_NAME_LENGTH)
            return hl_lines_fail(&reader->lines, reader->error, "a name is longer than %d bytes",
                                 HL_MAX_NAME_LENGTH);
        if (name.length)
            batch[count++] = name;
        if (count == HL_NAME_BATCH || !line.length) {
            hl_names_prefetch(&traces->names, batch, count);
            for (size_t i = 0; i < count; i++)
                hl_trace_append(traces, trace, batch[i]);
            count = 0;
        }
    }
    return true;
}

static bool read_trace(struct reader *reader, struct hl_traces *traces)
{
    uint64_t weight;
    struct hl_text line;
    if (!expect_number(reader, "the weight of a trace", &weight) ||
        !expect_line(reader, "the functions of a trace", &line))
        return false;

    bool ends_file = line.start + line.length == reader->lines.rest.start;
    bool ends_in_comma = line.start[line.length - 1] == ',';
    if (ends_file && (reader->records_promised || (reader->commas_end_traces && !ends_in_comma)))
        return hl_lines_fail(&reader->lines, reader->error, "the last trace is cut short");
    reader->commas_end_traces = ends_in_comma;

    struct hl_trace *trace = hl_traces_add(traces, weight, NULL);
    if (reader->label.length)
        trace->label = hl_copy_text(reader->label.start, reader->label.length);
    reader->label.length = 0;
    return read_names(reader, traces, trace, line);
}

static bool read_section(struct reader *reader, struct hl_traces *traces)
{
    uint64_t stored, seen;
    if (!expect_number(reader, "the number of traces", &stored) ||
        !expect_number(reader, "the number of traces seen", &seen))
        return false;
    for (uint64_t i = 0; i < stored; i++)
        if (!read_trace(reader, traces))
            return false;
    if (seen > stored && __builtin_add_overflow(traces->seen, seen - stored, &traces->seen))
        traces->seen = UINT64_MAX;
    return true;
}

static bool skip_value_profile(struct reader *reader)
{
    uint64_t kinds, kind, sites, values;
    if (!expect_number(reader, "the number of value kinds", &kinds))
        return false;
    while (kinds--) {
        if (!expect_number(reader, "a value kind", &kind) ||
            !expect_number(reader, "the number of value sites", &sites))
            return false;
        while (sites--)
            if (!expect_number(reader, "the number of values", &values) ||
                !skip_lines(reader, "a value", values))
                return false;
    }
    return true;
}

/* What follows the name in a counter record. */
static bool skip_record(struct reader *reader)
{
    uint64_t number;
    struct hl_text line;
    if (!expect_line(reader, "a function's hash", &line))
        return false;
    if (!hl_text_to_decimal(line, &number) && !hl_text_take_prefix(&line, "0x"))
        return hl_lines_fail(&reader->lines, reader->error,
                             "expected a function's hash; are there more traces than stated?");
    if (!expect_number(reader, "the number of counters", &number) ||
        !skip_lines(reader, "a counter", number))
        return false;
    if (!peek_line(*reader, &line))
        return true;
    if (hl_text_take_prefix(&line, "$") && hl_text_to_decimal(line, &number)) {
        if (!skip_lines(reader, "a bitmap", 1) || !skip_lines(reader, "a bitmap byte", number))
            return false;
        if (!peek_line(*reader, &line))
            return true;
    }
    return !hl_text_to_decimal(line, &number) || skip_value_profile(reader);
}

bool hl_traces_detect(const struct hl_input *input)
{
    struct reader reader = {.lines = hl_lines_of(input)};
    struct hl_text line;
    while (next_line(&reader, &line) && line.start[0] == ':')
        if (hl_text_is(line, TAG))
            return true;
    return false;
}

static bool refuse(const struct hl_input *input, struct hl_error *error)
{
    enum hl_file_kind kind = hl_file_kind_of(input);
    if (kind != HL_FILE_OTHER_TEXT)
        return hl_refuse_file(input, kind, "temporal traces", error);
    struct hl_lines lines = hl_lines_of(input);
    hl_lines_next(&lines, &(struct hl_text){0});
    return hl_lines_fail(&lines, error, "not temporal traces: expected '" TAG "'");
}

bool hl_traces_read(struct hl_traces *traces, const struct hl_input *input, struct hl_error *error)
{
    if (!hl_traces_detect(input))
        return refuse(input, error);
    /* Tags are accepted between records too, so that files can be concatenated. */
    struct reader reader = {.lines = hl_lines_of(input), .error = error};
    struct hl_text line;
    bool ok = true;
    while (ok && next_line(&reader, &line))
        if (hl_text_is(line, TAG))
            ok = read_section(&reader, traces);
        else if (line.start[0] != ':')
            ok = skip_record(&reader);
    return ok;
}

bool hl_traces_load(struct hl_traces *traces, const char *path, struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    bool ok = hl_traces_read(traces, &input, error);
    hl_input_close(&input);
    return ok;
}

bool hl_traces_can_hold(const char *name)
{
    struct hl_text text = hl_text_of(name);
    return *name && !strchr("#:", *name) && !strpbrk(name, ",\r\n") &&
           hl_text_trim(text).length == text.length;
}

/* `recorded` marks the names written so far. */
static bool write_trace(FILE *stream, const struct hl_traces *traces, const struct hl_trace *trace,
                        bool *recorded, struct hl_error *error)
{
    if (trace->label && strpbrk(trace->label, "\r\n"))
        return hl_fail(error, "a label cannot contain a line break");
    if (trace->label)
        fprintf(stream, "# label: %s\n", trace->label);
    fprintf(stream, "# Weight:\n%" PRIu64 "\n", trace->weight);
    for (size_t i = 0; i < trace->functions.count; i++) {
        const uint32_t *function = &trace->functions.items[i];
        const char *name = traces->names.items[*function];
        if (!recorded[*function] && !hl_traces_can_hold(name))
            return hl_fail(error, "a trace cannot hold the function name '%s'", name);
        recorded[*function] = true;
        fputs(name, stream);
        fputc(',', stream);
    }
    fputs(trace->functions.count ? "\n" : ",\n", stream);
    return true;
}

static bool write_traces(FILE *stream, const struct hl_traces *traces, struct hl_error *error)
{
    fprintf(stream,
            ":ir\n" TAG "\n" SIGNATURE "\n# Num Temporal Profile Traces:\n%zu\n"
            "# Temporal Profile Trace Stream Size:\n%" PRIu64 "\n",
            traces->count, traces->seen > traces->count ? traces->seen : traces->count);
    bool *needs_record = HL_NEW(bool, traces->names.count);
    bool ok = true;
    for (size_t i = 0; ok && i < traces->count; i++)
        ok = write_trace(stream, traces, &traces->items[i], needs_record, error);
    /* In order of first use: the numbers of names depend on the order of the inputs. */
    for (size_t i = 0; i < traces->count; i++)
        HL_EACH(function, traces->items[i].functions) {
            if (needs_record[*function])
                fprintf(stream, "\n%s\n0\n1\n1\n", traces->names.items[*function]);
            needs_record[*function] = false;
        }
    free(needs_record);
    return ok;
}

bool hl_traces_save(const struct hl_traces *traces, const char *path, struct hl_error *error)
{
    struct hl_output output;
    if (!hl_output_open(&output, path, error))
        return false;
    if (write_traces(output.stream, traces, error))
        return hl_output_commit(&output, error);
    hl_output_discard(&output);
    return hl_fail(error, "%s: %s", path, error->message);
}
