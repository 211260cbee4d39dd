/* The program being linked, as far as ordering is concerned: the pieces that the linker can move,
   and the functions in them.  The program owns all its arrays and strings. */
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

/* A unit is a piece that the linker moves as a whole.  When the inputs are objects, it is an input
   section.  When the input is a linked binary or --sizes, it is a function, and `section` is
   NULL. */
struct unit {
    const char *section;
    const char *symbol; /* of one function in it, or NULL */
    uint32_t size, alignment;
    union {
        uint32_t object;           /* if the section is known */
        uint32_t first_definition; /* otherwise; the definitions of its aliases follow */
    };
    bool data : 1;             /* read-only data, and not code */
    bool catch_all : 1;        /* a section such as ".text", whose name many objects use */
    bool local : 1;            /* other units may have the same symbol */
    bool from_plugin : 1;      /* its section is known to be named by the plugin */
    bool has_cold_part : 1;    /* the function has a cold part, which is another unit */
    bool is_marker : 1;        /* see text_start.h */
    bool from_start_files : 1; /* in a linked binary; see binary/start_files.h */
};

/* A function's identity, with any clone suffix.  Aliases share a unit. */
struct definition {
    const char *identity;
    uint32_t unit;
};

/* A reference from a unit of code to read-only data or to other code. */
struct reference {
    uint32_t code;
    uint32_t target : 31; /* a unit, or the number of an external symbol */
    bool external : 1;
};

/* What one link knows of an external symbol. */
struct external {
    uint32_t unit; /* that defines it, or NO_UNIT */
    bool is_weak;
    bool is_exported;  /* other modules can bind to this definition */
    bool is_protected; /* exported, but no other module's definition can take its place */
};

typedef HL_ARRAY(uint32_t) unit_list;

#define NO_UNIT UINT32_MAX

struct program {
    /* The caller sets these before reading.  They ask for read-only data, for the bytes of the
       code, and for the references between units of code. */
    bool wants_data, wants_contents, wants_calls;
    HL_ARRAY(const char *) library_folders; /* from -L and SEARCH_DIR */

    HL_ARRAY(struct object) objects;
    HL_ARRAY(struct unit) units; /* in link order */
    HL_ARRAY(struct definition) definitions;
    HL_ARRAY(uint64_t) addresses;         /* by unit, if the program is linked already */
    HL_ARRAY(struct hl_extent) unmovable; /* then also the start files' code outside .text */
    HL_ARRAY(const char *) contents;      /* by unit, if wanted; NULL for data */

    HL_ARRAY(struct reference) references;
    struct hl_names external_names;
    HL_ARRAY(struct external) externals; /* by the number of the name */
    bool calls_known;                    /* they were wanted, and the input shows them */

    struct hl_names files;   /* those read so far: a link may name an archive twice */
    struct hl_names groups;  /* the COMDAT groups so far: the linker keeps the first of each */
    struct hl_names copies;  /* the sections of the external functions in the others */
    size_t bytecode_objects; /* compiled with -flto, so their code does not exist yet */
    size_t linked_files;     /* linked files that were skipped, such as shared libraries */
    bool sections_unknown;   /* a linked binary with no sign of the plugin */

    const char *linked_text_start; /* a linked binary's marker, which has no unit; or NULL */
    struct obstack strings;
};

void program_init(struct program *program);
void program_free(struct program *program);

/* These return copies that the program owns.  An empty path gives a bare name. */
const char *program_copy_text(struct program *program, struct hl_text text);
const char *program_copy_identity(struct program *program, struct hl_text path,
                                  struct hl_text name);

/* Returns the unit's number.  `contents` is copied if it is wanted, and may be NULL. */
uint32_t program_add_unit(struct program *program, struct unit unit, const char *contents);

/* Returns the number of the external symbol, which is added as undefined if it is new. */
uint32_t program_add_external(struct program *program, const char *name);

/* Returns, by unit, where the code lies if `order` comes first and the rest follows in GNU ld's
   default order.  relink.h does this for a linked binary.  The caller frees the result. */
struct hl_extent *program_lay_out(const struct program *program, const unit_list *order);

uint64_t program_size(const struct program *program, const unit_list *units);

/* Compares two units by the names of their objects and then by link order, so that the order of the
   objects on the command line does not matter. */
int program_compare_units(const struct program *program, uint32_t a, uint32_t b);

/* Compares two units of code by their symbols, and then as above. */
int program_compare_symbols(const struct program *program, uint32_t a, uint32_t b);

/* Whether `section` is `family` itself, or starts with `family` and a dot. */
bool section_is_in(const char *section, const char *family);

/* Returns, by unit, whether it is in `order`.  The caller frees the result. */
bool *program_membership(const struct program *program, const unit_list *order);

/* These add a file to the program, or return false and set `error`.  A linked binary is read only
   if it is `alone` on the command line.  Otherwise it is skipped, as a shared library must be. */
bool read_sizes(struct program *program, const char *path, struct hl_error *error);
bool read_input(struct program *program, const char *path, bool alone, struct hl_error *error);

#endif
