#include "sched/points.h"

#include "formats/file_kind.h"
#include "support/csv.h"

#include <math.h>
#include <stdlib.h>

struct hl_point *hl_points_add(struct hl_points *points)
{
    struct hl_point *point = HL_PUSH(*points);
    *point = (struct hl_point){"", "", "", "", .model = NAN, .count = NAN, .cluster = HL_ERROR};
    return point;
}

bool hl_parse_measurement(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value) && *value >= 0;
}

static bool is_yaml(const struct hl_input *input)
{
    struct hl_lines lines = hl_lines_of(input);
    for (struct hl_text line; hl_lines_next(&lines, &line);)
        if (!hl_text_take_prefix(&line, "#"))
            return hl_text_take_prefix(&line, "---") || hl_text_take_prefix(&line, "mode:");
    return false;
}

bool hl_points_load(struct hl_points *points, const char *path, const char *mode,
                    struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    enum hl_file_kind kind = hl_file_kind_of(&input);
    bool ok;
    if (is_yaml(&input))
        ok = hl_points_read_exegesis(points, &input, mode, error);
    else if (kind == HL_FILE_OTHER_TEXT)
        ok = hl_points_read_csv(points, &input, mode ? mode : "latency", error);
    else
        ok = hl_refuse_file(&input, kind, "CSV from 'hotline sched measure' or llvm-exegesis YAML",
                            error);
    size_t measured = 0;
    HL_EACH(point, *points)
        measured += point->values != NULL;
    if (ok && !measured)
        ok = hl_fail(error, "%s: none of its %zu points has a measurement%s%s", input.name,
                     points->count, mode ? " of " : "", mode ? mode : "");
    hl_input_close(&input);
    return ok;
}

void hl_points_free(struct hl_points *points)
{
    HL_EACH(point, *points)
        free(point->values);
    free(points->items);
    hl_names_free(&points->dimensions);
    hl_names_free(&points->names);
}

void hl_points_write_clusters(FILE *stream, const struct hl_points *points)
{
    size_t dimensions = points->dimensions.count;
    fputs("cluster_id,opcode_name,config,sched_class,", stream);
    for (size_t i = 0; i < dimensions; i++)
        hl_csv_put(stream, points->dimensions.items[i], i + 1 < dimensions ? ',' : '\n');
    HL_EACH(point, *points) {
        if (point->cluster >= 0)
            fprintf(stream, "%ld,", point->cluster);
        else
            fputs(point->cluster == HL_NOISE ? "[noise]," : "[error],", stream);
        hl_csv_put(stream, point->opcode, ',');
        hl_csv_put(stream, point->config, ',');
        hl_csv_put(stream, point->sched_class, ',');
        for (size_t i = 0; i < dimensions; i++) {
            if (point->values)
                fprintf(stream, "%.2f", point->values[i]);
            putc(i + 1 < dimensions ? ',' : '\n', stream);
        }
    }
}
