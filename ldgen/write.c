/* The output formats.  Three linkers have an option for a file that orders sections, and no two of
   them read the same syntax. */
#include "write.h"

#include "guess.h"
#include "statements.h"
#include "support/output.h"

#include <ctype.h>
#include <string.h>

/* INSERT adds to the linker's own script, so one file serves every kind of link. */
static void write_inserted(struct speller *speller, const char *section, const char *place,
                           const unit_list *units, uint64_t alignment)
{
    fprintf(speller->stream, "SECTIONS\n{\n  %s :", section);
    if (alignment)
        fprintf(speller->stream, " ALIGN(%ju)", (uintmax_t)alignment);
    fputs("\n  {\n", speller->stream);
    spell_statements(speller, units);
    fprintf(speller->stream, "  }\n}\nINSERT %s;\n", place);
}

/* A binary does not tell which object has its label, but none of its functions is ordered as part
   of a plain .text. */
static void write_text_starts(struct speller *speller, const struct layout *layout)
{
    if (speller->program->linked_text_start)
        fputs("    *(.text)\n", speller->stream);
    spell_statements(speller, &layout->text_starts);
}

/* lld takes this script too, but knows no ":FILE", and no wildcards within quotes. */
static void write_text_starts_for_lld(struct speller *speller, const struct layout *layout)
{
    HL_EACH(number, layout->text_starts) {
        const struct unit *unit = &speller->program->units.items[*number];
        const char *name = basename(speller->program->objects.items[unit->object].name);
        bool is_plain = isalnum((unsigned char)*name);
        for (const char *c = name; *c; c++)
            is_plain &= isalnum((unsigned char)*c) || strchr("_-.", *c);
        if (is_plain && !speller->program->objects.items[unit->object].archive)
            fprintf(speller->stream, "    */%s(.text) [%c]%s(.text)\n", name, *name, name + 1);
    }
}

/* The marker moves to the head of the ordered code, and all of .text follows with any end that it
   has. */
static void write_marked_code(struct speller *speller, const struct layout *layout)
{
    uintmax_t alignment = layout->alignment ? layout->alignment : 1;
    fprintf(speller->stream, "SECTIONS\n{\n  .text.ordered : ALIGN(%ju)\n  {\n", alignment);
    spell_statements(speller, &layout->text_starts);
    write_text_starts_for_lld(speller, layout);
    fprintf(speller->stream, "    . = ALIGN(%ju);\n", alignment);
    spell_statements(speller, &layout->code);
    fputs("  }\n}\nINSERT BEFORE .text;\n", speller->stream);
}

/* The script names only what it orders, so the rest is left to a script of the user's.  Without a
   marker to move, the ordered code follows .text: after any start there, and before etext. */
static void write_script(struct speller *speller, const struct layout *layout)
{
    fputs("/* Written by ldgen.  Link with -Wl,-T,FILE, before any other script. */\n",
          speller->stream);
    if (layout->text_starts.count)
        write_marked_code(speller, layout);
    else
        write_inserted(speller, ".text.ordered", "AFTER .text", &layout->code, layout->alignment);
    /* Before .rodata would be before its segment starts, and so in the executable one. */
    if (layout->data.count)
        write_inserted(speller, ".rodata.ordered", "AFTER .rodata", &layout->data, 0);
}

static void write_ordering_file(struct speller *speller, const struct layout *layout)
{
    fputs("/* Written by ldgen.  Link with -Wl,--section-ordering-file,FILE. */\n",
          speller->stream);
    fputs(".text :\n{\n", speller->stream);
    write_text_starts(speller, layout);
    spell_statements(speller, &layout->code);
    fputs("}\n", speller->stream);
    if (layout->data.count) {
        fputs(".rodata :\n{\n", speller->stream);
        spell_statements(speller, &layout->data);
        fputs("}\n", speller->stream);
    }
}

static void write_gold_line(struct speller *speller, struct hl_names *written, const char *section)
{
    if (hl_names_find(written, hl_text_of(section)))
        return;
    hl_names_add(written, hl_text_of(section));
    spell_pattern(speller, section, "\r\n");
    fputc('\n', speller->stream);
}

/* gold cannot be told an object, so a catch-all section would bring those of all the others. */
static void write_gold_list(struct speller *speller, const unit_list *units)
{
    struct hl_names written = {0};
    HL_EACH(number, *units) {
        const struct unit *unit = &speller->program->units.items[*number];
        if (!unit->section) {
            struct hl_names guesses = guess_sections(speller->program, unit);
            HL_EACH(section, guesses)
                write_gold_line(speller, &written, *section);
            hl_names_free(&guesses);
        } else if (!unit->catch_all) {
            write_gold_line(speller, &written, unit->section);
        }
    }
    hl_names_free(&written);
}

/* gold puts the sections that are listed last, and so after any marker. */
static void write_gold(struct speller *speller, const struct layout *layout)
{
    write_gold_list(speller, &layout->code);
    write_gold_list(speller, &layout->data);
}

/* An order jumps about in memory, so a loop over a million units would mostly wait for it. */
static void prefetch_symbols(const struct program *program, const unit_list *order, size_t place)
{
    const size_t ahead = 8;
    if (place + 2 * ahead < order->count) {
        __builtin_prefetch(&program->units.items[order->items[place + 2 * ahead]]);
        __builtin_prefetch(program->units.items[order->items[place + ahead]].symbol);
    }
}

static void write_symbol(struct speller *speller, const char *symbol)
{
    if (*symbol == '#' || strpbrk(symbol, "\r\n"))
        speller_refuse(speller, symbol);
    fputs_unlocked(symbol, speller->stream);
    fputc_unlocked('\n', speller->stream);
}

/* lld moves every symbol of a name at once, and warns if it is listed again. */
static void write_symbols(struct speller *speller, const struct layout *layout)
{
    struct hl_names locals = {0};
    const char *label = speller->program->linked_text_start;
    if (label)
        write_symbol(speller, label);
    HL_EACH(number, layout->text_starts)
        write_symbol(speller, speller->program->units.items[*number].symbol);
    HL_EACH(number, layout->code) {
        prefetch_symbols(speller->program, &layout->code, number - layout->code.items);
        const struct unit *unit = &speller->program->units.items[*number];
        size_t known = locals.count;
        if (label && !strcmp(unit->symbol, label))
            continue;
        if (unit->local && hl_name_number(hl_names_add(&locals, hl_text_of(unit->symbol))) < known)
            continue;
        write_symbol(speller, unit->symbol);
    }
    hl_names_free(&locals);
}

bool write_layout(const struct program *program, const struct layout *layout, enum format format,
                  const char *path, struct hl_error *error)
{
    static void (*const writers[FORMAT_COUNT])(struct speller *, const struct layout *) = {
        [FORMAT_SCRIPT] = write_script,
        [FORMAT_ORDERING_FILE] = write_ordering_file,
        [FORMAT_GOLD] = write_gold,
        [FORMAT_SYMBOLS] = write_symbols};
    struct hl_output output;
    if (!hl_output_open(&output, path, error))
        return false;
    struct speller speller = {.stream = output.stream, .program = program, .error = error};
    writers[format](&speller, layout);
    if (!speller.failed)
        return hl_output_commit(&output, error);
    hl_output_discard(&output);
    return hl_fail(error, "%s: %s", path, error->message);
}
