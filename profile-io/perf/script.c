/* Reads the text of `perf script`.  A sample is one line, or else a line of fields, a line for each
   frame of its call stack, and a line of branches, any of which may be missing.  As in
   llvm-profgen's input, a line with just a number before a sample says how often it was seen. */
#include "perf/import.h"

#include "perf/sample.h"
#include "support/lines.h"

#include <string.h>

enum { LINES_BETWEEN_PROGRESS = 4096 };

struct reader {
    struct hl_lines lines;
    struct hl_processes processes;
    struct hl_perf_sample sample;
    struct hl_error *error;
    size_t previous_line;
    bool has_header;   /* the sample being read had a line of fields */
    bool pads_ips;     /* an earlier line did */
    bool lacks_fields; /* an event's line began with its name, so no line has a pid */
};

static bool is_frame(struct hl_text line)
{
    return *line.start == '\t';
}

static bool frame_follows(const struct reader *reader)
{
    struct hl_lines ahead = reader->lines;
    struct hl_text line;
    return hl_lines_next(&ahead, &line) && is_frame(line);
}

static bool is_last_line(const struct reader *reader)
{
    return !hl_text_trim(reader->lines.rest).length;
}

static void commit(struct reader *reader)
{
    hl_perf_sample_commit(&reader->sample, &reader->processes);
    reader->has_header = false;
}

static bool read_event(struct reader *reader, struct hl_text before, struct hl_text text)
{
    struct hl_perf_event event;
    commit(reader);
    reader->lacks_fields = !hl_text_trim(before).length;
    if (!hl_perf_parse_event(text, &event))
        return hl_lines_fail(&reader->lines, reader->error, "this event is malformed or cut short");
    hl_processes_apply(&reader->processes, &event);
    return true;
}

/* perf lists what was inlined at an address before the function that holds it. */
static bool read_frame(struct reader *reader, struct hl_text line)
{
    if (!reader->has_header && reader->lines.number > reader->previous_line + 1)
        commit(reader);
    if (memmem(line.start, line.length, " (inlined)", strlen(" (inlined)")))
        return true;
    reader->sample.has_stack = true;
    return hl_perf_parse_frame(line, HL_PUSH(reader->sample.places)) ||
           hl_lines_fail(&reader->lines, reader->error, "expected the address of a frame");
}

static bool read_branches(struct reader *reader, struct hl_text text)
{
    struct hl_perf_sample *sample = &reader->sample;
    while (text.length) {
        struct hl_perf_place source, target;
        bool mispredicted;
        if (!hl_perf_take_branch(&text, &source, &target, &mispredicted))
            return hl_lines_fail(&reader->lines, reader->error,
                                 "branch %zu is malformed or cut short; expected 0xFROM/0xTO/...",
                                 sample->branches.count + 1);
        *HL_PUSH(sample->branches) = (struct hl_perf_branch){
            hl_locate(&reader->processes, sample->id, source),
            hl_locate(&reader->processes, sample->id, target), mispredicted};
    }
    commit(reader);
    return true;
}

/* A pid alone on its line is followed by a blank, and then by a frame. */
static bool read_repeat_count(struct reader *reader, struct hl_text line)
{
    uint64_t count;
    if (!hl_text_to_decimal(line, &count) || is_last_line(reader))
        return false;
    if (!reader->lacks_fields && line.start[line.length] == ' ' && frame_follows(reader))
        return false;
    struct hl_lines ahead = reader->lines;
    hl_lines_next(&ahead, &line);
    if (!is_frame(line) && !hl_perf_parse_header(line, false).branches.length)
        return false;
    commit(reader);
    reader->sample.count = count;
    return true;
}

static bool read_header(struct reader *reader, struct hl_text line)
{
    struct hl_perf_sample *sample = &reader->sample;
    bool stack_follows = frame_follows(reader);
    struct hl_perf_header header = hl_perf_parse_header(line, stack_follows);
    if (sample->has_stack && header.branches.start == hl_text_trim(line).start)
        return read_branches(reader, header.branches);

    commit(reader);
    sample->id = header.id;
    if (header.event.length)
        hl_names_add(&reader->processes.import->events, header.event);
    reader->has_header = stack_follows;
    if (stack_follows && !header.branches.length)
        return true;
    if (reader->pads_ips && !header.ip_is_padded && is_last_line(reader))
        return hl_lines_fail(&reader->lines, reader->error, "the last sample is cut short");
    reader->pads_ips |= header.ip_is_padded;
    if (header.has_ip)
        *HL_PUSH(sample->places) = header.ip;
    else if (!header.branches.length && !(header.event.length && reader->processes.import->samples))
        return hl_lines_fail(&reader->lines, reader->error,
                             "expected a sample as perf script prints it, with ip or brstack");
    return read_branches(reader, header.branches);
}

static bool read_line(struct reader *reader, struct hl_text line)
{
    struct hl_text before, after = line;
    if (*line.start == '#')
        return true;
    if (is_frame(line))
        return read_frame(reader, line);
    if (hl_text_take_until(&after, "PERF_RECORD_", &before))
        return read_event(reader, before, after);
    return read_repeat_count(reader, line) || read_header(reader, line);
}

bool hl_perf_script_read_with_ids(struct hl_import *import, const struct hl_input *input,
                                  const char *build_ids, struct hl_error *error)
{
    struct reader reader = {.lines = hl_lines_of(input),
                            .processes = {.import = import, .build_ids = build_ids},
                            .sample = {.id = HL_PERF_NO_ID, .count = 1},
                            .error = error};
    import->inputs++;
    bool ok = true;
    for (struct hl_text line; ok && hl_lines_next(&reader.lines, &line);) {
        ok = read_line(&reader, line);
        reader.previous_line = reader.lines.number;
        if (import->on_progress && reader.lines.number % LINES_BETWEEN_PROGRESS == 0)
            import->on_progress(input->size - reader.lines.rest.length, input->size);
    }
    commit(&reader);
    hl_perf_sample_free(&reader.sample);
    hl_processes_free(&reader.processes);
    return ok;
}

bool hl_perf_script_read(struct hl_import *import, const struct hl_input *input,
                         struct hl_error *error)
{
    return hl_perf_script_read_with_ids(import, input, "", error);
}
