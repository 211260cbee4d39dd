/* The sections that a function may have come from, when only its symbols are known. */
#ifndef LDGEN_GUESS_H
#define LDGEN_GUESS_H

#include "program.h"

/* Every name that the plugin or -ffunction-sections can have given it.  The caller frees them. */
struct hl_names guess_sections(const struct program *program, const struct unit *unit);

#endif
