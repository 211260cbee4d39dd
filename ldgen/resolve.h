/* Finds the units that the names in traces and profiles stand for. */
#ifndef LDGEN_RESOLVE_H
#define LDGEN_RESOLVE_H

#include "program.h"

enum fate {
    FATE_EXACT,
    FATE_RENAMED,    /* found with another path or clone suffix */
    FATE_AMBIGUOUS,  /* several static functions fit equally well */
    FATE_OTHER_PATH, /* a function of that name is here, but from an unrelated file */
    FATE_MISSPELT,   /* demangled, or with Mach-O's underscore */
    FATE_GONE,       /* it came with names that are here: inlined or stale */
    FATE_FOREIGN,    /* nothing like it is here */
    FATE_COUNT
};

struct link {
    uint32_t name, unit;
    bool clone; /* the unit holds a clone of the function, and not the very symbol */
};

struct resolution {
    const struct hl_names *names;
    unsigned char *fates;        /* by name */
    HL_ARRAY(struct link) links; /* by name; clones last */
    uint32_t *first_link;        /* by name, and one more for the end */
};

struct resolution resolve(const struct program *program, const struct hl_names *names);
void resolution_free(struct resolution *resolution);

static inline bool is_matched(const struct resolution *resolution, uint32_t name)
{
    return resolution->fates[name] <= FATE_RENAMED;
}

/* The identity without its clone suffixes. */
struct hl_text source_function(const char *identity);

/* Settles the fates of the names that were not found, given that all come from one program. */
void resolve_as_one_program(struct resolution *resolution);

/* Rewrites each trace from names to units, each unit once, and settles the fates of the names that
   were not found.  Traces that are left empty are dropped. */
void resolve_traces(const struct program *program, struct resolution *resolution,
                    struct hl_traces *traces);

#endif
