/* Writes an order in one of four formats.

   The default is a linker script, which any GNU ld accepts.  It collects the ordered code in a new
   output section, and uses INSERT to add that to the linker's default script, so that one file
   serves executables and shared libraries alike:

       SECTIONS
       {
         .text.ordered :
         {
           *(".text.main")
           *(".text.parse")
         }
       }
       INSERT AFTER .text;

   The other three formats are for the linkers' own ordering options.  Recent GNU ld takes the same
   statements under the name of an existing output section, gold takes a list of section patterns,
   and lld takes a list of symbols.

   Linux can map a huge page of a file only where the address and the offset in the file are both
   multiples of its size, and all of it lies in one mapping.  An output section with that alignment
   gets the first two from the linker, along with a p_align that tells the loader to keep them.
   Padding after the code gives the third.  An ordering file cannot set the alignment of .text, so
   it relies on -z max-page-size, and stops the link without that.  The lists cannot align at all.
 */
#include "write.h"

#include "guess_sections.h"
#include "statements.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

static void write_span(struct writer *writer, const struct layout *layout, size_t first, size_t end)
{
    unit_list units = layout_part(layout, (struct span){first, end});
    write_statements(writer, &units);
}

/* Whatever follows the code for huge pages fills up the last of them, before any padding does.  A
   program may refer to their bounds, so those are defined even if it has no hot code.  lld takes
   the value of ALIGN for an absolute address, which it would not relocate. */
static void write_code(struct writer *writer, const struct layout *layout)
{
    struct span huge = layout->huge;
    if (!huge.end) {
        if (layout->names_huge_span)
            fputs("    HIDDEN(__hot_text_start = .);\n    HIDDEN(__hot_text_end = .);\n",
                  writer->stream);
        write_statements(writer, &layout->code);
        return;
    }
    write_span(writer, layout, 0, huge.first);
    fprintf(writer->stream, "    . = ALIGN(%d);\n    HIDDEN(__hot_text_start = .);\n",
            HUGE_PAGE_SIZE);
    write_span(writer, layout, huge.first, huge.end);
    fprintf(writer->stream, "    HIDDEN(__hot_text_end = . + (ALIGN(%d) - ABSOLUTE(.)));\n",
            HUGE_PAGE_SIZE);
    write_span(writer, layout, huge.end, layout->code.count);
    fputs("    . = MAX(., __hot_text_end);\n", writer->stream);
}

static void open_section(struct writer *writer, const char *section, uint64_t alignment)
{
    fprintf(writer->stream, "SECTIONS\n{\n  %s :", section);
    if (alignment)
        fprintf(writer->stream, " ALIGN(%ju)", (uintmax_t)alignment);
    fputs("\n  {\n", writer->stream);
}

static void close_section(struct writer *writer, const char *position)
{
    fprintf(writer->stream, "  }\n}\nINSERT %s;\n", position);
}

/* A linked binary does not say which object holds its marker, so every plain .text section is put
   first.  That moves no ordered function, because those all have sections of their own. */
static void write_text_starts(struct writer *writer, const struct layout *layout)
{
    if (writer->program->linked_text_start)
        fputs("    *(.text)\n", writer->stream);
    write_statements(writer, &layout->text_starts);
}

/* lld accepts the script too, but supports neither ":FILE" nor wildcards within quotes, so the
   start markers are selected again in a form that it understands. */
static void write_text_starts_for_lld(struct writer *writer, const struct layout *layout)
{
    HL_EACH(number, layout->text_starts) {
        const struct unit *unit = &writer->program->units.items[*number];
        const char *name = basename(writer->program->objects.items[unit->object].name);
        bool is_plain = isalnum((unsigned char)*name);
        for (const char *c = name; *c; c++)
            is_plain &= isalnum((unsigned char)*c) || strchr("_-.", *c);
        if (is_plain && !writer->program->objects.items[unit->object].archive)
            fprintf(writer->stream, "    */%s(.text) [%c]%s(.text)\n", name, *name, name + 1);
    }
}

/* The script names only the sections that it orders, and leaves the rest to the default script or
   the user's.  Any start markers move to the head of the ordered code, which is then placed before
   .text; an end marker stays in .text, and so still follows it.  If there is no start marker to
   move, the ordered code follows .text, which puts it after any marker there and before etext. */
