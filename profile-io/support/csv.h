/* Comma-separated values, quoted as in RFC 4180. */
#ifndef HOTLINE_SUPPORT_CSV_H
#define HOTLINE_SUPPORT_CSV_H

#include "support/lines.h"
#include "support/memory.h"

#include <stdio.h>

/* The fields of one row.  All zeros is the empty one. */
typedef HL_ARRAY(char *) hl_csv_row;

/* Replaces `row` by the next one that has any text; at the end it is left empty.  Blanks around a
   field are dropped, unless they are within its quotes. */
bool hl_csv_next(struct hl_lines *lines, hl_csv_row *row, struct hl_error *error);
void hl_csv_row_free(hl_csv_row *row);

/* Writes a field, in quotes if it needs them, and then `end`: a comma or a newline. */
void hl_csv_put(FILE *stream, const char *field, char end);

#endif
