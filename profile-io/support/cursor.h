/* The one cursor behind every binary format.  It checks bounds and remembers the first error with
   its offset.  After an error every read yields zero, so a parser can check once per record. */
#ifndef HOTLINE_SUPPORT_CURSOR_H
#define HOTLINE_SUPPORT_CURSOR_H

#include "support/error.h"
#include "support/text.h"

struct hl_cursor {
    const char *name;
    const unsigned char *data;
    size_t offset, size;
    struct hl_error *error;
    bool failed;
};

struct hl_cursor hl_cursor_of(const char *name, const void *data, size_t size,
                              struct hl_error *error);

/* True if there is more to read and nothing has failed. */
bool hl_cursor_more(const struct hl_cursor *cursor);

/* Fails with "NAME: offset N: message", unless something has failed already. */
bool hl_cursor_fail(struct hl_cursor *cursor, const char *format, ...) HL_PRINTF(2, 3);

const void *hl_cursor_bytes(struct hl_cursor *cursor, size_t size); /* NULL on failure */
uint64_t hl_cursor_fixed(struct hl_cursor *cursor, size_t size);    /* little-endian, to 8 bytes */
uint64_t hl_cursor_uleb(struct hl_cursor *cursor);
int64_t hl_cursor_sleb(struct hl_cursor *cursor);
struct hl_text hl_cursor_string(struct hl_cursor *cursor); /* NUL-terminated; "" on failure */

/* Yields `count` if that many items of at least `item_size` bytes can follow; fails otherwise.
   Pass every count through here before allocating for it. */
size_t hl_cursor_count(struct hl_cursor *cursor, uint64_t count, size_t item_size);

#endif
