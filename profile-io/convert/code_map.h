/* What the addresses of a binary stand for, in the terms of a profile.  Pseudo-probes and DWARF are
   both read into this, so the rest of conversion hardly tells them apart. */
#ifndef HOTLINE_CONVERT_CODE_MAP_H
#define HOTLINE_CONVERT_CODE_MAP_H

#include "analysis/flow.h"
#include "binary/symbols.h"
#include "convert/convert.h"

#define HL_NO_SCOPE UINT32_MAX

/* The body of a function, on its own or inlined. */
struct hl_scope {
    const char *function; /* from the map's names */
    uint32_t parent;      /* what it was inlined into, or HL_NO_SCOPE */
    uint32_t site;        /* the probe or line of that call */
};

/* A probe, or an instruction that has a line. */
struct hl_point {
    uint64_t address;
    uint32_t scope;
    uint32_t offset; /* the probe's number, or the line counted from the function's first */
    bool may_call;   /* false for the probe of a block */
    uint32_t body;   /* numbers the compiled copies of functions that probes come from */
};

/* What the binary says of a probed function. */
struct hl_description {
    uint64_t checksum;
    struct hl_shapes shapes;    /* none if Clang made the probes */
    struct hl_flow_graph graph; /* likewise */
};

struct hl_code_map {
    const struct hl_binary *binary;
    struct hl_symbols symbols;
    struct hl_names names;
    HL_ARRAY(struct hl_description) descriptions; /* by name number; none for lines */
    HL_ARRAY(struct hl_scope) scopes;             /* parents first */
    HL_ARRAY(struct hl_point) points;             /* sorted by address */
};

/* Reads the symbols.  Free the map even on failure. */
bool hl_code_map_init(struct hl_code_map *map, const struct hl_binary *binary,
                      struct hl_error *error);
void hl_code_map_free(struct hl_code_map *map);

/* One of these fills in the rest.  Lines are costly, and are read only for the functions that are
   `wanted`, which has an entry for each number of a symbol's identity. */
bool hl_code_map_read_probes(struct hl_code_map *map, struct hl_error *error);
bool hl_code_map_read_lines(struct hl_code_map *map, const bool *wanted, struct hl_error *error);

/* For those two, once their points are in: sorts them, and gives the points of a function to those
   of its aliases that have none, as identical code folding leaves them. */
void hl_code_map_finish(struct hl_code_map *map);

/* Whether the symbol has an alias that is another function in the source. */
bool hl_has_other_function(const struct hl_code_map *map, const struct hl_symbol *symbol);

/* Folded code stands for several functions, and then has the points of each at its addresses. */
struct hl_points {
    const struct hl_point *items;
    size_t count;
};
struct hl_points hl_code_map_points_at(const struct hl_code_map *map, uint64_t address);

/* The points at the lowest address of the symbol's code that has any. */
struct hl_points hl_code_map_first_points(const struct hl_code_map *map,
                                          const struct hl_symbol *symbol);

/* The outermost function of the point's scope. */
const char *hl_code_map_host(const struct hl_code_map *map, const struct hl_point *point);

/* The function whose code the symbol holds, from the map's names; NULL if it has no points.  Of
   several, this and the next prefer the one that the symbol is named after. */
const char *hl_code_map_function(const struct hl_code_map *map, const struct hl_symbol *symbol);

/* The point of the call or tail call at `address`, or NULL. */
const struct hl_point *hl_code_map_call(const struct hl_code_map *map, uint64_t address);

#endif
