/* Spells units for GNU ld.  Each gets a statement of its own, because ld keeps input order within
   one, and section names are exact, because a wildcard makes the link quadratic.

   A section whose name is not unique is qualified by its file.  The link may spell that file's path
   differently than ldgen was given it, so only as much of its end is used as tells it apart. */
#include "statements.h"

#include "guess.h"

#include <stdlib.h>
#include <string.h>

/* Nothing escapes these within quotes. */
#define UNQUOTABLE "\"\r\n"

/* How often each name has been seen. */
struct tally {
    struct hl_names names;
    HL_ARRAY(uint32_t) counts;
};

struct census {
    struct tally sections;
    struct tally path_tails; /* of distinct objects: ld cannot tell same-named members apart */
};

void speller_refuse(struct speller *speller, const char *name)
{
    if (!speller->failed)
        hl_fail(speller->error, "this format cannot hold the name '%s'", name);
    speller->failed = true;
}

void spell_pattern(struct speller *speller, const char *name, const char *forbidden)
{
    if (strpbrk(name, forbidden))
        speller_refuse(speller, name);
    for (const char *c = name; *c; c++)
        if (*c == '*' || *c == '?' || *c == '[')
            fprintf(speller->stream, "[%c]", *c);
        else if (*c == '\\')
            fputs("[\\\\]", speller->stream);
        else
            fputc_unlocked(*c, speller->stream);
}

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

/* The file on disk that holds the object. */
static const char *file_of(const struct object *object)
{
    return object->archive && !object->thin ? object->archive : object->name;
}

/* Tails are tallied with the member, since two archives of one name rarely share those too. */
static uint32_t *tally_of_tail(struct tally *tally, const struct object *object, const char *tail)
{
    char *key = hl_format("%s:%s", tail, file_of(object) == object->name ? "" : object->name);
    uint32_t *count = tally_of(tally, key);
    free(key);
    return count;
}

static const char *next_tail(const char *tail)
{
    const char *slash = strchr(tail, '/');
    return slash ? slash + 1 : NULL;
}

static struct census take_census(const struct program *program, bool of_data)
{
    struct census census = {0};
    struct tally objects = {0};
    HL_EACH(unit, program->units)
        if (unit->section && unit->data == of_data)
            ++*tally_of(&census.sections, unit->section);
    HL_EACH(object, program->objects)
        if (++*tally_of_tail(&objects, object, file_of(object)) == 1)
            for (const char *tail = file_of(object); tail; tail = next_tail(tail))
                ++*tally_of_tail(&census.path_tails, object, tail);
    tally_free(&objects);
    return census;
}

static void put_section(struct speller *speller, const char *section)
{
    fputc('"', speller->stream);
    spell_pattern(speller, section, UNQUOTABLE);
    fputc('"', speller->stream);
}

/* ld loads a file whose name has no wildcard, but not one written as "ARCHIVE:MEMBER" or ":FILE".
 */
static void put_file_statement(struct speller *speller, const struct unit *unit, const char *folder,
                               const char *tail)
{
    const struct object *object = &speller->program->objects.items[unit->object];
    fprintf(speller->stream, "\"%s%s", object->thin ? "*:" : object->archive ? "" : ":", folder);
    spell_pattern(speller, tail, UNQUOTABLE);
    if (file_of(object) != object->name) {
        fputc(':', speller->stream);
        spell_pattern(speller, object->name, UNQUOTABLE);
    }
    fputs("\"(", speller->stream);
    put_section(speller, unit->section);
    fputc(')', speller->stream);
}

static void put_qualified(struct speller *speller, struct census *census, const struct unit *unit)
{
    const struct object *object = &speller->program->objects.items[unit->object];
    const char *shortest = NULL;
    for (const char *tail = file_of(object); tail; tail = next_tail(tail))
        if (*tally_of_tail(&census->path_tails, object, tail) == 1)
            shortest = tail;
    put_file_statement(speller, unit, "", shortest ? shortest : file_of(object));
    if (shortest) {
        fputc(' ', speller->stream);
        put_file_statement(speller, unit, "*/", shortest);
    }
}

static void put_unqualified(struct speller *speller, const char *const *sections, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "*(", speller->stream);
        put_section(speller, sections[i]);
    }
    fputc(')', speller->stream);
}

void spell_statements(struct speller *speller, const unit_list *units)
{
    const struct program *program = speller->program;
    if (!units->count)
        return;
    struct census census = take_census(program, program->units.items[units->items[0]].data);
    HL_EACH(number, *units) {
        const struct unit *unit = &program->units.items[*number];
        fputs("    ", speller->stream);
        if (!unit->section) {
            struct hl_names guesses = guess_sections(program, unit);
            put_unqualified(speller, guesses.items, guesses.count);
            hl_names_free(&guesses);
        } else if (unit->catch_all || *tally_of(&census.sections, unit->section) > 1) {
            put_qualified(speller, &census, unit);
        } else {
            put_unqualified(speller, &unit->section, 1);
        }
        fputc('\n', speller->stream);
    }
    tally_free(&census.sections);
    tally_free(&census.path_tails);
}
