/* The input section statements of GNU ld's script language. */
#ifndef LDGEN_STATEMENTS_H
#define LDGEN_STATEMENTS_H

#include "program.h"

#include <stdio.h>

/* Writes a line for each unit that selects it and no other.  Refuses, by name, what the language
   cannot spell. */
bool write_statements(FILE *stream, const struct program *program, const unit_list *order,
                      struct hl_error *error);

#endif
