#include "support/lines.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct hl_lines hl_lines_of(const struct hl_input *input)
{
    struct hl_lines lines = {input->name, {input->data, input->size}, 0};
    hl_text_take_prefix(&lines.rest, "\xef\xbb\xbf");
    return lines;
}

bool hl_lines_next(struct hl_lines *lines, struct hl_text *line)
{
    while (lines->rest.length) {
        struct hl_text whole = lines->rest;
        const char *end = memchr(whole.start, '\n', whole.length);
        if (end)
            whole.length = end + 1 - whole.start;
        lines->rest.start += whole.length;
        lines->rest.length -= whole.length;
        lines->number++;

        whole.length -= end != NULL;
        struct hl_text content = hl_text_trim(whole);
        if (content.length) {
            *line = (struct hl_text){whole.start, content.start + content.length - whole.start};
            return true;
        }
    }
    return false;
}

bool hl_lines_fail(const struct hl_lines *lines, struct hl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t number = lines->number ? lines->number : 1;
    return hl_fail(error, "%s:%zu: %s", lines->name, number, error->message);
}
