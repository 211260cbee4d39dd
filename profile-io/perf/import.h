/* Reading what perf recorded into branch records, for the binaries that the caller is after. */
#ifndef HOTLINE_PERF_IMPORT_H
#define HOTLINE_PERF_IMPORT_H

#include "binary/binary.h"
#include "model/branches.h"
#include "support/input.h"
#include "support/names.h"

struct hl_import_target {
    struct hl_binary *binary;
    struct hl_object *object;
    const char
        *recorded_as; /* the path or file name to take for it, whatever its build id; or NULL */
};

/* A file that some process had mapped, or a stand-in such as "[kernel]". */
struct hl_mapped_file {
    char *path, *build_id;
    const struct hl_import_target *target; /* NULL if it is none of them */
    uint64_t samples;
};

/* The caller sets the targets, which stay its own, may set `on_progress`, and zeroes the rest. */
struct hl_import {
    HL_ARRAY(struct hl_import_target) targets;
    void (*on_progress)(size_t done, size_t size); /* now and then, in bytes of a long text */
    HL_ARRAY(struct hl_mapped_file *) files;
    size_t inputs;
    struct hl_names file_keys; /* numbers the files by input, build id and path */
    struct hl_names events;    /* what was sampled, as far as the input says */
    uint64_t samples;          /* all that were read */
    uint64_t samples_inside;   /* those with an address in a target */
    bool saw_mappings;
};

void hl_import_free(struct hl_import *import);

/* The text of `perf script`, with any choice of fields that includes ip or brstack. */
bool hl_perf_script_read(struct hl_import *import, const struct hl_input *input,
                         struct hl_error *error);

/* Runs `perf script` on a perf.data file. */
bool hl_perf_data_read(struct hl_import *import, const struct hl_input *input,
                       struct hl_error *error);

/* The same as hl_perf_script_read, with the text of `perf buildid-list` for mappings that lack one.
 */
bool hl_perf_script_read_with_ids(struct hl_import *import, const struct hl_input *input,
                                  const char *build_ids, struct hl_error *error);

#endif
