/* The inputs need not come in the order of the link, so a marker is told by its form: a label in an
   otherwise empty .text, unless its name says that it marks the end; or a symbol that is named
   "text_start" or "text_begin". */
#include "text_start.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Whether the name is `word`, or ends in '_' and that, less the underscores around it. */
static bool ends_in_word(const char *name, const char *word, bool may_have_prefix)
{
    name += strspn(name, "_");
    size_t length = strlen(name), wanted = strlen(word);
    while (length && name[length - 1] == '_')
        length--;
    if (length < wanted || strncasecmp(name + length - wanted, word, wanted) != 0)
        return false;
    return length == wanted || (may_have_prefix && name[length - wanted - 1] == '_');
}

/* A function such as draw_text_begin() is no marker. */
static bool is_named_as_start(const char *name, const GElf_Sym *symbol)
{
    bool is_label = GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE;
    return ends_in_word(name, "text_start", is_label) || ends_in_word(name, "text_begin", is_label);
}

static bool is_named_as_end(const char *name)
{
    return strcasestr(name, "end") || strcasestr(name, "stop") || strcasestr(name, "etext");
}

/* Not the symbols that assemblers and annotators add, which start with '$' or '.'. */
static bool is_label(const char *name, const GElf_Sym *symbol)
{
    return GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE && !symbol->st_size &&
           (isalpha((unsigned char)*name) || *name == '_');
}

const struct symbol *find_text_start(const struct object_file *file)
{
    HL_EACH(symbol, file->symbols) {
        const struct section *section = symbol->section;
        if (!section || section->discarded || !section_is_in(section->name, ".text"))
            continue;
        if (is_named_as_start(symbol->name, &symbol->entry) ||
            (!section->header.sh_size && !strcmp(section->name, ".text") &&
             is_label(symbol->name, &symbol->entry) && !is_named_as_end(symbol->name)))
            return symbol;
    }
    return NULL;
}

/* A binary does not show which sections were empty, so its first label stands in for a marker that
   is not named as one.  A label at the very start of .text may be defined by the user's script. */
void note_linked_text_start(struct program *program, Elf *elf)
{
    struct hl_error reported_by_the_reader;
    struct object_file file = {.elf = elf, .label = "", .error = &reported_by_the_reader};
    const struct symbol *first = NULL, *named = NULL;
    bool has_end = false;
    if (object_file_load(&file))
        HL_EACH(symbol, file.symbols) {
            if (!symbol->section || strcmp(symbol->section->name, ".text") != 0)
                continue;
            if (is_named_as_start(symbol->name, &symbol->entry))
                named = symbol;
            else if (!is_label(symbol->name, &symbol->entry))
                continue;
            else if (is_named_as_end(symbol->name))
                has_end |= strcasestr(symbol->name, "text") && !strstr(symbol->name, "etext");
            else if (!first || symbol->entry.st_value < first->entry.st_value)
                first = symbol;
        }
    const struct symbol *marker = named ? named : first;
    if (marker && is_label(marker->name, &marker->entry)) {
        program->linked_text_start = program_keep(program, hl_text_of(marker->name));
        program->has_text_label =
            named && !has_end && named->entry.st_value != named->section->header.sh_addr;
    } else if (marker) {
        HL_EACH(unit, program->units)
            unit->starts_text |= !strcmp(unit->symbol, marker->name);
    }
    object_file_free(&file);
}

static int compare_units(const void *left, const void *right, void *program)
{
    return program_compare_units(program, *(const uint32_t *)left, *(const uint32_t *)right);
}

unit_list take_text_starts(const struct program *program, unit_list *order)
{
    unit_list markers = {0};
    HL_EACH(unit, program->units)
        if (unit->starts_text)
            *HL_PUSH(markers) = unit - program->units.items;
    if (!markers.count)
        return markers;
    qsort_r(markers.items, markers.count, sizeof *markers.items, compare_units, (void *)program);
    size_t kept = 0;
    HL_EACH(number, *order)
        if (!program->units.items[*number].starts_text)
            order->items[kept++] = *number;
    order->count = kept;
    return markers;
}
