/* SPDX-License-Identifier: MIT-0

   Reads /proc/self/maps, a byte at a time, since a line may be longer than a signal's stack has
   room for.  A line is "START-END ACCESS OFFSET DEVICE INODE PATH". */
#include "internal.h"

#define MAPS "/proc/self/maps"

struct range {
    uintptr_t start, end;
};

static uintptr_t read_hex(struct hotline_reader *maps)
{
    for (uintptr_t number = 0;;) {
        int byte = __hotline_read_byte(maps);
        if (byte >= '0' && byte <= '9')
            number = number << 4 | (byte - '0');
        else if (byte >= 'a' && byte <= 'f')
            number = number << 4 | (byte - 'a' + 10);
        else
            return number;
    }
}

/* False at the end of the file. */
static bool read_range(struct hotline_reader *maps, struct range *range)
{
    range->start = read_hex(maps);
    range->end = read_hex(maps);
    return range->end;
}

/* Returns a hash of the rest of the line but for its padding, which depends on the addresses. */
static uint64_t finish_line(struct hotline_reader *maps)
{
    uint64_t hash = 0;
    for (int byte; (byte = __hotline_read_byte(maps)) >= 0 && byte != '\n';)
        if (byte != ' ')
            hash = mix(hash, byte);
    return hash;
}

/* Leaves `maps` open, after the range, if it succeeds. */
static int find_line(struct hotline_reader *maps, uintptr_t address, struct range *range)
{
    int error = __hotline_open_reader(maps, MAPS);
    if (error)
        return error;
    for (; read_range(maps, range); finish_line(maps))
        if (address >= range->start && address < range->end)
            return 0;
    close_file(maps->file);
    return -ENOENT;
}

ONE_COPY int __hotline_write_mapping(int file, uintptr_t address)
{
    struct hotline_reader maps;
    struct range range;
    int error = find_line(&maps, address, &range);
    if (error)
        return error;
    char text[128], *end = append_hex(text, range.start);
    *end++ = '-';
    end = append_hex(end, range.end);
    *end++ = ' ';
    for (int byte = 0; byte != '\n' && !error;) {
        byte = __hotline_read_byte(&maps);
        if (byte < 0)
            byte = '\n';
        *end++ = (char)byte;
        if (byte == '\n' || end == text + sizeof text) {
            error = __hotline_write(file, text, end - text);
            end = text;
        }
    }
    close_file(maps.file);
    return error;
}

ONE_COPY void *__hotline_find_twin_mapping(const void *memory)
{
    struct hotline_reader maps;
    struct range known, other;
    if (find_line(&maps, (uintptr_t)memory, &known))
        return NULL;
    uint64_t wanted = finish_line(&maps);
    close_file(maps.file);

    if (__hotline_open_reader(&maps, MAPS))
        return NULL;
    void *twin = NULL;
    while (!twin && read_range(&maps, &other))
        if (finish_line(&maps) == wanted && other.start != known.start &&
            other.end - other.start == known.end - known.start)
            twin = (void *)other.start;
    close_file(maps.file);
    return twin;
}
