/* Writes an order in the form that a linker takes. */
#ifndef LDGEN_WRITE_H
#define LDGEN_WRITE_H

#include "program.h"

enum format { FORMAT_SCRIPT, FORMAT_ORDERING_FILE, FORMAT_GOLD, FORMAT_SYMBOLS, FORMAT_COUNT };

struct layout {
    unit_list code, data;
    unit_list text_starts; /* which stay before all of `code`; see text_start.h */
    uint64_t alignment;    /* that the code should start at; 0 if it is not worth the padding */
};

bool write_layout(const struct program *program, const struct layout *layout, enum format format,
                  const char *path, struct hl_error *error);

#endif
