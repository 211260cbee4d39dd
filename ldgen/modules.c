/* Joins the programs of several links into one, and finds the way back. */
#include "modules.h"

#include <stdlib.h>

void modules_init(struct modules *modules, size_t count)
{
    *modules = (struct modules){.items = HL_NEW(struct module, count), .count = count};
    program_init(&modules->joined);
    HL_EACH(module, *modules)
        program_init(&module->program);
}

static void append(struct program *whole, struct module *module)
{
    const struct program *program = &module->program;
    module->first_unit = whole->units.count;
    HL_EACH(unit, program->units) {
        struct unit *copy = HL_PUSH(whole->units);
        *copy = *unit;
        if (unit->section)
            copy->object += whole->objects.count;
        else
            copy->first_definition += whole->definitions.count;
    }
    HL_EACH(object, program->objects)
        *HL_PUSH(whole->objects) = *object;
    HL_EACH(definition, program->definitions)
        *HL_PUSH(whole->definitions) =
            (struct definition){definition->identity, module->first_unit + definition->unit};
}

void modules_join(struct modules *modules)
{
    modules->whole = modules->count == 1 ? &modules->items[0].program : &modules->joined;
    if (modules->count > 1)
        HL_EACH(module, *modules)
            append(&modules->joined, module);
}

void modules_free(struct modules *modules)
{
    HL_EACH(module, *modules)
        program_free(&module->program);
    program_free(&modules->joined);
    free(modules->items);
}

const struct module *module_of(const struct modules *modules, uint32_t unit)
{
    size_t low = 0, high = modules->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(modules->items[middle].first_unit <= unit ? &low : &high) = middle;
    }
    return &modules->items[low];
}

unit_list module_select(const struct module *module, const uint32_t *units, size_t count)
{
    unit_list selected = {0};
    for (size_t i = 0; i < count; i++)
        if (units[i] - module->first_unit < module->program.units.count)
            *HL_PUSH(selected) = units[i] - module->first_unit;
    return selected;
}
