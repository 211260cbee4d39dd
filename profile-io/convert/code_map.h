/* Maps the addresses of a binary to the locations that a profile uses.  Pseudo-probes (probe_map.c)
   and DWARF line tables (line_map.c) are both read into this form, so the rest of conversion treats
   them almost alike.

   The map is a forest of scopes, which says what was inlined where, and a list of points, each of
   which ties an address to a location in a scope.  It owns everything in it except the binary,
   which must outlive it. */
#ifndef HOTLINE_CONVERT_CODE_MAP_H
#define HOTLINE_CONVERT_CODE_MAP_H

#include "analysis/flow.h"
#include "binary/symbols.h"
#include "convert/convert.h"

#define HL_NO_SCOPE UINT32_MAX

/* A function's out-of-line body, or one inline instance of it. */
struct hl_scope {
    const char *function; /* from the map's names */
    uint32_t parent;      /* the scope that it was inlined into, or HL_NO_SCOPE */
    uint32_t site;        /* the probe or line offset of the inlined call, in the parent */
};

/* What the ranges that cover a point add to. */
enum hl_point_role { HL_FOR_COUNTS, HL_FOR_PREDICTIONS, HL_FOR_MACHINE_BLOCKS };

/* A probe, or an instruction that has a line. */
struct hl_point {
    uint64_t address;
    uint32_t scope;
    uint32_t offset; /* the probe's number, or the line counted from the function's first */
    bool may_call;   /* true for a call probe, and for a line */
    uint8_t role;    /* an enum hl_point_role */
    uint32_t layout; /* the checksum that goes with a machine block */
    uint32_t body;   /* which compiled body (clone, part...) the probe is from; 0 for lines */
};

/* What the probe sections say about one function. */
struct hl_description {
    uint64_t checksum;

    /* Clang's probes have none of these. */
    struct hl_shapes shapes;
    uint32_t *blocks;   /* parallel to the shapes: the block that each probe is in */
    size_t block_count; /* including block 0 */
    HL_ARRAY(struct hl_flow_edge) edges;
};

void hl_description_release(struct hl_description *description);

struct hl_code_map {
    const struct hl_binary *binary;
    struct hl_symbols symbols;
    struct hl_names names;
    HL_ARRAY(struct hl_description) descriptions; /* by name number; none for lines */
    HL_ARRAY(struct hl_scope) scopes;             /* parents first */
    HL_ARRAY(struct hl_point) points;             /* sorted by address */
};

/* Reads the symbols.  Returns false and sets `error` if they are malformed.  Call hl_code_map_free
   even then. */
bool hl_code_map_init(struct hl_code_map *map, const struct hl_binary *binary,
                      struct hl_error *error);
void hl_code_map_free(struct hl_code_map *map);

/* Call one of these to fill in the rest of the map.  Both return false and set `error` if the
   sections cannot be used; a binary that lacks them gives an empty map.  Reading lines is slow, so
   it is done only for the functions that are `wanted`, an array indexed by the number of a symbol's
   identity. */
bool hl_code_map_read_probes(struct hl_code_map *map, struct hl_error *error);
bool hl_code_map_read_lines(struct hl_code_map *map, const bool *wanted, struct hl_error *error);

/* The last step of both readers.  Sorts the points, and accounts for identical code folding; see
   aliases.c. */
void hl_code_map_finish(struct hl_code_map *map);

/* Whether the symbol has an alias that is a different function in the source. */
bool hl_has_other_function(const struct hl_code_map *map, const struct hl_symbol *symbol);

/* A slice of the map's points.  One address can have several, such as the probes of an inlined
   callee and of its caller, or those of several functions that were folded into the same code. */
struct hl_points {
    const struct hl_point *items;
    size_t count;
};
struct hl_points hl_code_map_points_at(const struct hl_code_map *map, uint64_t address);

/* The points at the lowest address of the symbol's code that has any. */
struct hl_points hl_code_map_first_points(const struct hl_code_map *map,
                                          const struct hl_symbol *symbol);

/* The function into which the point's scope was ultimately inlined, or else the scope's own. */
const char *hl_code_map_outermost(const struct hl_code_map *map, const struct hl_point *point);

/* Returns the function whose code the symbol holds, from the map's names, or NULL if the symbol has
   no points.  For folded code it prefers the function that the symbol is named after. */
const char *hl_code_map_function(const struct hl_code_map *map, const struct hl_symbol *symbol);

/* Returns the point of the call or tail call at `address`, or NULL.  For folded code it prefers the
   function that the symbol there is named after. */
const struct hl_point *hl_code_map_call(const struct hl_code_map *map, uint64_t address);

#endif
