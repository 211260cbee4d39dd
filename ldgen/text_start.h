/* Programs that move their code to huge pages find its start by a label in an object that they link
   first.  Ordered code must not come before that label. */
#ifndef LDGEN_TEXT_START_H
#define LDGEN_TEXT_START_H

#include "object_file.h"

/* A label in the object's otherwise empty .text, or NULL.  It may mark a start or an end. */
const struct symbol *find_marker(const struct object_file *file);

/* Notes the label that may mark the start in a linked binary. */
void note_linked_text_start(struct program *program, Elf *elf);

/* Takes all markers out of an order, and returns those of the start.  The caller frees them. */
unit_list take_text_starts(const struct program *program, unit_list *order);

#endif
