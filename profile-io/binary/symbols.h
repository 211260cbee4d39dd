/* The functions of a linked file, by address, each with its identity. */
#ifndef HOTLINE_BINARY_SYMBOLS_H
#define HOTLINE_BINARY_SYMBOLS_H

#include "binary/binary.h"
#include "support/names.h"

#include <gelf.h>

struct hl_symbol {
    uint64_t address, size; /* a symbol that has no size reaches to the next */
    const char *name;       /* as in the symbol table; lasts as long as the binary */
    const char *identity;   /* without clone suffixes; from `identities` */
    const char *file;       /* the STT_FILE symbol before a local one, else "" */
    unsigned char binding;  /* STB_GLOBAL, STB_WEAK or STB_LOCAL */
    bool has_recorded_path; /* its identity is from HL_IDENTITY_SECTION, and no guess */
};

/* Sorted by address.  Aliases are neighbours, with the best name for the code first. */
struct hl_symbols {
    struct hl_symbol *items;
    size_t count;
    struct hl_names identities;
};

/* Reads the symbol table of the binary or of its debug file, or else the dynamic one.  Paths come
   from HL_IDENTITY_SECTION.  For code built without the plugin, a local function is "FILE;name",
   unless it was external before the linker or LTO made it local.  Free the result even on failure.
 */
bool hl_symbols_read(struct hl_symbols *symbols, const struct hl_binary *binary,
                     struct hl_error *error);
void hl_symbols_free(struct hl_symbols *symbols);

/* The first alias of the function that holds `address`, or NULL. */
const struct hl_symbol *hl_symbols_find(const struct hl_symbols *symbols, uint64_t address);

/* The next symbol at the same address, or NULL. */
const struct hl_symbol *hl_symbols_next_alias(const struct hl_symbols *symbols,
                                              const struct hl_symbol *symbol);

/* True for "f.cold", "f.part.0" and their kin, whose start is not an entry to f. */
bool hl_symbol_is_fragment(const struct hl_symbol *symbol);

/* Any symbol that a table defines, as it stands there. */
struct hl_definition {
    int index;
    const char *name;
    GElf_Sym entry;
};

/* Steps to the table's next definition, or from zeros to its first.  `table` may be NULL. */
bool hl_next_definition(Elf *elf, Elf_Scn *table, struct hl_definition *definition);

#endif
