/* The reader of one relocatable object. */
#ifndef LDGEN_READ_OBJECT_H
#define LDGEN_READ_OBJECT_H

#include "program.h"

#include <libelf.h>

/* `label` is what messages call the object. */
bool read_object(struct program *program, Elf *elf, struct object object, const char *label,
                 struct hl_error *error);

#endif
