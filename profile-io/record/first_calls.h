/* Traces the first calls of programs that were not built for it. */
#ifndef HOTLINE_RECORD_FIRST_CALLS_H
#define HOTLINE_RECORD_FIRST_CALLS_H

#include "follow/follower.h"
#include "model/traces.h"
#include "record/traced_files.h"

/* The caller sets the first four and zeroes the rest. */
struct hl_first_calls {
    struct hl_selection *selection;
    struct hl_traces *traces; /* gets one for each process that called what its parent had not */
    uint64_t weight;
    const char *label;

    struct hl_follower follower;
    HL_ARRAY(struct hl_traced_file) files; /* all that were mapped, by their images' numbers */
    bool instrumented; /* one of them traces itself, so the command went on without us */
    uint64_t lost;     /* first calls that found no room in the log */
};

/* Releases the launch, and follows the command until it ends or loads instrumented code.  Fails,
   with the command running undisturbed, if nothing can be traced here. */
bool hl_first_calls_trace(struct hl_first_calls *calls, struct hl_launch *launch,
                          struct hl_error *error);
void hl_first_calls_free(struct hl_first_calls *calls);

#endif
