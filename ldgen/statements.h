/* Spells names and units for linkers. */
#ifndef LDGEN_STATEMENTS_H
#define LDGEN_STATEMENTS_H

#include "program.h"

#include <stdio.h>

/* Remembers the first name that could not be spelled. */
struct speller {
    FILE *stream;
    const struct program *program;
    struct hl_error *error;
    bool failed;
};

void speller_refuse(struct speller *speller, const char *name);

/* Writes a glob that matches only `name`, which is refused if it has a `forbidden` character. */
void spell_pattern(struct speller *speller, const char *name, const char *forbidden);

/* Writes for each unit a line of GNU ld's script language that selects it and no other. */
void spell_statements(struct speller *speller, const unit_list *units);

#endif
