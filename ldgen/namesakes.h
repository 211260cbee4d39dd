/* Tells which of the functions that share a name in several modules a trace means. */
#ifndef LDGEN_NAMESAKES_H
#define LDGEN_NAMESAKES_H

#include "call_graph.h"
#include "resolve.h"

/* Removes from each trace the namesakes that did not run.  The traces must have been rewritten to
   units of the whole by this resolution.  None becomes empty. */
void drop_idle_namesakes(const struct modules *modules, const struct call_graph *graph,
                         const struct resolution *resolution, struct hl_traces *traces);

#endif
