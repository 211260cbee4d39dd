/* Writes an order in the form that a linker takes. */
#ifndef LDGEN_WRITE_H
#define LDGEN_WRITE_H

#include "layout.h"

#include "support/output.h"

/* Opens `output` and writes to it, for the caller to commit or discard.  Returns false and sets
   `error` if the file cannot be written or the format cannot hold some name.  An existing file is
   then left as it was, and there is no output to release. */
bool write_layout(const struct program *program, const struct layout *layout, enum format format,
                  const char *path, struct hl_output *output, struct hl_error *error);

#endif
