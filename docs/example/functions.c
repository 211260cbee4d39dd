/* The functions that a query can call.  Each gives null for an argument that it cannot use. */
#include "logq.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define UNUSED __attribute__((unused))

static const struct value nothing;

static struct value length_of(struct value value, UNUSED struct arena *arena)
{
    return value.type >= STRING ? make_number((double)value.length) : nothing;
}

static struct value type_of(struct value value, UNUSED struct arena *arena)
{
    return make_string(type_names[value.type], strlen(type_names[value.type]));
}

static struct value floor_of(struct value value, UNUSED struct arena *arena)
{
    return value.type == NUMBER ? make_number(floor(value.number)) : nothing;
}

static struct value first_of(struct value value, UNUSED struct arena *arena)
{
    return value.type == ARRAY && value.members ? value.members->value : nothing;
}

static struct value lower(struct value value, struct arena *arena)
{
    if (value.type != STRING)
        return nothing;
    char *text = arena_take(arena, value.length);
    for (size_t i = 0; i < value.length; i++)
        text[i] = (char)tolower((unsigned char)value.text[i]);
    return make_string(text, value.length);
}

/* "/users/17/orders?page=2" becomes "/users/#/orders". */
static struct value route(struct value value, struct arena *arena)
{
    if (value.type != STRING)
        return nothing;
    char *text = arena_take(arena, value.length);
    size_t length = 0;
    for (size_t i = 0; i < value.length && value.text[i] != '?'; i++)
        if (!isdigit((unsigned char)value.text[i]))
            text[length++] = value.text[i];
        else if (length == 0 || text[length - 1] != '#')
            text[length++] = '#';
    return make_string(text, length);
}

/* "10.1.2.3" becomes "10.1.2". */
static struct value subnet(struct value value, UNUSED struct arena *arena)
{
    const char *dot = value.type == STRING ? memrchr(value.text, '.', value.length) : NULL;
    return dot ? make_string(value.text, (size_t)(dot - value.text)) : nothing;
}

static struct value format_time(struct value value, const char *format, struct arena *arena)
{
    enum { ROOM = 32 };
    struct tm parts;
    if (value.type != NUMBER || fabs(value.number) > 1e11)
        return nothing;
    char *text = arena_take(arena, ROOM);
    return make_string(text,
                       strftime(text, ROOM, format, gmtime_r(&(time_t){value.number}, &parts)));
}

static struct value day(struct value value, struct arena *arena)
{
    return format_time(value, "%F", arena);
}

static struct value hour(struct value value, struct arena *arena)
{
    return format_time(value, "%F %H:00", arena);
}

static struct value date(struct value value, UNUSED struct arena *arena)
{
    return value.type == STRING ? parse_date(value) : nothing;
}

static struct value duration(struct value value, struct arena *arena)
{
    if (value.type == NUMBER)
        return format_duration(value.number, arena);
    return value.type == STRING ? parse_duration(value) : nothing;
}

/* Undoes the escapes of a URL. */
static struct value decode(struct value value, struct arena *arena)
{
    if (value.type != STRING)
        return nothing;
    char *text = arena_take(arena, value.length);
    size_t length = 0;
    for (size_t i = 0; i < value.length; i++) {
        const unsigned char *at = (const unsigned char *)value.text + i;
        if (*at == '%' && i + 2 < value.length && isxdigit(at[1]) && isxdigit(at[2])) {
            text[length++] = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            i += 2;
        } else {
            text[length++] = (char)(*at == '+' ? ' ' : *at);
        }
    }
    return make_string(text, length);
}

/* A query string's parameters, as an object. */
static struct value parameters(struct value value, struct arena *arena)
{
    if (value.type != STRING)
        return nothing;
    struct value object = {.type = OBJECT};
    struct member **link = &object.members;
    const char *end = value.text + value.length;
    for (const char *at = memchr(value.text, '?', value.length); at && ++at < end;
         object.length++) {
        const char *next = memchr(at, '&', (size_t)(end - at)), *stop = next ? next : end;
        const char *equals = memchr(at, '=', (size_t)(stop - at));
        *link = arena_take(arena, sizeof **link);
        **link = (struct member){
            decode(make_string(at, (size_t)((equals ? equals : stop) - at)), arena),
            equals ? decode(make_string(equals + 1, (size_t)(stop - equals - 1)), arena) : nothing,
            NULL};
        link = &(*link)->next;
        at = next;
    }
    return object;
}

static struct value browser(struct value value, UNUSED struct arena *arena)
{
    static const char *const names[] = {"Bot", "Edg", "Firefox", "Chrome", "Safari", "curl", NULL};
    for (const char *const *name = names; value.type == STRING && *name; name++)
        if (memmem(value.text, value.length, *name, strlen(*name)))
            return make_string(*name, strlen(*name));
    return nothing;
}

function *find_function(struct value name)
{
    static const struct {
        const char *name;
        function *function;
    } functions[] = {{"browser", browser},
                     {"date", date},
                     {"decode", decode},
                     {"duration", duration},
                     {"parameters", parameters},
                     {"day", day},
                     {"first", first_of},
                     {"floor", floor_of},
                     {"hour", hour},
                     {"length", length_of},
                     {"lower", lower},
                     {"route", route},
                     {"subnet", subnet},
                     {"type", type_of}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (compare_values(name, make_string(functions[i].name, strlen(functions[i].name))) == 0)
            return functions[i].function;
    return NULL;
}
