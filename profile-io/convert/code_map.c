#include "convert/code_map.h"

#include "support/addresses.h"

#include <stdlib.h>
#include <string.h>

bool hl_code_map_init(struct hl_code_map *map, const struct hl_binary *binary,
                      struct hl_error *error)
{
    *map = (struct hl_code_map){.binary = binary};
    return hl_symbols_read(&map->symbols, binary, error);
}

void hl_description_release(struct hl_description *description)
{
    free(description->shapes.items);
    free(description->blocks);
    free(description->edges.items);
}

void hl_code_map_free(struct hl_code_map *map)
{
    hl_symbols_free(&map->symbols);
    hl_names_free(&map->names);
    HL_EACH(description, map->descriptions)
        hl_description_release(description);
    free(map->descriptions.items);
    free(map->scopes.items);
    free(map->points.items);
}

struct hl_points hl_code_map_points_at(const struct hl_code_map *map, uint64_t address)
{
    size_t first = HL_COUNT_BELOW(map->points, address), end = first;
    while (end < map->points.count && map->points.items[end].address == address)
        end++;
    return (struct hl_points){first < end ? &map->points.items[first] : NULL, end - first};
}

struct hl_points hl_code_map_first_points(const struct hl_code_map *map,
                                          const struct hl_symbol *symbol)
{
    size_t first = HL_COUNT_BELOW(map->points, symbol->address);
    if (first == map->points.count ||
        map->points.items[first].address - symbol->address >= symbol->size)
        return (struct hl_points){0};
    return hl_code_map_points_at(map, map->points.items[first].address);
}

const char *hl_code_map_outermost(const struct hl_code_map *map, const struct hl_point *point)
{
    const struct hl_scope *scope = &map->scopes.items[point->scope];
    while (scope->parent != HL_NO_SCOPE)
        scope = &map->scopes.items[scope->parent];
    return scope->function;
}

const char *hl_code_map_function(const struct hl_code_map *map, const struct hl_symbol *symbol)
{
    struct hl_points points = hl_code_map_first_points(map, symbol);
    HL_EACH(point, points)
        if (points.count > 1 && !strcmp(hl_code_map_outermost(map, point), symbol->identity))
            return hl_code_map_outermost(map, point);
    return points.count ? hl_code_map_outermost(map, points.items) : NULL;
}

const struct hl_point *hl_code_map_call(const struct hl_code_map *map, uint64_t address)
{
    struct hl_points points = hl_code_map_points_at(map, address);
    const struct hl_symbol *symbol =
        points.count > 1 ? hl_symbols_find(&map->symbols, address) : NULL;
    const struct hl_point *first = NULL;
    HL_EACH(point, points) {
        if (!point->may_call)
            continue;
        if (symbol && !strcmp(hl_code_map_outermost(map, point), symbol->identity))
            return point;
        first = first ? first : point;
    }
    return first;
}
