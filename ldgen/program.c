/* Storage for the program, and a model of how GNU ld lays it out. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_chunk(long size)
{
    return hl_reallocate(NULL, 1, size);
}

void program_init(struct program *program)
{
    enum { CHUNK_SIZE = 1 << 16 };
    *program = (struct program){0};
    obstack_specify_allocation(&program->strings, CHUNK_SIZE, 1, allocate_chunk, free);
}

void program_free(struct program *program)
{
    free(program->library_folders.items);
    free(program->objects.items);
    free(program->units.items);
    free(program->definitions.items);
    free(program->addresses.items);
    free(program->unmovable.items);
    free(program->contents.items);
    free(program->references.items);
    free(program->externals.items);
    hl_names_free(&program->external_names);
    hl_names_free(&program->files);
    hl_names_free(&program->groups);
    hl_names_free(&program->copies);
    obstack_free(&program->strings, NULL);
}

const char *program_copy_text(struct program *program, struct hl_text text)
{
    return obstack_copy0(&program->strings, text.start, text.length);
}

const char *program_copy_identity(struct program *program, struct hl_text path, struct hl_text name)
{
    if (path.length) {
        obstack_grow(&program->strings, path.start, path.length);
        obstack_1grow(&program->strings, ';');
    }
    return program_copy_text(program, name);
}

uint32_t program_add_unit(struct program *program, struct unit unit, const char *contents)
{
    if (program->wants_contents)
        *HL_PUSH(program->contents) =
            contents ? program_copy_text(program, (struct hl_text){contents, unit.size}) : NULL;
    *HL_PUSH(program->units) = unit;
    return program->units.count - 1;
}

uint32_t program_add_external(struct program *program, const char *name)
{
    uint32_t number = hl_name_number(hl_names_add(&program->external_names, hl_text_of(name)));
    if (number == program->externals.count)
        HL_PUSH(program->externals)->unit = NO_UNIT;
    return number;
}

bool *program_membership(const struct program *program, const unit_list *order)
{
    bool *in_order = HL_NEW(bool, program->units.count);
    HL_EACH(unit, *order)
        in_order[*unit] = true;
    return in_order;
}

uint64_t program_size(const struct program *program, const unit_list *units)
{
    uint64_t size = 0;
    HL_EACH(unit, *units)
        size += program->units.items[*unit].size;
    return size;
}

int program_compare_units(const struct program *program, uint32_t a, uint32_t b)
{
    int order = !program->units.items[a].section - !program->units.items[b].section;
    if (!order && program->units.items[a].section) {
        const struct object *x = &program->objects.items[program->units.items[a].object];
        const struct object *y = &program->objects.items[program->units.items[b].object];
        order = strcmp(x->archive ? x->archive : "", y->archive ? y->archive : "");
        order = order ? order : strcmp(x->name, y->name);
    }
    return order ? order : HL_COMPARE(a, b);
}

int program_compare_symbols(const struct program *program, uint32_t a, uint32_t b)
{
    int order = strcmp(program->units.items[a].symbol, program->units.items[b].symbol);
    return order ? order : program_compare_units(program, a, b);
}

bool section_is_in(const char *section, const char *family)
{
    size_t length = strlen(family);
    return !strncmp(section, family, length) && (!section[length] || section[length] == '.');
}

/* GNU ld's default script places these sections, in this order, before all other code. */
static const char *const default_groups[] = {".text.unlikely", ".text.exit", ".text.startup",
                                             ".text.hot"};

static size_t default_group_of(const struct unit *unit)
{
    for (size_t i = 0; unit->section && i < HL_LENGTH(default_groups); i++)
        if (section_is_in(unit->section, default_groups[i]))
            return i;
    return HL_LENGTH(default_groups);
}

static void place(const struct unit *unit, struct hl_extent *extent, uint64_t *address)
{
    *address += -*address & (unit->alignment - 1);
    *extent = (struct hl_extent){*address, unit->size ? unit->size : 1};
    *address += unit->size;
}

struct hl_extent *program_lay_out(const struct program *program, const unit_list *order)
{
    const struct unit *units = program->units.items;
    struct hl_extent *extents = HL_NEW(struct hl_extent, program->units.count);
    uint64_t address = 0;
    HL_EACH(unit, *order)
        place(&units[*unit], &extents[*unit], &address);
    for (size_t group = 0; group <= HL_LENGTH(default_groups); group++)
        for (size_t i = 0; i < program->units.count; i++)
            if (!extents[i].size && !units[i].data && default_group_of(&units[i]) == group)
                place(&units[i], &extents[i], &address);
    return extents;
}
