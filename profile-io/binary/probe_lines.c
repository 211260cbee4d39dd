#include "binary/probe_lines.h"

#include "binary/section.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t read_number(struct hl_cursor *cursor, const char *what, uint64_t min, uint64_t max)
{
    uint64_t number = hl_cursor_uleb(cursor);
    if (number < min || number > max)
        hl_cursor_fail(cursor, "%s %" PRIu64 " is out of range", what, number);
    return number;
}

static void read_function(struct hl_function_lines *function, struct hl_cursor *cursor)
{
    unsigned version = hl_cursor_fixed(cursor, 1);
    if (version != HL_LINE_SECTION_VERSION)
        hl_cursor_fail(cursor, "version %u is unknown; another release of Hotline built this file",
                       version);
    function->guid = hl_cursor_fixed(cursor, sizeof function->guid);
    function->checksum = hl_cursor_fixed(cursor, sizeof function->checksum);
    function->path = hl_cursor_string(cursor).start;
    function->first_line = read_number(cursor, "line", 0, INT32_MAX);
    function->last_line = read_number(cursor, "line", function->first_line, INT32_MAX);
    function->is_generated = hl_cursor_fixed(cursor, 1);
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 2);
    for (size_t i = 0; i < count; i++) {
        struct hl_line_of_probe *each = HL_PUSH(function->probes);
        each->probe = read_number(cursor, "probe", 1, UINT32_MAX);
        each->line = read_number(cursor, "line", 0, function->last_line - function->first_line);
    }
    count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 2);
    for (uint32_t line = 0; count; count--) {
        line = read_number(cursor, "line", line, function->last_line - function->first_line);
        uint32_t column = read_number(cursor, "column", 1, INT32_MAX);
        *HL_PUSH(function->token_edges) = (struct hl_token_edge){line, column};
    }
}

static int by_guid(const void *left, const void *right)
{
    const struct hl_function_lines *a = left, *b = right;
    return HL_COMPARE(a->guid, b->guid);
}

bool hl_probe_lines_read(struct hl_probe_lines *lines, const struct hl_binary *binary,
                         struct hl_error *error)
{
    const struct hl_binary *holder = hl_binary_with_section(binary, HL_LINE_SECTION);
    if (!holder)
        return true;
    char *label = hl_format("%s(%s)", holder->path, HL_LINE_SECTION);
    bool ok = true;
    Elf_Scn *section = NULL;
    while (ok && (section = hl_section_next(holder->elf, section, HL_LINE_SECTION))) {
        struct hl_cursor cursor = hl_section_cursor(section, label, error);
        while (hl_cursor_more(&cursor))
            read_function(HL_PUSH(*lines), &cursor);
        ok = !cursor.failed;
    }
    free(label);
    HL_SORT(*lines, by_guid);
    return ok;
}

void hl_probe_lines_free(struct hl_probe_lines *lines)
{
    HL_EACH(function, *lines) {
        free(function->probes.items);
        free(function->token_edges.items);
    }
    free(lines->items);
}

const struct hl_function_lines *hl_probe_lines_of(const struct hl_probe_lines *lines, uint64_t guid)
{
    struct hl_function_lines key = {.guid = guid};
    return lines->count ? bsearch(&key, lines->items, lines->count, sizeof key, by_guid) : NULL;
}
