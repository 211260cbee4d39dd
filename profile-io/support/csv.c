#include "support/csv.h"

#include <stdlib.h>
#include <string.h>

void hl_csv_row_free(hl_csv_row *row)
{
    HL_EACH(field, *row)
        free(*field);
    free(row->items);
    *row = (hl_csv_row){0};
}

/* `line` starts after the opening quote.  The field may go on over further lines. */
static bool take_quoted(struct hl_lines *lines, struct hl_text *line, FILE *field)
{
    for (struct hl_text piece;;) {
        if (hl_text_take_until(line, "\"", &piece)) {
            fwrite(piece.start, 1, piece.length, field);
            if (!hl_text_take_prefix(line, "\""))
                return true;
            putc('"', field);
        } else {
            fprintf(field, "%.*s\n", HL_TEXT_ARGUMENTS(*line));
            if (!hl_lines_next(lines, line))
                return false;
        }
    }
}

static bool split(struct hl_lines *lines, struct hl_text line, hl_csv_row *row,
                  struct hl_error *error)
{
    for (bool more = true; more;) {
        char **field = HL_PUSH(*row);
        line = hl_text_trim(line);
        if (hl_text_take_prefix(&line, "\"")) {
            struct hl_lines start = *lines;
            size_t size;
            FILE *stream = open_memstream(field, &size);
            bool closed = take_quoted(lines, &line, stream);
            fclose(stream);
            if (!closed)
                return hl_lines_fail(&start, error, "a quoted field does not end");
        }
        struct hl_text bare = line;
        more = hl_text_take_until(&line, ",", &bare);
        bare = hl_text_trim(bare);
        if (!*field)
            *field = hl_copy_text(bare.start, bare.length);
        else if (bare.length)
            return hl_lines_fail(lines, error, "expected a comma after a quoted field");
    }
    return true;
}

bool hl_csv_next(struct hl_lines *lines, hl_csv_row *row, struct hl_error *error)
{
    hl_csv_row_free(row);
    for (struct hl_text line; hl_lines_next(lines, &line); hl_csv_row_free(row)) {
        if (!split(lines, line, row, error))
            return false;
        HL_EACH(field, *row)
            if (**field)
                return true;
    }
    return true;
}

void hl_csv_put(FILE *stream, const char *field, char end)
{
    const char *quote = strpbrk(field, ",\"\r\n") ? "\"" : "";
    fputs(quote, stream);
    for (; *field; field++) {
        if (*field == '"')
            putc('"', stream);
        putc(*field, stream);
    }
    fprintf(stream, "%s%c", quote, end);
}
