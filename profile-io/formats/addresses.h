/* A recording in a file: branch records by address, to be converted where the symbols are.

   It starts with a magic number and a 32-bit version.  Other numbers are ULEB128, and strings end
   with a NUL.

     samples, wall microseconds, CPU microseconds, seconds from 1970 to its end, N, N x object

     object   file name without its folder, build id in hex, samples that touched it,
              F, F x (return address, callers),
              B, B x (source, target, end, stack, count, mispredictions, samples),
              L, L x (weight, priority, R, R x number of a branch),
              P, P x (address, stack, count), E, E x name,
              O, O x (address, stack, kind, value, count)

   The lists are an object's frames, branches, log of samples, plain samples, events and
   observations, as model/branches.h and model/sample_log.h define them.  Version 1 lacks the last
   list, and versions 1 and 2 the time of the end.  A reader skips the observations of a kind that
   it does not know. */
#ifndef HOTLINE_FORMATS_ADDRESSES_H
#define HOTLINE_FORMATS_ADDRESSES_H

#include "model/branches.h"
#include "support/input.h"

#include <stdio.h>

#define HL_ADDRESSES_FORMAT_NAME "addresses" /* for --to */
#define HL_ADDRESSES_MAGIC "\x89HLADDR\n"
enum { HL_ADDRESSES_VERSION = 3, HL_ADDRESSES_VERSION_SIZE = 4 };

/* Leaves out the objects in which no sample fell, and refuses a recording that has no other. */
bool hl_addresses_save(const struct hl_recording *recording, const char *path,
                       struct hl_error *error);
void hl_addresses_write(const struct hl_recording *recording, FILE *stream);

/* The start of an object in a file.  The strings last as long as the input. */
struct hl_stored_object {
    const char *name, *build_id;
    uint64_t samples;
};

/* Returns the object to which the records are to be added, or NULL to skip them. */
typedef struct hl_object *hl_object_chooser(void *data, const struct hl_stored_object *stored);

/* Adds the file's samples and durations to `effort`, and its records to the chosen objects. */
bool hl_addresses_read(const struct hl_input *input, struct hl_effort *effort,
                       hl_object_chooser *choose, void *data, struct hl_error *error);

#endif
