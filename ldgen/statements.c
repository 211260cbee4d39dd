/* Writes the statements of a GNU ld script that select units.

   Each unit gets a statement of its own, because within one statement ld keeps the order of its
   inputs.  Section names are given exactly, because wildcards make the link take quadratic time.  A
   section whose name is unique needs no more than

       *(".text.f")

   Any other section is qualified by its file.  The link may spell that file's path differently from
   ldgen's command line, so we use the shortest tail of the path that tells it from the other
   inputs, both alone and below any folder.  If build/x/util.o and build/y/util.o both have .text.g,
   the first is selected by

       ":x/util.o"(".text.g")

   and by the same with a wildcard and a slash before the path. */
#include "statements.h"

#include "guess_sections.h"

#include <stdlib.h>
#include <string.h>

/* ld has no way to escape these characters in a quoted name. */
#define UNQUOTABLE "\"\r\n"

/* How often each name has been seen. */
struct tally {
    struct hl_names names;
    HL_ARRAY(uint32_t) counts;
};

struct name_counts {
    struct tally sections;
    /* An object that is given twice counts once, because ld cannot tell archive members of one name
       apart. */
    struct tally path_tails;
};

void refuse_name(struct writer *writer, const char *name)
{
    if (!writer->failed)
        hl_fail(writer->error, "this format cannot hold the name '%s'", name);
    writer->failed = true;
}

void write_pattern(struct writer *writer, const char *name, const char *forbidden)
{
    if (strpbrk(name, forbidden))
        refuse_name(writer, name);
    for (const char *c = name; *c; c++)
        if (*c == '*' || *c == '?' || *c == '[')
            fprintf(writer->stream, "[%c]", *c);
        else if (*c == '\\')
            fputs("[\\\\]", writer->stream);
        else
            fputc_unlocked(*c, writer->stream);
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

/* A tail is counted together with the member's name, because two archives of one name rarely have
   the same members too. */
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

static struct name_counts count_names(const struct program *program, bool of_data)
{
    struct name_counts name_counts = {0};
    struct tally objects = {0};
    HL_EACH(unit, program->units)
        if (unit->section && unit->data == of_data)
            ++*tally_of(&name_counts.sections, unit->section);
    HL_EACH(object, program->objects)
        if (++*tally_of_tail(&objects, object, file_of(object)) == 1)
            for (const char *tail = file_of(object); tail; tail = next_tail(tail))
                ++*tally_of_tail(&name_counts.path_tails, object, tail);
    tally_free(&objects);
    return name_counts;
}

static void put_section(struct writer *writer, const char *section)
{
    fputc('"', writer->stream);
    write_pattern(writer, section, UNQUOTABLE);
    fputc('"', writer->stream);
}

/* A plain file name without wildcards would make ld load that file.  The forms "ARCHIVE:MEMBER" and
   ":FILE" only match files that are in the link already. */
static void put_file_statement(struct writer *writer, const struct unit *unit, const char *folder,
                               const char *tail)
{
    const struct object *object = &writer->program->objects.items[unit->object];
    fprintf(writer->stream, "\"%s%s", object->thin ? "*:" : object->archive ? "" : ":", folder);
    write_pattern(writer, tail, UNQUOTABLE);
    if (file_of(object) != object->name) {
        fputc(':', writer->stream);
        write_pattern(writer, object->name, UNQUOTABLE);
    }
    fputs("\"(", writer->stream);
    put_section(writer, unit->section);
    fputc(')', writer->stream);
}

static void put_qualified(struct writer *writer, struct name_counts *name_counts,
                          const struct unit *unit)
{
    const struct object *object = &writer->program->objects.items[unit->object];
    const char *shortest = NULL;
    for (const char *tail = file_of(object); tail; tail = next_tail(tail))
        if (*tally_of_tail(&name_counts->path_tails, object, tail) == 1)
            shortest = tail;
    put_file_statement(writer, unit, "", shortest ? shortest : file_of(object));
    if (shortest) {
        fputc(' ', writer->stream);
        put_file_statement(writer, unit, "*/", shortest);
    }
}

static void put_unqualified(struct writer *writer, const char *const *sections, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "*(", writer->stream);
        put_section(writer, sections[i]);
    }
    fputc(')', writer->stream);
}

void write_statements(struct writer *writer, const unit_list *units)
{
    const struct program *program = writer->program;
    if (!units->count)
        return;
    struct name_counts name_counts =
        count_names(program, program->units.items[units->items[0]].data);
    HL_EACH(number, *units) {
        const struct unit *unit = &program->units.items[*number];
        fputs("    ", writer->stream);
        if (unit->section &&
            (unit->catch_all || *tally_of(&name_counts.sections, unit->section) > 1)) {
            put_qualified(writer, &name_counts, unit);
        } else {
            struct hl_names guesses = guess_sections(program, unit);
            put_unqualified(writer, guesses.items, guesses.count);
            hl_names_free(&guesses);
        }
        fputc('\n', writer->stream);
    }
    tally_free(&name_counts.sections);
    tally_free(&name_counts.path_tails);
}
