/* The names that a unit's input section may have in the link. */
#ifndef LDGEN_GUESS_SECTIONS_H
#define LDGEN_GUESS_SECTIONS_H

#include "program.h"

/* For a unit of which only the symbols are known, returns every name that the plugin or
   -ffunction-sections can have given to its section.  For any other, returns its section's name and
   those of its COMDAT copies.  The caller releases the result with hl_names_free. */
struct hl_names guess_sections(const struct program *program, const struct unit *unit);

/* Returns a section's name without ".text." and GCC's prefix, or nothing if it has no ".text.". */
struct hl_text section_stem(const char *section);

#endif
