/* Finds start markers.  A label's name does not reliably say which end of the code it marks, so
   only its position in the link is used. */
#include "text_start.h"

#include <ctype.h>
#include <string.h>

/* Excludes the symbols that assemblers and annotation tools add, which start with '$' or '.', and
   those that --huge-pages has put into the previous link. */
static bool is_label(const struct symbol *symbol)
{
    return GELF_ST_TYPE(symbol->entry.st_info) == STT_NOTYPE && !symbol->entry.st_size &&
           (isalpha((unsigned char)*symbol->name) || *symbol->name == '_') &&
           strncmp(symbol->name, "__hot_text_", strlen("__hot_text_")) != 0;
}

static bool is_in_text(const struct symbol *symbol)
{
    return symbol->section && !symbol->section->discarded &&
           !strcmp(symbol->section->name, ".text");
}

const struct symbol *find_marker(const struct object_file *file)
{
    HL_EACH(symbol, file->symbols)
        if (is_in_text(symbol) && !symbol->section->header.sh_size && is_label(symbol))
            return symbol;
    return NULL;
}

/* A binary does not show which input sections were empty, so the first label in its .text is taken
   as the marker, provided that a function follows it. */
void note_linked_text_start(struct program *program, Elf *elf)
{
    struct hl_error reported_by_the_reader;
    struct object_file file = {.elf = elf, .label = "", .error = &reported_by_the_reader};
    const struct symbol *first = NULL;
    uint64_t last_function = 0;
    if (object_file_load(&file))
        HL_EACH(symbol, file.symbols) {
            uint64_t address = symbol->entry.st_value;
            if (!is_in_text(symbol))
                continue;
            if (is_label(symbol) && (!first || address < first->entry.st_value))
                first = symbol;
            else if (symbol->entry.st_size && address > last_function)
                last_function = address;
        }
    if (first && first->entry.st_value <= last_function)
        program->linked_text_start = program_copy_text(program, hl_text_of(first->name));
    object_file_free(&file);
}

/* Returns the first object from `object` on that has code, or UINT32_MAX. */
static uint32_t next_with_code(const struct program *program, uint32_t object)
{
    HL_EACH(unit, program->units)
        if (!unit->data && unit->size && unit->object >= object)
            return unit->object;
    return UINT32_MAX;
}

/* Reduces `markers` to the start markers.  The candidates are the first marker and those that
   follow it with no code in between.  They are start markers if no code precedes them, or if a
   later marker closes their range. */
static void keep_starts(const struct program *program, unit_list *markers)
{
    const struct unit *units = program->units.items;
    uint32_t code = next_with_code(program, units[markers->items[0]].object);
    size_t leading = 0;
    while (leading < markers->count && units[markers->items[leading]].object <= code)
        leading++;
    bool is_closed = leading < markers->count;
    markers->count = is_closed || code == next_with_code(program, 0) ? leading : 0;
}

unit_list take_text_starts(const struct program *program, unit_list *order)
{
    unit_list markers = {0};
    HL_EACH(unit, program->units)
        if (unit->is_marker)
            *HL_PUSH(markers) = unit - program->units.items;
    if (!markers.count)
        return markers;
    keep_starts(program, &markers);
    size_t kept = 0;
    HL_EACH(number, *order)
        if (!program->units.items[*number].is_marker)
            order->items[kept++] = *number;
    order->count = kept;
    return markers;
}
