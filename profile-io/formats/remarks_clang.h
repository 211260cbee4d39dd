/* What is particular to Clang's remarks; for remarks_read.c. */
#ifndef HOTLINE_FORMATS_REMARKS_CLANG_H
#define HOTLINE_FORMATS_REMARKS_CLANG_H

#include "model/remarks.h"
#include "support/lines.h"

/* ---- Optimisation records, from -fsave-optimization-record ---- */

struct hl_optimization_record {
    size_t line;   /* where it starts */
    char *text;    /* as -Rpass prints it, if it names a callee; else NULL.  The caller frees it */
    bool is_whole; /* its end is marked */
};

bool hl_optimization_records_detect(const struct hl_input *input);

/* Reads the next record.  At the end of the file, its line is 0. */
bool hl_optimization_record_next(struct hl_lines *lines, struct hl_optimization_record *record,
                                 struct hl_error *error);

/* ---- Call sites that have source names ---- */

/* Gives linkage names to the frames of the remarks from `first` on, as far as they can be told. */
void hl_remarks_resolve_frames(struct hl_remarks *remarks, size_t first);

#endif
