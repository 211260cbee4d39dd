/* The page that `hotline report` writes.  The C here works out the figures and puts them in the
   page as JSON; page.js draws only what is in view, which keeps a large program usable. */
#ifndef HOTLINE_REPORT_REPORT_H
#define HOTLINE_REPORT_REPORT_H

#include "convert/code_map.h"
#include "model/remarks.h"
#include "model/traces.h"

#include <stdio.h>

struct hl_report_binary {
    struct hl_code_map map; /* without descriptions, if the binary has no probes */

    /* Set by hl_report_write: how many of the functions that ran the binary has. */
    size_t profiled_functions, traced_functions;
};

/* Any part may be empty. */
struct hl_report_inputs {
    const struct hl_profile *profile;
    const struct hl_remarks *remarks; /* one for each site */
    const struct hl_traces *traces;
    HL_ARRAY(struct hl_report_binary) binaries;
};

void hl_report_write(FILE *stream, struct hl_report_inputs *inputs);

#endif