static void write_script(struct writer *writer, const struct layout *layout)
{
    uint64_t alignment = MAX(layout->alignment, layout->huge.end ? HUGE_PAGE_SIZE : 0U);
    fputs("/* Written by ldgen.  Link with -Wl,-T,FILE, before any other script. */\n",
          writer->stream);
    if (layout->text_starts.count) {
        open_section(writer, ".text.ordered", MAX(alignment, 1));
        write_statements(writer, &layout->text_starts);
        write_text_starts_for_lld(writer, layout);
        fprintf(writer->stream, "    . = ALIGN(%ju);\n", (uintmax_t)MAX(alignment, 1));
    } else {
        open_section(writer, ".text.ordered", alignment);
    }
    write_code(writer, layout);
    close_section(writer, layout->text_starts.count ? "BEFORE .text" : "AFTER .text");
    /* A section inserted before .rodata would precede the start of its segment, and be
       executable. */
    if (layout->data.count) {
        open_section(writer, ".rodata.ordered", 0);
        write_statements(writer, &layout->data);
        close_section(writer, "AFTER .rodata");
    }
}

static void write_ordering_file(struct writer *writer, const struct layout *layout)
{
    fputs("/* Written by ldgen.  Link with -Wl,--section-ordering-file,FILE. */\n", writer->stream);
    fputs(".text :\n{\n", writer->stream);
    if (layout->huge.end)
        fprintf(writer->stream,
                "    ASSERT(CONSTANT(MAXPAGESIZE) >= %d, \"ldgen --huge-pages needs "
                "-Wl,-z,max-page-size=%d with this format\");\n",
                HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    write_text_starts(writer, layout);
    write_code(writer, layout);
    fputs("}\n", writer->stream);
    if (layout->data.count) {
        fputs(".rodata :\n{\n", writer->stream);
        write_statements(writer, &layout->data);
        fputs("}\n", writer->stream);
    }
}

static void write_gold_line(struct writer *writer, struct hl_names *written, const char *section)
{
    if (hl_names_find(written, hl_text_of(section)))
        return;
    hl_names_add(written, hl_text_of(section));
    write_pattern(writer, section, "\r\n");
    fputc('\n', writer->stream);
}

/* gold's list cannot name an object, so listing a section such as .text would move that section of
   every object.  Such sections are left out. */
static void write_gold_list(struct writer *writer, const unit_list *units)
{
    struct hl_names written = {0};
    HL_EACH(number, *units) {
        const struct unit *unit = &writer->program->units.items[*number];
        if (unit->catch_all)
            continue;
        struct hl_names guesses = guess_sections(writer->program, unit);
        HL_EACH(section, guesses)
            write_gold_line(writer, &written, *section);
        hl_names_free(&guesses);
    }
    hl_names_free(&written);
}

/* gold places the listed sections after all others, so they follow any start marker. */
static void write_gold(struct writer *writer, const struct layout *layout)
{
    write_gold_list(writer, &layout->code);
    write_gold_list(writer, &layout->data);
}

/* An order visits units in random sequence, so with a million units the loop would mostly wait for
   cache misses. */
static void prefetch_symbols(const struct program *program, const unit_list *order, size_t position)
{
    const size_t ahead = 8;
    if (position + 2 * ahead < order->count) {
        __builtin_prefetch(&program->units.items[order->items[position + 2 * ahead]]);
        __builtin_prefetch(program->units.items[order->items[position + ahead]].symbol);
    }
}

static void write_symbol(struct writer *writer, const char *symbol)
{
    if (*symbol == '#' || strpbrk(symbol, "\r\n"))
        refuse_name(writer, symbol);
    fputs_unlocked(symbol, writer->stream);
    fputc_unlocked('\n', writer->stream);
}

/* lld moves all the local symbols of one name together, and warns if the name is listed again. */
static void write_symbols(struct writer *writer, const struct layout *layout)
{
    struct hl_names locals = {0};
    const char *label = writer->program->linked_text_start;
    if (label)
        write_symbol(writer, label);
    HL_EACH(number, layout->text_starts)
        write_symbol(writer, writer->program->units.items[*number].symbol);
    HL_EACH(number, layout->code) {
        prefetch_symbols(writer->program, &layout->code, number - layout->code.items);
        const struct unit *unit = &writer->program->units.items[*number];
        size_t known = locals.count;
        if (label && !strcmp(unit->symbol, label))
            continue;
        if (unit->local && hl_name_number(hl_names_add(&locals, hl_text_of(unit->symbol))) < known)
            continue;
        write_symbol(writer, unit->symbol);
    }
    hl_names_free(&locals);
}

bool write_layout(const struct program *program, const struct layout *layout, enum format format,
                  const char *path, struct hl_output *output, struct hl_error *error)
{
    static void (*const writers[FORMAT_COUNT])(struct writer *, const struct layout *) = {
        [FORMAT_SCRIPT] = write_script,
        [FORMAT_ORDERING_FILE] = write_ordering_file,
        [FORMAT_GOLD] = write_gold,
        [FORMAT_SYMBOLS] = write_symbols};
    if (!hl_output_open(output, path, error))
        return false;
    struct writer writer = {.stream = output->stream, .program = program, .error = error};
    writers[format](&writer, layout);
    if (!writer.failed)
        return true;
    hl_output_discard(output);
    return hl_fail(error, "%s: %s", path, error->message);
}
