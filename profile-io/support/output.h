/* Output files that appear whole or not at all, and the numbers that binary formats are made of. */
#ifndef HOTLINE_SUPPORT_OUTPUT_H
#define HOTLINE_SUPPORT_OUTPUT_H

#include "support/error.h"

#include <stdint.h>
#include <stdio.h>

struct hl_output {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when writing in place: to standard output, a pipe or a device */
};

/* "-" is standard output.  End with one of the next two; both release the output. */
bool hl_output_open(struct hl_output *output, const char *path, struct hl_error *error);

/* Reports any write error, and otherwise renames the file into place, once any update of the old
   one (support/update.h) has ended. */
bool hl_output_commit(struct hl_output *output, struct hl_error *error);

/* Leaves the old file as it was. */
void hl_output_discard(struct hl_output *output);

/* Where symbolic links lead, even if no file is there yet; NULL, with errno, if they loop.  The
   caller frees this and the next. */
char *hl_follow_links(const char *path);
char *hl_temporary_name(const char *path);

/* Whether both name one regular file that exists. */
bool hl_is_same_file(const char *a, const char *b);

/* Waits until no other Hotline is changing the file.  Returns a descriptor that holds the lock
   until it is closed, or -1 with errno. */
int hl_lock_file(const char *path);

void hl_put_fixed(FILE *stream, uint64_t value, size_t size); /* little-endian, to 8 bytes */
void hl_put_uleb(FILE *stream, uint64_t value);
void hl_put_string(FILE *stream, const char *string); /* with its NUL */

#endif
