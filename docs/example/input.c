/* Reads a log line by line, and parses the formats other than JSON. */
#include "logq.h"

#include <stdlib.h>
#include <string.h>

static void append(struct value *object, struct value key, struct value value, struct arena *arena)
{
    struct member **link = &object->members;
    while (*link)
        link = &(*link)->next;
    *link = arena_take(arena, sizeof **link);
    **link = (struct member){key, value, NULL};
    object->length++;
}

/* These formats have no types, so what looks like a number or a truth value is one. */
static struct value guess_type(const char *text, size_t length)
{
    char *end;
    double number = strtod(text, &end);
    if (length == 0 || (length == 1 && *text == '-'))
        return (struct value){NOTHING};
    if (end == text + length && number - number == 0)
        return make_number(number);
    if (length == 4 && strncmp(text, "true", length) == 0)
        return make_boolean(true);
    if (length == 5 && strncmp(text, "false", length) == 0)
        return make_boolean(false);
    return make_string(text, length);
}

/* Takes text up to one of `stops`, or in quotes, in which `escape` protects the next character. */
static struct value take_field(struct log *log, char **at, const char *stops, char escape)
{
    char *start = *at, *out = start;
    if (*start != '"') {
        *at += strcspn(start, stops);
        return guess_type(start, (size_t)(*at - start));
    }
    for (++*at; **at != '"' || (escape == '"' && (*at)[1] == '"'); *out++ = *(*at)++) {
        if (**at == escape)
            ++*at;
        if (!**at)
            fatal("line %zu: a quotation does not end", log->line_number);
    }
    ++*at;
    return make_string(start, (size_t)(out - start));
}

/* level=warn message="disk full" retried */
static struct value parse_logfmt(struct log *log)
{
    struct value record = {.type = OBJECT};
    for (char *at = log->line; *(at += strspn(at, " \t"));) {
        struct value key = make_string(at, strcspn(at, "= \t")), value = make_boolean(true);
        at += key.length;
        if (*at == '=') {
            at++;
            value = take_field(log, &at, " \t", '\\');
        }
        append(&record, key, value, &log->arena);
    }
    return record;
}

static struct value parse_csv(struct log *log)
{
    struct value record = {.type = OBJECT};
    const struct member *heading = log->header.members;
    for (char *at = log->line;; at++) {
        if (log->header.length && !heading)
            fatal("line %zu: more fields than the header has", log->line_number);
        struct value field = take_field(log, &at, ",", '"');
        append(&record, heading ? heading->value : field, field, &log->arena);
        heading = heading ? heading->next : NULL;
        if (*at != ',')
            return record;
    }
}

/* 192.0.2.1 - ann [10/Oct/2023:13:55:36 +0200] "GET / HTTP/1.1" 200 2326 "-" "curl/8.5.0" */
static struct value parse_access_log(struct log *log)
{
    static const char *const names[] = {"address", "identity", "user",    "time",  "request",
                                        "status",  "bytes",    "referer", "agent", NULL};
    struct value record = {.type = OBJECT};
    char *at = log->line;
    for (const char *const *name = names; *name && *(at += strspn(at, " ")); name++) {
        struct value field;
        if (*at == '[') {
            size_t length = strcspn(++at, "]");
            field = parse_date(make_string(at, length));
            at += length + (at[length] == ']');
        } else {
            field = take_field(log, &at, " ", '\\');
        }
        append(&record, make_string(*name, strlen(*name)), field, &log->arena);
    }
    return record;
}

void choose_input_format(struct log *log, const char *format)
{
    if (strcmp(format, "json") == 0)
        log->parse = parse_json;
    else if (strcmp(format, "logfmt") == 0)
        log->parse = parse_logfmt;
    else if (strcmp(format, "csv") == 0)
        log->parse = parse_csv;
    else if (strcmp(format, "access") == 0)
        log->parse = parse_access_log;
    else
        fatal("no input format is called %s", format);
}

bool read_record(struct log *log, struct value *record)
{
    arena_reset(&log->arena);
    for (ssize_t length; (length = getline(&log->line, &log->room, log->stream)) >= 0;) {
        log->line_number++;
        while (length > 0 && (unsigned char)log->line[length - 1] <= ' ')
            log->line[--length] = '\0';
        if (length == 0)
            continue;
        *record = log->parse(log);
        if (log->parse != parse_csv || log->header.length)
            return true;
        log->header = copy_value(*record, &log->header_arena);
    }
    return false;
}
