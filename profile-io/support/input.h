/* The bytes of an input file.  Every reader starts from one of these, so each format can be
   recognised from its content and read from a pipe. */
#ifndef HOTLINE_SUPPORT_INPUT_H
#define HOTLINE_SUPPORT_INPUT_H

#include "support/error.h"

#include <stddef.h>

struct hl_input {
    const char *name; /* for messages; borrowed */
    const char *data; /* not NUL-terminated */
    size_t size;
    bool mapped;
};

/* "-" is standard input.  A regular file is mapped, so only the parts that are read cost time. */
bool hl_input_open(struct hl_input *input, const char *path, struct hl_error *error);
void hl_input_close(struct hl_input *input);

#endif
