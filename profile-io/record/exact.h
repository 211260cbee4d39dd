/* Turns what instrumented programs recorded into profiles and traces.  Modules that are marked as
   left out play no part. */
#ifndef HOTLINE_RECORD_EXACT_H
#define HOTLINE_RECORD_EXACT_H

#include "model/profile.h"
#include "model/traces.h"
#include "record/run_directory.h"

struct hl_exact_summary {
    size_t functions, functions_run;
    uint64_t unnamed_calls; /* indirect calls to targets that have no symbol */
    uint64_t lost_calls;    /* indirect calls for which the runtime's table had no room */
    const char *unnamed_in; /* the path of the object with most of the former, if known */
    HL_ARRAY(const char *)
    conflicts; /* identities with several checksums; the caller frees items */
};

/* A flat, exact profile with a record for every function.  The summary's strings are the run's. */
struct hl_profile *hl_exact_profile(const struct hl_run *run, struct hl_exact_summary *summary);

/* Adds one trace for each process that called something that its ancestors had not. */
void hl_exact_traces(const struct hl_run *run, struct hl_traces *traces, uint64_t weight,
                     const char *label);

#endif
