/* The identities of the functions that DWARF describes. */
#ifndef HOTLINE_CONVERT_DWARF_NAMES_H
#define HOTLINE_CONVERT_DWARF_NAMES_H

#include "binary/symbols.h"

#include <elfutils/libdw.h>

struct hl_dwarf_names {
    const struct hl_symbols *symbols;
    struct hl_matcher *paths; /* those that the plugin recorded, to numbers of symbols */
    struct hl_numbering *declarations;
    HL_ARRAY(const struct hl_symbol *) bodies; /* by the declaration's number; may be NULL */
};

void hl_dwarf_names_init(struct hl_dwarf_names *names, const struct hl_symbols *symbols);
void hl_dwarf_names_free(struct hl_dwarf_names *names);

/* Notes that a function has its code at `symbol`, which may be NULL. */
void hl_dwarf_names_note(struct hl_dwarf_names *names, Dwarf_Die *function,
                         const struct hl_symbol *symbol);

/* The same for a function's own body, its clones and its inlined copies.  The caller frees it. */
char *hl_dwarf_identity(struct hl_dwarf_names *names, Dwarf_Die *function);

#endif
