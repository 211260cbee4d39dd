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
    free(program->objects.items);
    free(program->units.items);
    free(program->definitions.items);
    hl_names_free(&program->groups);
    obstack_free(&program->strings, NULL);
}

const char *program_keep(struct program *program, struct hl_text text)
{
    return obstack_copy0(&program->strings, text.start, text.length);
}

const char *program_keep_identity(struct program *program, struct hl_text path, struct hl_text name)
{
    if (path.length) {
        obstack_grow(&program->strings, path.start, path.length);
        obstack_1grow(&program->strings, ';');
    }
    return program_keep(program, name);
}

/* ld's own script gathers these, in this order, before all other code. */
static const char *const gathered[] = {".text.unlikely", ".text.exit", ".text.startup",
                                       ".text.hot"};

static size_t gathering_of(const struct unit *unit)
{
    for (size_t i = 0; unit->section && i < HL_LENGTH(gathered); i++) {
        struct hl_text rest = hl_text_of(unit->section);
        if (hl_text_take_prefix(&rest, gathered[i]) && (!rest.length || rest.start[0] == '.'))
            return i;
    }
    return HL_LENGTH(gathered);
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
    for (size_t gathering = 0; gathering <= HL_LENGTH(gathered); gathering++)
        for (size_t i = 0; i < program->units.count; i++)
            if (!extents[i].size && gathering_of(&units[i]) == gathering)
                place(&units[i], &extents[i], &address);
    return extents;
}
