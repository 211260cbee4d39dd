/* Programs that move their code to huge pages, such as Node, find its start by a label in an object
   that they link first.  Ordered code must not come before that label. */
#ifndef LDGEN_TEXT_START_H
#define LDGEN_TEXT_START_H

#include "object_file.h"

/* The symbol that marks the start of the code, if the object has one; or NULL. */
const struct symbol *find_text_start(const struct object_file *file);

/* Notes the same of a linked binary, whose units have been read. */
void note_linked_text_start(struct program *program, Elf *elf);

/* Takes the markers out of an order, and returns them.  The caller frees the result. */
unit_list take_text_starts(const struct program *program, unit_list *order);

#endif
