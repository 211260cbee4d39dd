/* Reads one JSON value from each line.  Strings are unescaped in place. */
#include "logq.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

struct parser {
    struct log *log;
    char *at;
    int depth;
};

static struct value parse_value(struct parser *parser);

static _Noreturn void expected(const struct parser *parser, const char *what)
{
    fatal("line %zu, column %td: expected %s", parser->log->line_number,
          parser->at - parser->log->line + 1, what);
}

static char peek(struct parser *parser)
{
    while (*parser->at == ' ' || *parser->at == '\t' || *parser->at == '\r' || *parser->at == '\n')
        parser->at++;
    return *parser->at;
}

static bool accept(struct parser *parser, char wanted)
{
    if (peek(parser) != wanted)
        return false;
    parser->at++;
    return true;
}

static unsigned parse_code_unit(struct parser *parser)
{
    static const char digits[] = "0123456789abcdef";
    unsigned unit = 0;
    for (int i = 0; i < 4; i++, parser->at++) {
        const char *digit = strchr(digits, *parser->at | ' ');
        if (!digit)
            expected(parser, "a hexadecimal digit");
        unit = unit * 16 + (unsigned)(digit - digits);
    }
    return unit;
}

static char *put_utf8(char *out, unsigned code)
{
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(more ? 0xff80 >> more | code >> 6 * more : code);
    while (more--)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

static char *parse_escape(struct parser *parser, char *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, *parser->at, sizeof letters - 1);
    if (!letter && *parser->at != 'u')
        expected(parser, "an escape");
    parser->at++;
    if (letter) {
        *out = meanings[letter - letters];
        return out + 1;
    }
    unsigned code = parse_code_unit(parser);
    if (code >= 0xd800 && code < 0xdc00 && strncmp(parser->at, "\\u", 2) == 0) {
        parser->at += 2;
        code = 0x10000 + ((code & 0x3ff) << 10 | (parse_code_unit(parser) & 0x3ff));
    }
    return put_utf8(out, code);
}

static struct value parse_string(struct parser *parser)
{
    if (!accept(parser, '"'))
        expected(parser, "a string");
    char *start = parser->at, *out = start;
    for (char c; (c = *parser->at++) != '"';) {
        if ((unsigned char)c < ' ')
            expected(parser, "the end of the string");
        if (c == '\\')
            out = parse_escape(parser, out);
        else
            *out++ = c;
    }
    return make_string(start, (size_t)(out - start));
}

/* Appends digits to `number`, and returns ten to the power of how many there were. */
static double parse_digits(struct parser *parser, double *number)
{
    double scale = 1;
    for (; *parser->at >= '0' && *parser->at <= '9'; scale *= 10)
        *number = *number * 10 + (*parser->at++ - '0');
    if (scale == 1)
        expected(parser, "a value");
    return scale;
}

static struct value parse_number(struct parser *parser)
{
    double number = 0, exponent = 0, sign = accept(parser, '-') ? -1 : 1;
    parse_digits(parser, &number);
    if (accept(parser, '.')) {
        double scale = parse_digits(parser, &number);
        number /= scale;
    }
    if (accept(parser, 'e') || accept(parser, 'E')) {
        bool negative = !accept(parser, '+') && accept(parser, '-');
        parse_digits(parser, &exponent);
        number *= pow(10, negative ? -exponent : exponent);
    }
    return make_number(sign * number);
}

static struct value parse_word(struct parser *parser, const char *word, struct value meaning)
{
    if (strncmp(parser->at, word, strlen(word)) != 0)
        expected(parser, word);
    parser->at += strlen(word);
    return meaning;
}

static struct value parse_members(struct parser *parser, enum type type, char closer)
{
    struct value result = {.type = type};
    struct member **link = &result.members;
    parser->at++;
    if (++parser->depth > MAX_DEPTH)
        expected(parser, "less nesting");
    while (!accept(parser, closer)) {
        if (result.length++ && !accept(parser, ','))
            expected(parser, "a comma");
        struct member *member = arena_take(&parser->log->arena, sizeof *member);
        *member = (struct member){0};
        if (type == OBJECT) {
            member->key = parse_string(parser);
            if (!accept(parser, ':'))
                expected(parser, "a colon");
        }
        member->value = parse_value(parser);
        *link = member;
        link = &member->next;
    }
    parser->depth--;
    return result;
}

static struct value parse_value(struct parser *parser)
{
    switch (peek(parser)) {
    case '{':
        return parse_members(parser, OBJECT, '}');
    case '[':
        return parse_members(parser, ARRAY, ']');
    case '"':
        return parse_string(parser);
    case 't':
        return parse_word(parser, "true", make_boolean(true));
    case 'f':
        return parse_word(parser, "false", make_boolean(false));
    case 'n':
        return parse_word(parser, "null", (struct value){NOTHING});
    default:
        return parse_number(parser);
    }
}

struct value parse_json(struct log *log)
{
    struct parser parser = {log, log->line, 0};
    struct value record = parse_value(&parser);
    if (peek(&parser))
        expected(&parser, "the end of the line");
    return record;
}
