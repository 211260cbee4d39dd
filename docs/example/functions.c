/* The functions that a query can call.  Each gives null for an argument that it cannot use. */
#include "logq.h"

#include <ctype.h>
#include <math.h>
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

function *find_function(struct value name)
{
    static const struct {
        const char *name;
        function *function;
    } functions[] = {{"day", day},     {"first", first_of},   {"floor", floor_of},
                     {"hour", hour},   {"length", length_of}, {"lower", lower},
                     {"route", route}, {"subnet", subnet},    {"type", type_of}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (compare_values(name, make_string(functions[i].name, strlen(functions[i].name))) == 0)
            return functions[i].function;
    return NULL;
}
