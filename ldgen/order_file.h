/* Reads an order file, as lld's --symbol-ordering-file and gold's --section-ordering-file take it,
   as a trace. */
#ifndef LDGEN_ORDER_FILE_H
#define LDGEN_ORDER_FILE_H

#include "program.h"

#include "support/input.h"

/* Appends a trace of weight 1 with this label.  It has the identities of the functions that the
   file selects in `program`, and the names in the file that select nothing.  Returns false and sets
   `error` if a line is bad or none names any code. */
bool read_order_file(const struct program *program, const struct hl_input *input, const char *label,
                     struct hl_traces *traces, struct hl_error *error);

#endif
