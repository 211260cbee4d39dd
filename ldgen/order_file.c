/* An order file has one entry on each line: a symbol, a section, or a shell pattern of sections.  A
   comment runs from a "#" at the start of a line, or after a blank, to the end of the line.

   The entries select units as they would in the linkers.  A symbol selects every function that has
   it, so all static functions of one name.  A unit belongs to the first entry that names it, or
   failing that to the first pattern that matches its section.  The trace is then the selected
   functions, by entry.

   The file may be from an older build.  An entry that selects nothing therefore goes into the trace
   as a name, for resolve.c to find under another clone suffix or to count as missing.  The name of
   a section is first reduced to its function's, so ".text.hot.f" finds f in ".text.f". */
#include "order_file.h"

#include "guess_sections.h"
#include "patterns.h"

#include "cli/cli.h"
#include "model/identity.h"
#include "support/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NO_ENTRY NO_PATTERN

struct order_file {
    const struct program *program;
    struct hl_names entries; /* in the file's order, each once */
    struct patterns patterns;
    bool has_sections;
    bool *is_used; /* by entry: it names or matches some unit */
};

/* A function that an entry has selected. */
struct selection {
    const struct definition *definition;
    uint32_t entry;
};

typedef HL_ARRAY(struct selection) selection_list;

/* ---- Reading ---- */

static bool check_entry(const struct hl_lines *lines, struct hl_text entry, struct hl_text rest,
                        struct hl_error *error)
{
    enum { QUOTED = 40 };
    if (entry.length > HL_MAX_NAME_LENGTH)
        return hl_lines_fail(lines, error, "a name is longer than %d bytes", HL_MAX_NAME_LENGTH);
    for (size_t i = 0; i < entry.length; i++)
        if (iscntrl((unsigned char)entry.start[i]))
            return hl_lines_fail(lines, error, "a name contains the control character 0x%02x",
                                 entry.start[i]);
    if (entry.start[0] == ':')
        return hl_lines_fail(lines, error,
                             "neither an order file nor temporal traces, which start with "
                             "':temporal_prof_traces'");
    size_t length = rest.length ? (size_t)(rest.start + rest.length - entry.start) : entry.length;
    if ((rest.length && rest.start[0] != '#') || memchr(entry.start, ',', entry.length) ||
        memchr(entry.start, '(', entry.length) || memchr(entry.start, '"', entry.length))
        return hl_lines_fail(
            lines, error,
            "expected one symbol or section name, as the linker spells it, but found '%.*s'",
            length < QUOTED ? (int)length : QUOTED, entry.start);
    return true;
}

static void add_entry(struct order_file *file, struct hl_text text)
{
    size_t known = file->entries.count;
    const char *entry = hl_names_add(&file->entries, text);
    bool is_pattern = strpbrk(entry, "*?[");
    if (is_pattern && file->entries.count > known)
        patterns_add(&file->patterns, entry, hl_name_number(entry));
    file->has_sections |= is_pattern || *entry == '.';
}

static bool read_entries(struct order_file *file, const struct hl_input *input,
                         struct hl_error *error)
{
    struct hl_lines lines = hl_lines_of(input);
    for (struct hl_text line; hl_lines_next(&lines, &line);) {
        line = hl_text_trim(line);
        if (line.start[0] == '#')
            continue;
        struct hl_text entry = {line.start, 0};
        while (entry.length < line.length && !isblank((unsigned char)line.start[entry.length]))
            entry.length++;
        struct hl_text rest = {line.start + entry.length, line.length - entry.length};
        if (!check_entry(&lines, entry, hl_text_trim(rest), error))
            return false;
        add_entry(file, entry);
    }
    return file->entries.count || hl_lines_fail(&lines, error, "no symbol or section is listed");
}

/* ---- Selecting ---- */

/* The first entries that select a unit, of each kind. */
struct match {
    uint32_t name, pattern;
};

static void note(const struct order_file *file, uint32_t entry, uint32_t *first)
{
    if (entry != NO_ENTRY)
        file->is_used[entry] = true;
    if (entry < *first)
        *first = entry;
}

