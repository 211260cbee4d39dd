/* Spells units for GNU ld.  Each gets a statement of its own, because ld keeps input order within
   one, and section names are exact, because a wildcard makes the link quadratic.

   A section whose name is not unique is qualified by its file.  The link may spell that file's path
   differently than ldgen was given it, so only as much of its end is used as tells it apart. */
#include "statements.h"

#include "model/identity.h"

#include <stdlib.h>
#include <string.h>

/* How often each name has been seen. */
struct tally {
    struct hl_names names;
    HL_ARRAY(uint32_t) counts;
};

struct writer {
    FILE *stream;
    const struct program *program;
    struct tally sections;
    struct tally path_tails;
    const char *refused; /* the first name that could not be spelled */
};

static uint32_t *tally_of(struct tally *tally, const char *name)
{
    uint32_t number = hl_name_number(hl_names_add(&tally->names, hl_text_of(name)));
    return number < tally->counts.count ? &tally->counts.items[number] : HL_PUSH(tally->counts);
}

static void tally_free(struct tally *tally)
{
    hl_names_free(&tally->names);
    free(tally->counts.items);
}

static const char *file_of(const struct object *object)
{
    return object->archive ? object->archive : object->name;
}

/* Tails are tallied with the member, since two archives of one name rarely share those too. */
static uint32_t *tally_of_tail(struct writer *writer, const struct object *object, const char *tail)
{
    char *key = hl_format("%s:%s", tail, object->archive ? object->name : "");
    uint32_t *count = tally_of(&writer->path_tails, key);
    free(key);
    return count;
}

static const char *next_tail(const char *tail)
{
    const char *slash = strchr(tail, '/');
    return slash ? slash + 1 : NULL;
}

static void take_census(struct writer *writer)
{
    HL_EACH(unit, writer->program->units)
        if (unit->section)
            ++*tally_of(&writer->sections, unit->section);
    HL_EACH(object, writer->program->objects)
        for (const char *tail = file_of(object); tail; tail = next_tail(tail))
            ++*tally_of_tail(writer, object, tail);
}

/* Quotes do not stop globbing, and nothing escapes a quote. */
static void put_literal(struct writer *writer, const char *name)
{
    if (strpbrk(name, "\"\r\n") && !writer->refused)
        writer->refused = name;
    for (const char *c = name; *c; c++)
        if (*c == '*' || *c == '?' || *c == '[')
            fprintf(writer->stream, "[%c]", *c);
        else if (*c == '\\')
            fputs("[\\\\]", writer->stream);
        else
            fputc_unlocked(*c, writer->stream);
}

/* ld loads a file whose name has no wildcard, but not one written as "ARCHIVE:MEMBER" or ":FILE".
 */
static void put_file_statement(struct writer *writer, const struct unit *unit, const char *tail,
                               bool in_any_folder)
{
    const struct object *object = &writer->program->objects.items[unit->object];
    fputs(object->archive ? "\"" : "\":", writer->stream);
    fputs(in_any_folder ? "*/" : "", writer->stream);
    put_literal(writer, tail);
    if (object->archive) {
        fputc(':', writer->stream);
        put_literal(writer, object->name);
    }
    fputs("\"(\"", writer->stream);
    put_literal(writer, unit->section);
    fputs("\")", writer->stream);
}

static void put_qualified(struct writer *writer, const struct unit *unit)
{
    const struct object *object = &writer->program->objects.items[unit->object];
    const char *shortest = NULL;
    for (const char *tail = file_of(object); tail; tail = next_tail(tail))
        if (*tally_of_tail(writer, object, tail) == 1)
            shortest = tail;
    put_file_statement(writer, unit, shortest ? shortest : file_of(object), false);
    if (shortest) {
        fputc(' ', writer->stream);
        put_file_statement(writer, unit, shortest, true);
    }
}

static void put_known(struct writer *writer, const struct unit *unit)
{
    if (unit->catch_all || *tally_of(&writer->sections, unit->section) > 1) {
        put_qualified(writer, unit);
        return;
    }
    fputs("*(\"", writer->stream);
    put_literal(writer, unit->section);
    fputs("\")", writer->stream);
}

/* Every section that the plugin or -ffunction-sections may have given the symbol. */
static void put_guesses(struct writer *writer, const struct unit *unit)
{
    static const char *const prefixes[] = {"", "hot.", "startup.", "exit.", "unlikely."};
    struct hl_text identity = hl_text_of(unit->symbol);
    char *stem = hl_section_stem(hl_identity_path(identity), hl_identity_name(identity));
    fputs("*(", writer->stream);
    for (size_t i = 0; i < HL_LENGTH(prefixes); i++) {
        fprintf(writer->stream, "%s\".text.%s", i ? " " : "", prefixes[i]);
        put_literal(writer, stem);
        fputc('"', writer->stream);
    }
    fputc(')', writer->stream);
    if (writer->refused == stem)
        writer->refused = unit->symbol;
    free(stem);
}

bool write_statements(FILE *stream, const struct program *program, const unit_list *order,
                      struct hl_error *error)
{
    struct writer writer = {.stream = stream, .program = program};
    take_census(&writer);
    HL_EACH(number, *order) {
        const struct unit *unit = &program->units.items[*number];
        fputs("    ", stream);
        (unit->section ? put_known : put_guesses)(&writer, unit);
        fputc('\n', stream);
    }
    tally_free(&writer.sections);
    tally_free(&writer.path_tails);
    return !writer.refused ||
           hl_fail(error, "a linker script cannot hold the name '%s'", writer.refused);
}
