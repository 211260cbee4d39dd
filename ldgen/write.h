/* Writes an order in the form that a linker takes. */
#ifndef LDGEN_WRITE_H
#define LDGEN_WRITE_H

#include "program.h"

enum format { FORMAT_SCRIPT, FORMAT_SYMBOLS };

bool write_order(const struct program *program, const unit_list *order, enum format format,
                 const char *path, struct hl_error *error);

#endif
