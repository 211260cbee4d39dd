/* The readers behind read_input.  Each adds to the program, or returns false and sets the error. */
#ifndef LDGEN_READERS_H
#define LDGEN_READERS_H

#include "binary/binary.h"
#include "object_file.h"

/* `label` is what messages call the object. */
bool read_object(struct program *program, Elf *elf, struct object object, const char *label,
                 struct hl_error *error);

/* Call this once the object's sections have been given their units. */
bool read_references(struct program *program, const struct object_file *file);

/* Notes a definition of an external symbol.  The first is kept, unless it is weak and this is not.
 */
void define_external(struct program *program, const char *name, const GElf_Sym *entry,
                     uint32_t unit);

bool read_binary(struct program *program, const char *path, struct hl_error *error);

/* Call this once the binary's functions have their units.  It does nothing unless the code is
   x86-64. */
void read_linked_calls(struct program *program, const struct hl_binary *binary);

bool is_linker_script(struct hl_text text);

/* Reads the files that the script adds to the link. */
bool read_script(struct program *program, const char *path, struct hl_text text,
                 struct hl_error *error);

#endif
