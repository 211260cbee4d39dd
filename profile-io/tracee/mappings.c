/* A line is "start-end permissions offset device inode path"; see proc(5). */
#include "tracee/mappings.h"

#include <string.h>

bool hl_take_maps_line(struct hl_text *text, struct hl_maps_line *line)
{
    struct hl_text rest, permissions, device;
    if (!hl_text_take_until(text, "\n", &rest) || !hl_text_take_hex(&rest, &line->start) ||
        !hl_text_take_prefix(&rest, "-") || !hl_text_take_hex(&rest, &line->end) ||
        !hl_text_take_prefix(&rest, " ") || !hl_text_take_until(&rest, " ", &permissions) ||
        permissions.length != strlen("rwxp") || !hl_text_take_hex(&rest, &line->offset) ||
        !hl_text_take_prefix(&rest, " ") || !hl_text_take_until(&rest, " ", &device) ||
        !hl_text_take_decimal(&rest, &line->inode))
        return false;
    line->writable = permissions.start[1] == 'w';
    line->executable = permissions.start[2] == 'x';
    line->shared = permissions.start[3] == 's';
    line->path = hl_text_trim(rest);

    static const char deleted[] = " (deleted)";
    size_t length = strlen(deleted);
    line->is_deleted = line->path.length > length &&
                       !memcmp(line->path.start + line->path.length - length, deleted, length);
    if (line->is_deleted)
        line->path.length -= length;
    return true;
}

uint64_t hl_free_address_near(struct hl_text maps, uint64_t near, uint64_t size)
{
    const uint64_t lowest = 1 << 16, reach = 1 << 30;
    uint64_t found = 0, free_from = lowest;
    for (struct hl_maps_line line; hl_take_maps_line(&maps, &line) && line.start <= near;
         free_from = line.end)
        if (line.start >= free_from + size && near - (line.start - size) < reach)
            found = line.start - size;
    return found;
}
