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
    const char *name;    /* its path, or its name in an archive that is not thin */
    bool thin;
};

/* A piece that moves as a whole: an input section, or a function of a linked binary or of --sizes.
   Of the last two the section is not known. */
struct unit {
    const char *section;
    const char *symbol; /* of one function in it, if there is any */
    uint32_t size, alignment;
    union {
        uint32_t object;           /* if the section is known */
        uint32_t first_definition; /* if not; its aliases follow */
    };
    bool data : 1;          /* read-only data, and not code */
    bool catch_all : 1;     /* ".text" and its kin, where things go by default */
    bool local : 1;         /* other units may have the same symbol */
    bool from_plugin : 1;   /* its section is known to be named by the plugin */
    bool has_cold_part : 1; /* in another unit */
    bool is_marker : 1;     /* see text_start.h */
};

/* A function's identity, with any clone suffix.  Aliases share a unit. */
struct definition {
    const char *identity;
    uint32_t unit;
};

/* Code that refers to data. */
struct reference {
    uint32_t code;
    uint32_t target : 31; /* a unit, or the number of an external symbol */
    bool external : 1;
};

typedef HL_ARRAY(uint32_t) unit_list;

#define NO_UNIT UINT32_MAX

struct program {
    /* What the readers keep besides; set these first. */
    bool wants_data, wants_contents;
    HL_ARRAY(const char *) library_folders; /* where scripts' files are looked for; they add more */

    HL_ARRAY(struct object) objects;
    HL_ARRAY(struct unit) units; /* in link order */
    HL_ARRAY(struct definition) definitions;
    HL_ARRAY(uint64_t) addresses;    /* by unit, if the program is linked already */
    HL_ARRAY(const char *) contents; /* by unit, if wanted; NULL for data */

    HL_ARRAY(struct reference) references;
    struct hl_names externals;
    unit_list external_data; /* by external symbol: the data that defines it, or NO_UNIT */

    struct hl_names files;   /* those read so far: a link may name an archive twice */
    struct hl_names groups;  /* the COMDAT groups so far: the linker keeps the first of each */
    size_t bytecode_objects; /* compiled with -flto: their code is yet to be made */
    size_t linked_files;     /* passed over, like the shared libraries of a link */
    bool sections_unknown;   /* a linked binary with no sign of the plugin */

    const char *linked_text_start; /* a linked binary's marker, which has no unit; or NULL */
    struct obstack strings;
};

void program_init(struct program *program);
void program_free(struct program *program);

/* Copies that last as long as the program.  An empty path gives a bare name. */
const char *program_keep(struct program *program, struct hl_text text);
const char *program_keep_identity(struct program *program, struct hl_text path,
                                  struct hl_text name);

/* Returns the unit's number.  `contents` is copied if it is wanted, and may be NULL. */
uint32_t program_add_unit(struct program *program, struct unit unit, const char *contents);

/* Where each unit of code lies if `order` comes first and the rest follow as the linker would have
   them.  The caller frees the result. */
struct hl_extent *program_lay_out(const struct program *program, const unit_list *order);

uint64_t program_size(const struct program *program, const unit_list *units);

/* Link order, but with the objects sorted by name, so that their order does not matter. */
int program_compare_units(const struct program *program, uint32_t a, uint32_t b);

/* True if `section` is `family`, or that and a dot and more. */
bool section_is_in(const char *section, const char *family);

/* By unit, whether it is in `order`.  The caller frees the result. */
bool *program_mark(const struct program *program, const unit_list *order);

/* Each reader adds to the program.  A linked binary is the program only if it comes `alone`. */
bool read_sizes(struct program *program, const char *path, struct hl_error *error);
bool read_input(struct program *program, const char *path, bool alone, struct hl_error *error);

#endif
