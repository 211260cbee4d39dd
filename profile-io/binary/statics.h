/* The reader of HL_IDENTITY_SECTION, which says where each static function came from. */
#ifndef HOTLINE_BINARY_STATICS_H
#define HOTLINE_BINARY_STATICS_H

#include "support/memory.h"

#include <libelf.h>
#include <stdint.h>

/* The strings last as long as the Elf. */
struct hl_static {
    const char *symbol, *path;
    uint64_t address; /* means nothing in a relocatable object */
};

/* Sorted by symbol, then address.  All zeros is the empty list; release it with free(items). */
struct hl_statics {
    struct hl_static *items;
    size_t count;
};

/* Adds the entries of a linked file or a relocatable object; none if it lacks the section.
   `file` is for messages. */
bool hl_statics_read(struct hl_statics *statics, Elf *elf, const char *file,
                     struct hl_error *error);

/* The path of the static function that has this symbol, or NULL.  For a relocatable object. */
const char *hl_statics_path(const struct hl_statics *statics, const char *symbol);

/* The same for a linked file, where several may share a symbol. */
const char *hl_statics_path_at(const struct hl_statics *statics, const char *symbol,
                               uint64_t address);

/* The entries for a symbol whose address the linker cleared.  lld does that to code that its --icf
   folds, though the symbol stays.  The result is a part of `statics`. */
struct hl_statics hl_statics_without_address(const struct hl_statics *statics, const char *symbol);

#endif
