/* Sections of any ELF file, linked or not, by name. */
#ifndef HOTLINE_BINARY_SECTION_H
#define HOTLINE_BINARY_SECTION_H

#include "support/cursor.h"

#include <libelf.h>

/* The limit on what one section may decompress to. */
#define HL_MAX_SECTION_SIZE (UINT64_C(1) << 32)

/* The next section called `name` that has contents, or NULL.  `after` is NULL for the first. */
Elf_Scn *hl_section_next(Elf *elf, Elf_Scn *after, const char *name);

/* A cursor over the section's contents, decompressed if need be, which last as long as the Elf.  If
   they cannot be had, the cursor has failed already.  `label` starts its messages. */
struct hl_cursor hl_section_cursor(Elf_Scn *section, const char *label, struct hl_error *error);

#endif
