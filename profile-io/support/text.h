/* A borrowed string of characters, and the small steps that text parsers are made of. */
#ifndef HOTLINE_SUPPORT_TEXT_H
#define HOTLINE_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_text {
    const char *start;
    size_t length;
};

/* The arguments for a "%.*s" conversion. */
#define HL_TEXT_ARGUMENTS(text) (int)(text).length, (text).start

struct hl_text hl_text_of(const char *string);
bool hl_text_is(struct hl_text text, const char *string);

/* Without the blanks at both ends. */
struct hl_text hl_text_trim(struct hl_text text);

/* Each of these consumes the start of `text` when it succeeds, and leaves it alone otherwise. */
bool hl_text_take_prefix(struct hl_text *text, const char *prefix);
bool hl_text_take_decimal(struct hl_text *text, uint64_t *value); /* fails on overflow */
bool hl_text_take_hex(struct hl_text *text, uint64_t *value);     /* without "0x" */

/* Consumes through the first `separator`; `before` gets what preceded it. */
bool hl_text_take_until(struct hl_text *text, const char *separator, struct hl_text *before);

/* True if the whole text is a decimal number. */
bool hl_text_to_decimal(struct hl_text text, uint64_t *value);

/* Seconds since 1970 as "2027-01-05T08:00:00Z".  The caller frees the result. */
char *hl_format_time(uint64_t seconds);

#endif
