/* Reads the YAML that Clang's -fsave-optimization-record writes.  A record is a document:

       --- !Passed
       Pass:            inline
       DebugLoc:        { File: u.c, Line: 4, Column: 10 }
       Hotness:         300
       Args:
         - String:          ''''
         - Callee:          leaf
           DebugLoc:        { File: u.c, Line: 2, Column: 0 }
         - String:          ''' inlined into '''
       ...

   The values of its arguments, put together, are the sentence that -Rpass prints, so that is what
   a record is turned into.  The plugin reads these files and links no YAML library, so this knows
   just the YAML that LLVM writes: one key a line, the three kinds of scalar, and a location in
   braces, which may be wrapped.  Lines that are indented further than a key belong to its value. */
#include "formats/remarks_clang.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum part { PASS, PATH, LINE, COLUMN, HOTNESS, SENTENCE, PART_COUNT };

typedef HL_ARRAY(char) characters;

struct reader {
    struct hl_lines *lines;
    struct hl_error *error;
    characters parts[PART_COUNT], ignored;
    bool has_callee;
};

#define FAIL(reader, ...) hl_lines_fail((reader)->lines, (reader)->error, __VA_ARGS__)
#define PART(reader, part)                                                                         \
    (int)(reader)->parts[part].count, (reader)->parts[part].count ? (reader)->parts[part].items : ""

static bool starts_with(struct hl_text text, const char *prefix)
{
    return hl_text_take_prefix(&text, prefix);
}

static void skip(struct hl_text *text, size_t length)
{
    *text = (struct hl_text){text->start + length, text->length - length};
}

static size_t indentation(struct hl_text line)
{
    return hl_text_trim(line).start - line.start;
}

static bool next_line(struct hl_lines *lines, struct hl_text *line)
{
    while (hl_lines_next(lines, line))
        if (*line->start != '#' && *line->start != '%')
            return true;
    return false;
}

bool hl_optimization_records_detect(const struct hl_input *input)
{
    struct hl_lines lines = hl_lines_of(input);
    struct hl_text line;
    static const char *const tags[] = {
        "Passed", "Missed", "Failure", "Analysis", "AnalysisFPCommute", "AnalysisAliasing"};
    if (next_line(&lines, &line) && hl_text_take_prefix(&line, "--- !"))
        for (size_t i = 0; i < HL_LENGTH(tags); i++)
            if (hl_text_is(line, tags[i]))
                return true;
    return false;
}

/* ---- Scalars ---- */

static void add_code_point(characters *out, uint32_t code)
{
    enum { BITS = 6, MASK = 0x3f, MORE = 0x80, LEADERS = 0xff00 };
    static const uint32_t limits[] = {0x80, 0x800, 0x10000};
    unsigned more = 0;
    while (more < HL_LENGTH(limits) && code >= limits[more])
        more++;
    *HL_PUSH(*out) = (char)(more ? LEADERS >> (more + 1) | code >> (BITS * more) : code);
    while (more--)
        *HL_PUSH(*out) = (char)(MORE | (code >> (BITS * more) & MASK));
}

/* What follows a backslash.  Control characters become blanks: no name has any. */
static bool take_escape(struct hl_text *text, characters *out)
{
    if (!text->length)
        return false;
    char kind = *text->start;
    size_t digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    skip(text, 1);
    uint64_t code = kind == '"' || kind == '\\' || kind == '/' ? kind : ' ';
    struct hl_text number = {text->start, digits};
    if (digits > text->length || (digits && (!hl_text_take_hex(&number, &code) || number.length)))
        return false;
    skip(text, digits);
    add_code_point(out, code < ' ' ? ' ' : code);
    return true;
}

static bool take_quoted(struct reader *reader, struct hl_text *text, characters *out)
{
    char quote = *text->start;
    skip(text, 1);
    while (text->length) {
        char c = *text->start;
        skip(text, 1);
        if (c == quote && !(quote == '\'' && hl_text_take_prefix(text, "'")))
            return true;
        if (c != '\\' || quote == '\'')
            *HL_PUSH(*out) = c == '\n' ? ' ' : c;
        else if (!take_escape(text, out))
            return FAIL(reader, "a string has a bad escape");
    }
    return FAIL(reader, "a string has no closing quote; is the file cut short?");
}

/* A plain one runs to the end of the text, or to one of `stops`. */
static bool take_scalar(struct reader *reader, struct hl_text *text, const char *stops,
                        characters *out)
{
    *text = hl_text_trim(*text);
    if (starts_with(*text, "'") || starts_with(*text, "\""))
        return take_quoted(reader, text, out);
    size_t length = 0;
    while (length < text->length && !(text->start[length] && strchr(stops, text->start[length])))
        length++;
    struct hl_text plain = hl_text_trim((struct hl_text){text->start, length});
    for (size_t i = 0; i < plain.length; i++)
        *HL_PUSH(*out) = plain.start[i] == '\n' ? ' ' : plain.start[i];
    skip(text, length);
    return true;
}

