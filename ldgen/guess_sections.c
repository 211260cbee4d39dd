/* A function's section is named after one of its aliases, with a prefix that says how hot GCC
   thought the function was.  So f may be in .text.f, .text.hot.f, .text.startup.f, .text.exit.f or
   .text.unlikely.f, and we list them all; a name that matches nothing is harmless.

   The plugin gives a cold part a section named after the part.  Plain GCC puts f.cold in
   .text.unlikely.f, so that name is not listed for a function that has a cold part.

   Objects show their sections, but each that uses an inline function has a copy of it, and with a
   profile the copies can differ in their prefixes.  The linker keeps the first that it loads, which
   in an archive need not be the first that ldgen reads.  So the names of all copies are listed. */
#include "guess_sections.h"

#include "model/identity.h"

#include <stdlib.h>

/* What GCC may put between ".text." and a function's name.  The last is that of cold code. */
static const char *const prefixes[] = {"", "hot.", "startup.", "exit.", "unlikely."};

struct hl_text section_stem(const char *section)
{
    struct hl_text stem = hl_text_of(section);
    if (!hl_text_take_prefix(&stem, ".text."))
        return hl_text_of("");
    for (size_t i = 1; i < HL_LENGTH(prefixes); i++)
        if (hl_text_take_prefix(&stem, prefixes[i]))
            break;
    return stem;
}

static void add(struct hl_names *sections, const char *prefix, struct hl_text stem)
{
    char *name = hl_format(".text.%s%.*s", prefix, HL_TEXT_ARGUMENTS(stem));
    hl_names_add(sections, hl_text_of(name));
    free(name);
}

static void add_prefixes(struct hl_names *sections, const struct unit *unit, struct hl_text stem)
{
    for (size_t i = 0; i < HL_LENGTH(prefixes) - unit->has_cold_part; i++)
        add(sections, prefixes[i], stem);
}

static void add_alias(struct hl_names *sections, const struct unit *unit, struct hl_text identity)
{
    struct hl_text name = hl_identity_name(identity), rest = name, function;
    char *stem = hl_section_stem(hl_identity_path(identity), name);
    if (hl_text_take_until(&rest, ".cold", &function)) {
        add(sections, "unlikely.", hl_text_of(stem));
        if (!unit->from_plugin)
            add(sections, "unlikely.", function);
    } else {
        add_prefixes(sections, unit, hl_text_of(stem));
        if (!unit->from_plugin)
            add_prefixes(sections, unit, name);
    }
    free(stem);
}

static void add_copies(struct hl_names *sections, const struct program *program,
                       const char *section)
{
    struct hl_text stem = section_stem(section);
    hl_names_add(sections, hl_text_of(section));
    for (size_t i = 0; program->copies.count && stem.length && i < HL_LENGTH(prefixes); i++) {
        char *name = hl_format(".text.%s%.*s", prefixes[i], HL_TEXT_ARGUMENTS(stem));
        if (hl_names_find(&program->copies, hl_text_of(name)))
            hl_names_add(sections, hl_text_of(name));
        free(name);
    }
}

struct hl_names guess_sections(const struct program *program, const struct unit *unit)
{
    struct hl_names sections = {0};
    if (unit->section) {
        add_copies(&sections, program, unit->section);
        return sections;
    }
    for (size_t i = unit->first_definition; i < program->definitions.count; i++) {
        const struct definition *alias = &program->definitions.items[i];
        if (&program->units.items[alias->unit] != unit)
            break;
        add_alias(&sections, unit, hl_text_of(alias->identity));
    }
    return sections;
}
