#include "support/text.h"

#include "support/memory.h"

#include <string.h>
#include <time.h>

static void skip(struct hl_text *text, size_t length)
{
    text->start += length;
    text->length -= length;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

struct hl_text hl_text_of(const char *string)
{
    return (struct hl_text){string, strlen(string)};
}

bool hl_text_is(struct hl_text text, const char *string)
{
    return hl_text_take_prefix(&text, string) && text.length == 0;
}

struct hl_text hl_text_trim(struct hl_text text)
{
    while (text.length && is_blank(text.start[0]))
        skip(&text, 1);
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

bool hl_text_take_prefix(struct hl_text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (length > text->length || (length && memcmp(text->start, prefix, length) != 0))
        return false;
    skip(text, length);
    return true;
}

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

static inline bool take_number(struct hl_text *text, unsigned base, uint64_t *value)
{
    uint64_t number = 0;
    size_t length = 0;
    for (; length < text->length; length++) {
        unsigned digit = digit_value(text->start[length]);
        if (digit >= base)
            break;
        if (__builtin_mul_overflow(number, base, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    if (length == 0)
        return false;
    skip(text, length);
    *value = number;
    return true;
}

bool hl_text_take_decimal(struct hl_text *text, uint64_t *value)
{
    return take_number(text, 10, value);
}

bool hl_text_take_hex(struct hl_text *text, uint64_t *value)
{
    return take_number(text, 16, value);
}

bool hl_text_take_until(struct hl_text *text, const char *separator, struct hl_text *before)
{
    size_t length = strlen(separator);
    const char *found = text->length ? memmem(text->start, text->length, separator, length) : NULL;
    if (!found)
        return false;
    *before = (struct hl_text){text->start, found - text->start};
    skip(text, before->length + length);
    return true;
}

bool hl_text_to_decimal(struct hl_text text, uint64_t *value)
{
    return hl_text_take_decimal(&text, value) && text.length == 0;
}

char *hl_format_time(uint64_t seconds)
{
    char date[sizeof "-2147483648-01-01T00:00:00Z"] = "?";
    struct tm fields;
    if (gmtime_r(&(time_t){(time_t)seconds}, &fields))
        strftime(date, sizeof date, "%FT%TZ", &fields);
    return hl_format("%s", date);
}