/* ---- Records ---- */

/* Makes `value` take in the following lines that are indented further than its key. */
static void extend_value(struct hl_lines *lines, size_t key_column, struct hl_text *value)
{
    struct hl_lines ahead = *lines;
    for (struct hl_text line; hl_lines_next(&ahead, &line) && indentation(line) > key_column;) {
        value->length = line.start + line.length - value->start;
        *lines = ahead;
    }
}

/* "{ File: u.c, Line: 4, Column: 10 }", or the same with a line for each. */
static bool read_location(struct reader *reader, struct hl_text text)
{
    for (struct hl_text key;;) {
        while (text.length && strchr("{, \t\r\n", *text.start))
            skip(&text, 1);
        if (!hl_text_take_until(&text, ":", &key))
            return true;
        characters *out = hl_text_is(key, "File")     ? &reader->parts[PATH]
                          : hl_text_is(key, "Line")   ? &reader->parts[LINE]
                          : hl_text_is(key, "Column") ? &reader->parts[COLUMN]
                                                      : &reader->ignored;
        if (!take_scalar(reader, &text, ",}\n", out))
            return false;
    }
}

static bool read_entry(struct reader *reader, struct hl_text line)
{
    struct hl_text value = hl_text_trim(line), key;
    bool is_argument = hl_text_take_prefix(&value, "- ");
    value = hl_text_trim(value);
    size_t column = value.start - line.start;
    if (memchr(line.start, '\t', column))
        return FAIL(reader, "YAML is indented with spaces, and this line has a tab");
    if (!hl_text_take_until(&value, ":", &key))
        return FAIL(reader,
                    "expected 'KEY: VALUE' in an optimisation record; is the file cut short?");
    if (!column && hl_text_is(key, "Args"))
        return !value.length || hl_text_is(hl_text_trim(value), "[]") ||
               FAIL(reader, "expected a line for each argument, as LLVM writes them");
    extend_value(reader->lines, column, &value);
    if (is_argument) {
        reader->has_callee |= hl_text_is(key, "Callee");
        return take_scalar(reader, &value, "", &reader->parts[SENTENCE]);
    }
    if (column)
        return true;
    if (hl_text_is(key, "Pass"))
        return take_scalar(reader, &value, "", &reader->parts[PASS]);
    if (hl_text_is(key, "Hotness"))
        return take_scalar(reader, &value, "", &reader->parts[HOTNESS]);
    return !hl_text_is(key, "DebugLoc") || read_location(reader, value);
}

static bool read_entries(struct reader *reader, bool *is_whole)
{
    struct hl_lines ahead = *reader->lines;
    for (struct hl_text line; next_line(&ahead, &line); ahead = *reader->lines) {
        *is_whole = starts_with(line, "---") || hl_text_is(line, "...");
        if (starts_with(line, "---"))
            return true;
        *reader->lines = ahead;
        if (*is_whole)
            return true;
        if (!read_entry(reader, line))
            return false;
    }
    return true;
}

static char *as_printed(const struct reader *reader)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (reader->parts[PATH].count)
        fprintf(stream, "%.*s:%.*s:%.*s: ", PART(reader, PATH), PART(reader, LINE),
                PART(reader, COLUMN));
    fprintf(stream, "remark: %.*s", PART(reader, SENTENCE));
    if (reader->parts[HOTNESS].count)
        fprintf(stream, " (hotness: %.*s)", PART(reader, HOTNESS));
    fprintf(stream, " [-Rpass=%.*s]", PART(reader, PASS));
    fclose(stream);
    return text;
}

bool hl_optimization_record_next(struct hl_lines *lines, struct hl_optimization_record *record,
                                 struct hl_error *error)
{
    struct reader reader = {.lines = lines, .error = error};
    struct hl_text line;
    *record = (struct hl_optimization_record){0};
    if (!next_line(lines, &line))
        return true;
    if (!starts_with(line, "--- !"))
        return FAIL(&reader, "expected an optimisation record, which starts with '--- !'");
    record->line = lines->number;
    bool ok = read_entries(&reader, &record->is_whole);
    if (ok && reader.has_callee)
        record->text = as_printed(&reader);
    for (size_t i = 0; i < PART_COUNT; i++)
        free(reader.parts[i].items);
    free(reader.ignored.items);
    return ok;
}
