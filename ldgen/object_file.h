/* A relocatable object while it is being read. */
#ifndef LDGEN_OBJECT_FILE_H
#define LDGEN_OBJECT_FILE_H

#include "program.h"

#include <gelf.h>

struct section {
    GElf_Shdr header;
    const char *name;
    uint32_t unit;  /* or NO_UNIT */
    bool discarded; /* an earlier object has the copy that the linker keeps */
};

struct symbol {
    GElf_Sym entry;
    const char *name;
    struct section *section; /* NULL if it is not defined in one */
};

struct object_file {
    Elf *elf;
    const char *label; /* for messages */
    struct hl_error *error;
    HL_ARRAY(struct section) sections;
    HL_ARRAY(struct symbol) symbols;
};

/* Fills in the tables, given the first three fields.  Free them even on failure. */
bool object_file_load(struct object_file *file);
void object_file_free(struct object_file *file);

/* NULL if the section lies outside the file. */
Elf_Data *object_file_data(const struct object_file *file, const struct section *section);

/* Fails with "FILE: offset N: what". */
bool object_file_damaged(const struct object_file *file, uint64_t offset, const char *what);

static inline bool is_external(const struct symbol *symbol)
{
    return GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL;
}

#endif
