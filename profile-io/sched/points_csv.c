/* Reads measurements from CSV.  Columns are found by their headings, and unknown ones are passed
   over.  A row with no value, or with a message under `error`, is a failed measurement. */
#include "sched/points.h"

#include "support/csv.h"

#include <stdlib.h>
#include <string.h>

enum column {
    OPCODE,
    CONFIG,
    CLASS,
    VALUE,
    FIRST_OPTIONAL,
    MODEL = FIRST_OPTIONAL,
    COUNT,
    UNSTABLE,
    PATTERN,
    FAILURE,
    COLUMN_COUNT
};

struct reader {
    struct hl_lines lines;
    hl_csv_row row;
    const char *headings[COLUMN_COUNT];
    size_t positions[COLUMN_COUNT], width; /* an absent column is at `width` */
    struct hl_error *error;
};

static bool read_header(struct reader *reader)
{
    if (!hl_csv_next(&reader->lines, &reader->row, reader->error))
        return false;
    reader->width = reader->row.count;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        size_t position = 0;
        while (position < reader->width &&
               strcasecmp(reader->row.items[position], reader->headings[column]) != 0)
            position++;
        reader->positions[column] = position;
        if (position == reader->width && column < FIRST_OPTIONAL)
            return hl_lines_fail(&reader->lines, reader->error,
                                 "no column '%s'; expected a header with commas, such as "
                                 "opcode_name,config,sched_class,latency",
                                 reader->headings[column]);
    }
    return true;
}

static const char *field(const struct reader *reader, enum column column)
{
    size_t position = reader->positions[column];
    return position < reader->width ? reader->row.items[position] : "";
}

/* An empty field leaves `number` as it is. */
static bool read_number(const struct reader *reader, enum column column, double *number)
{
    const char *text = field(reader, column);
    return !*text || hl_parse_measurement(text, number) ||
           hl_lines_fail(&reader->lines, reader->error,
                         "%s is '%s'; expected a number such as 1.5, or nothing",
                         reader->headings[column], text);
}

static bool read_point(const struct reader *reader, struct hl_points *points)
{
    if (reader->row.count != reader->width)
        return hl_lines_fail(&reader->lines, reader->error, "%zu fields, but the header has %zu",
                             reader->row.count, reader->width);
    if (!*field(reader, OPCODE))
        return hl_lines_fail(&reader->lines, reader->error, "opcode_name is empty");
    struct hl_point *point = hl_points_add(points);
    point->opcode = hl_names_add(&points->names, hl_text_of(field(reader, OPCODE)));
    point->config = hl_names_add(&points->names, hl_text_of(field(reader, CONFIG)));
    point->sched_class = hl_names_add(&points->names, hl_text_of(field(reader, CLASS)));
    point->pattern = hl_names_add(&points->names, hl_text_of(field(reader, PATTERN)));
    point->unstable = strstr(field(reader, UNSTABLE), reader->headings[VALUE]) != NULL;
    if (*field(reader, VALUE) && !*field(reader, FAILURE))
        point->values = HL_NEW(double, 1);
    return (!point->values || read_number(reader, VALUE, point->values)) &&
           read_number(reader, MODEL, &point->model) && read_number(reader, COUNT, &point->count);
}

bool hl_points_read_csv(struct hl_points *points, const struct hl_input *input, const char *mode,
                        struct hl_error *error)
{
    char *model = hl_format("model_%s", mode);
    struct reader reader = {
        .lines = hl_lines_of(input),
        .headings = {"opcode_name", "config", "sched_class", mode, model, "count", "unstable",
                     "pattern", "error"},
        .error = error,
    };
    hl_names_add(&points->dimensions, hl_text_of(mode));
    bool ok = read_header(&reader);
    while (ok && (ok = hl_csv_next(&reader.lines, &reader.row, error)) && reader.row.count)
        ok = read_point(&reader, points);
    hl_csv_row_free(&reader.row);
    free(model);
    return ok;
}
