/* The HTML page that `hotline report` writes.  The C code computes the figures and embeds them as
   JSON.  The scripts in page/ draw only the part that is in view, so that the page stays usable for
   a large program. */
#ifndef HOTLINE_REPORT_REPORT_H
#define HOTLINE_REPORT_REPORT_H

#include "binary/probe_lines.h"
#include "convert/code_map.h"
#include "model/remarks.h"
#include "model/traces.h"

#include <stdio.h>

struct hl_report_binary {
    struct hl_code_map map; /* without descriptions, if the binary has no probes */
    struct hl_probe_lines lines;

    /* Set by hl_report_write: how many of the profiled and of the traced functions the binary
       has. */
    size_t profiled_functions, traced_functions;
};

/* The caller owns all of these.  `profile` may be NULL, and the others may be empty. */
struct hl_report_inputs {
    const struct hl_profile *profile;
    const struct hl_remarks *remarks; /* one for each site */
    const struct hl_traces *traces;
    HL_ARRAY(struct hl_report_binary) binaries;
    HL_ARRAY(const char *) source_roots; /* no file outside these is read, if there are any */
    struct hl_names guessed_roots;       /* otherwise where to look, in this order */
    bool without_source;                 /* no file is read, and the page has no source text */

    /* Set by hl_report_write: how many functions' text was looked for, and found. */
    size_t sources_wanted, sources_found;
};

/* Write errors are left on the stream, for the caller to check. */
void hl_report_write(FILE *stream, struct hl_report_inputs *inputs);

#endif
