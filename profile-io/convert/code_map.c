#include "convert/code_map.h"

#include "support/addresses.h"

#include <stdlib.h>

bool hl_code_map_init(struct hl_code_map *map, const struct hl_binary *binary,
                      struct hl_error *error)
{
    *map = (struct hl_code_map){.binary = binary};
    return hl_symbols_read(&map->symbols, binary, error);
}

void hl_code_map_free(struct hl_code_map *map)
{
    hl_symbols_free(&map->symbols);
    hl_names_free(&map->names);
    HL_EACH(description, map->descriptions) {
        free(description->shapes.items);
        free((void *)description->graph.edges);
    }
    free(map->descriptions.items);
    free(map->scopes.items);
    free(map->points.items);
}

const char *hl_code_map_function(const struct hl_code_map *map, const struct hl_symbol *symbol)
{
    size_t first = HL_COUNT_BELOW(map->points, symbol->address);
    if (first == map->points.count ||
        map->points.items[first].address - symbol->address >= symbol->size)
        return NULL;
    const struct hl_scope *scope = &map->scopes.items[map->points.items[first].scope];
    while (scope->parent != HL_NO_SCOPE)
        scope = &map->scopes.items[scope->parent];
    return scope->function;
}

const struct hl_point *hl_code_map_call(const struct hl_code_map *map, uint64_t address)
{
    for (size_t i = HL_COUNT_BELOW(map->points, address);
         i < map->points.count && map->points.items[i].address == address; i++)
        if (map->points.items[i].may_call)
            return &map->points.items[i];
    return NULL;
}
