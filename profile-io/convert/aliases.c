/* Adjusts a code map for identical code folding.

   Folding leaves several symbols on one piece of code.  There is no telling which function an
   execution was for, so every function that was folded gets the full count.  The code must
   therefore have exactly one set of points for each source function, and two corrections ensure
   that.

   - A function may have no points.  Hotline's own probe section covers folded functions, but DWARF
     need not, and lld drops their LLVM probes.  Such an alias gets a copy of the points that are
     there.  With probes this is done only if the two checksums are equal, because the probe numbers
     would otherwise mean different things.
   - A function may have its points twice, because two of its clones, or a method and its thunk,
     were folded together.  Its counts would be doubled, so one set is dropped.

   For example, if f and g are folded and only f has points, code that runs 100 times gives both f
   and g a count of 100.  If f and f.constprop.0 are folded, f gets 100 and not 200. */
#include "convert/code_map.h"

#include "support/addresses.h"
#include "support/numbering.h"

#include <stdlib.h>
#include <string.h>

struct copier {
    struct hl_code_map *map;
    struct hl_numbering *scope_numbers;
    size_t first_scope; /* of the copies */
    HL_ARRAY(struct hl_point) points;
};

static int compare_locations(const struct hl_point *a, const struct hl_point *b)
{
    if (a->address != b->address)
        return HL_COMPARE(a->address, b->address);
    if (a->role != b->role)
        return HL_COMPARE(a->role, b->role);
    return a->scope != b->scope ? HL_COMPARE(a->scope, b->scope) : HL_COMPARE(a->offset, b->offset);
}

static int compare_points(const void *left, const void *right)
{
    const struct hl_point *a = left, *b = right;
    int order = compare_locations(a, b);
    return order ? order : HL_COMPARE(a->body, b->body);
}

/* Drops a probe that repeats the previous one in everything but its body.  The points must be
   sorted.  Lines cannot be treated here, because each copy of a function in DWARF has scopes of its
   own; line_map.c skips such copies as it reads them. */
static void drop_points_of_other_copies(struct hl_code_map *map)
{
    size_t kept = 0;
    HL_EACH(point, map->points) {
        const struct hl_point *last = kept ? &map->points.items[kept - 1] : NULL;
        if (!last || last->body == point->body || compare_locations(last, point))
            map->points.items[kept++] = *point;
    }
    map->points.count = kept;
}

/* Adds the function to the set.  Returns false if it was there already. */
static bool add_function(struct hl_names *functions, const char *identity)
{
    size_t before = functions->count;
    char *name = hl_source_function(identity);
    hl_names_add(functions, hl_text_of(name));
    free(name);
    return functions->count > before;
}

bool hl_has_other_function(const struct hl_code_map *map, const struct hl_symbol *symbol)
{
    struct hl_names functions = {0};
    for (; symbol && functions.count < 2; symbol = hl_symbols_next_alias(&map->symbols, symbol))
        add_function(&functions, symbol->identity);
    bool several = functions.count > 1;
    hl_names_free(&functions);
    return several;
}

/* Returns the map's name for `alias` if it can take a copy of the points of `original`, or NULL. */
static const char *name_for(struct hl_code_map *map, const struct hl_symbol *alias,
                            const char *original)
{
    struct hl_text identity = hl_text_of(alias->identity);
    if (!map->descriptions.count)
        return hl_names_add(&map->names, identity);
    const char *name = hl_names_find(&map->names, identity);
    if (!name) /* Clang's names have no path */
        name = hl_names_find(&map->names, hl_identity_name(identity));
    const struct hl_description *described = map->descriptions.items;
    return name && described[hl_name_number(name)].checksum ==
                       described[hl_name_number(original)].checksum
               ? name
               : NULL;
}

/* Returns the copy of a scope whose outermost function is replaced by `function`. */
static uint32_t copy_scope(struct copier *copier, uint32_t number, const char *function)
{
    struct hl_code_map *map = copier->map;
    struct hl_scope scope = map->scopes.items[number];
    if (scope.parent == HL_NO_SCOPE)
        scope.function = function;
    else
        scope.parent = copy_scope(copier, scope.parent, function);
    struct hl_key key = {{number, hl_name_number(function)}};
    size_t copy = copier->first_scope + hl_number(&copier->scope_numbers, key);
    if (copy == map->scopes.count)
        *HL_PUSH(map->scopes) = scope;
    return copy;
}

static void share_points(struct copier *copier, const struct hl_symbol *symbol)
{
    struct hl_code_map *map = copier->map;
    const char *original = hl_code_map_function(map, symbol);
    if (!original)
        return;
    size_t first = HL_COUNT_BELOW(map->points, symbol->address);
    struct hl_points points = {&map->points.items[first],
                               HL_COUNT_BELOW(map->points, symbol->address + symbol->size) - first};
    struct hl_names present = {0};
    HL_EACH(point, points)
        add_function(&present, hl_code_map_outermost(map, point));
    for (const struct hl_symbol *alias = symbol; alias;
         alias = hl_symbols_next_alias(&map->symbols, alias)) {
        const char *name =
            add_function(&present, alias->identity) ? name_for(map, alias, original) : NULL;
        for (size_t i = 0; name && i < points.count; i++) {
            struct hl_point copy = points.items[i];
            if (hl_code_map_outermost(map, &copy) != original)
                continue;
            copy.scope = copy_scope(copier, copy.scope, name);
            *HL_PUSH(copier->points) = copy;
        }
    }
    hl_names_free(&present);
}

void hl_code_map_finish(struct hl_code_map *map)
{
    HL_SORT(map->points, compare_points);
    drop_points_of_other_copies(map);
    struct copier copier = {map, .first_scope = map->scopes.count};
    HL_EACH(symbol, map->symbols)
        if (hl_symbols_next_alias(&map->symbols, symbol) &&
            hl_symbols_find(&map->symbols, symbol->address) == symbol)
            share_points(&copier, symbol);
    HL_EACH(point, copier.points)
        *HL_PUSH(map->points) = *point;
    if (copier.points.count)
        HL_SORT(map->points, compare_points);
    free(copier.points.items);
    hl_numbering_free(copier.scope_numbers);
}
