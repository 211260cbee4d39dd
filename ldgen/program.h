/* The program being linked, as far as ordering cares: the pieces that the linker can move, and the
   functions in them. */
#ifndef LDGEN_PROGRAM_H
#define LDGEN_PROGRAM_H

#include "analysis/pages.h"

#include <obstack.h>

/* Limits, which keep sums of sizes and the page model's tables small. */
#define MAX_UNIT_SIZE (UINT32_C(1) << 31)
#define MAX_ALIGNMENT (UINT32_C(1) << 24)

struct object {
    const char *archive; /* NULL for a plain object */
    const char *name;    /* its path, or its name in the archive */
};

/* A piece that moves as a whole: an input section, or a line of --sizes. */
struct unit {
    const char *section; /* NULL if only the symbol is known */
    const char *symbol;  /* of one function in it */
    uint32_t size, alignment;
    uint32_t object; /* meaningful if there is a section */
    bool catch_all;  /* ".text" and its kin, where an object's functions go by default */
};

/* A function's identity, with any clone suffix.  Aliases share a unit. */
struct definition {
    const char *identity;
    uint32_t unit;
};

typedef HL_ARRAY(uint32_t) unit_list;

struct program {
    HL_ARRAY(struct object) objects;
    HL_ARRAY(struct unit) units; /* in link order */
    HL_ARRAY(struct definition) definitions;
    struct hl_names groups;  /* the COMDAT groups so far: the linker keeps the first of each */
    size_t bytecode_objects; /* compiled with -flto: they hold no code yet */
    struct obstack strings;
};

void program_init(struct program *program);
void program_free(struct program *program);

/* Copies that last as long as the program.  An empty path gives a bare name. */
const char *program_keep(struct program *program, struct hl_text text);
const char *program_keep_identity(struct program *program, struct hl_text path,
                                  struct hl_text name);

/* Where each unit lies if `order` comes first and the rest follow as the linker would have them.
   The caller frees the result. */
struct hl_extent *program_lay_out(const struct program *program, const unit_list *order);

/* Each reader adds to the program. */
bool read_sizes(struct program *program, const char *path, struct hl_error *error);
bool read_elf_file(struct program *program, const char *path, struct hl_error *error);

#endif
