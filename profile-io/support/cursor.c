#include "support/cursor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct hl_cursor hl_cursor_of(const char *name, const void *data, size_t size,
                              struct hl_error *error)
{
    return (struct hl_cursor){.name = name, .data = data, .size = size, .error = error};
}

bool hl_cursor_more(const struct hl_cursor *cursor)
{
    return !cursor->failed && cursor->offset < cursor->size;
}

bool hl_cursor_fail(struct hl_cursor *cursor, const char *format, ...)
{
    if (cursor->failed)
        return false;
    cursor->failed = true;
    struct hl_error *error = cursor->error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return hl_fail(error, "%s: offset %zu: %s", cursor->name, cursor->offset, error->message);
}

const void *hl_cursor_bytes(struct hl_cursor *cursor, size_t size)
{
    if (cursor->failed || size > cursor->size - cursor->offset) {
        hl_cursor_fail(cursor, "the data is cut short");
        return NULL;
    }
    cursor->offset += size;
    return cursor->data + cursor->offset - size;
}

uint64_t hl_cursor_fixed(struct hl_cursor *cursor, size_t size)
{
    const unsigned char *bytes = hl_cursor_bytes(cursor, size);
    uint64_t value = 0;
    while (bytes && size--)
        value = value << 8 | bytes[size];
    return value;
}

static inline uint64_t read_leb(struct hl_cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const unsigned char *byte = hl_cursor_bytes(cursor, 1);
        if (!byte)
            return 0;
        if (shift == 63 && *byte != 0 && *byte != (is_signed ? 0x7f : 1))
            break;
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte & 0x80)
            continue;
        if (is_signed && (*byte & 0x40) && shift + 7 < 64)
            value |= UINT64_MAX << (shift + 7);
        return value;
    }
    hl_cursor_fail(cursor, "a number does not fit in 64 bits");
    return 0;
}

uint64_t hl_cursor_uleb(struct hl_cursor *cursor)
{
    return read_leb(cursor, false);
}

int64_t hl_cursor_sleb(struct hl_cursor *cursor)
{
    return (int64_t)read_leb(cursor, true);
}

struct hl_text hl_cursor_string(struct hl_cursor *cursor)
{
    size_t length = 0;
    if (hl_cursor_more(cursor))
        length =
            strnlen((const char *)cursor->data + cursor->offset, cursor->size - cursor->offset);
    const char *start = hl_cursor_bytes(cursor, length + 1);
    return start ? (struct hl_text){start, length} : hl_text_of("");
}

size_t hl_cursor_count(struct hl_cursor *cursor, uint64_t count, size_t item_size)
{
    size_t left = cursor->size - cursor->offset;
    if (count > left / item_size)
        hl_cursor_fail(cursor, "%" PRIu64 " entries cannot fit in the %zu bytes left", count, left);
    return cursor->failed ? 0 : count;
}