static void match_name(const struct order_file *file, struct hl_text name, struct match *match)
{
    const char *entry = hl_names_find(&file->entries, name);
    note(file, entry ? hl_name_number(entry) : NO_ENTRY, &match->name);
}

static void match_section(const struct order_file *file, const char *section, struct match *match)
{
    match_name(file, hl_text_of(section), match);
    note(file, patterns_find(&file->patterns, section), &match->pattern);
}

static uint32_t entry_of(const struct order_file *file, const struct definition *definition)
{
    const struct unit *unit = &file->program->units.items[definition->unit];
    struct match match = {NO_ENTRY, NO_ENTRY};
    match_name(file, hl_identity_name(hl_text_of(definition->identity)), &match);
    if (file->has_sections) {
        struct hl_names guesses = guess_sections(file->program, unit);
        HL_EACH(section, guesses)
            match_section(file, *section, &match);
        hl_names_free(&guesses);
    }
    return match.name != NO_ENTRY ? match.name : match.pattern;
}

static int compare_selections(const void *left, const void *right)
{
    const struct selection *a = left, *b = right;
    return a->entry != b->entry ? HL_COMPARE(a->entry, b->entry)
                                : strcmp(a->definition->identity, b->definition->identity);
}

/* The result is sorted by entry.  The caller frees the items. */
static selection_list select_functions(const struct order_file *file)
{
    selection_list selections = {0};
    HL_EACH(definition, file->program->definitions) {
        uint32_t entry = entry_of(file, definition);
        if (entry != NO_ENTRY)
            *HL_PUSH(selections) = (struct selection){definition, entry};
    }
    HL_SORT(selections, compare_selections);
    return selections;
}

/* Returns the symbol that a section of code is named after, without the plugin's hash of a static
   function's path.  The caller frees the result. */
static char *symbol_of_section(const char *section)
{
    enum { HASH_DIGITS = 8 };
    struct hl_text stem = section_stem(section);
    char *symbol = hl_copy_text(stem.start, stem.length), *hash = strstr(symbol, ".h");
    if (hash && strspn(hash + strlen(".h"), "0123456789abcdef") == HASH_DIGITS) {
        const char *rest = hash + strlen(".h") + HASH_DIGITS;
        memmove(hash, rest, strlen(rest) + 1);
    }
    return symbol;
}

static bool is_data_section(const char *entry)
{
    return *entry == '.' && strncmp(entry, ".text", strlen(".text")) != 0;
}

static void append_entries(const struct order_file *file, const char *name,
                           struct hl_traces *traces, struct hl_trace *trace)
{
    selection_list selections = select_functions(file);
    size_t next = 0, data_sections = 0;
    for (uint32_t number = 0; number < file->entries.count; number++) {
        const char *entry = file->entries.items[number];
        for (; next < selections.count && selections.items[next].entry == number; next++)
            hl_trace_append(traces, trace, hl_text_of(selections.items[next].definition->identity));
        if (file->is_used[number])
            continue;
        if (is_data_section(entry)) {
            data_sections++;
        } else if (*entry == '.' && !strpbrk(entry, "*?[")) {
            char *symbol = symbol_of_section(entry);
            hl_trace_append(traces, trace, hl_text_of(*symbol ? symbol : entry));
            free(symbol);
        } else {
            hl_trace_append(traces, trace, hl_text_of(entry));
        }
    }
    if (data_sections)
        hl_note("%s: passed over %zu sections outside .text; data follows the code that uses it",
                name, data_sections);
    free(selections.items);
}

bool read_order_file(const struct program *program, const struct hl_input *input, const char *label,
                     struct hl_traces *traces, struct hl_error *error)
{
    struct order_file file = {.program = program};
    bool ok = read_entries(&file, input, error);
    if (ok) {
        file.is_used = HL_NEW(bool, file.entries.count);
        append_entries(&file, input->name, traces, hl_traces_add(traces, 1, label));
    }
    free(file.is_used);
    patterns_free(&file.patterns);
    hl_names_free(&file.entries);
    return ok;
}
