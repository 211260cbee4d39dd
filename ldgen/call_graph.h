/* Which code refers to which, in all the modules, once the linkers have bound the symbols.  Taking
   a function's address counts as a call.  Units have their numbers in the whole. */
#ifndef LDGEN_CALL_GRAPH_H
#define LDGEN_CALL_GRAPH_H

#include "modules.h"

struct call_edge {
    uint32_t caller, callee;
};

struct call_graph {
    HL_ARRAY(struct call_edge) edges; /* sorted by caller, then by callee */
    uint32_t *first_edge;             /* by unit, and one more for the end */
};

/* A module whose calls are not known has no edges from it.  The caller releases the result with
   call_graph_free. */
struct call_graph call_graph_of(const struct modules *modules);
void call_graph_free(struct call_graph *graph);

bool call_graph_has(const struct call_graph *graph, uint32_t caller, uint32_t callee);

#endif
