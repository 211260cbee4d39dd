/* A trace has only names, and several modules may define one name: each may have its own copy of an
   inline function or of a static library, and an executable may override a library's function.  So
   a resolved trace starts out with all of these namesakes.

   A function that ran was called by another that ran.  We start from the traced functions that only
   one module has, and follow the call graph through the trace.  The namesakes that this reaches are
   kept.  If it reaches none of a name, as when the calls are indirect, all of that name are kept,
   because a function that is wrongly left out costs a page, and one wrongly put in only its size.

   For example, let the executable have main and crc, and a library have pack and its own crc, which
   each of main and pack can call.  The trace "main, crc" keeps the executable's crc alone, and
   "main, pack, crc" keeps both. */
#include "namesakes.h"

#include <stdlib.h>

#define NO_NAME UINT32_MAX

enum state { NOT_IN_TRACE, IN_DOUBT, REACHED };

struct search {
    const struct call_graph *graph;
    uint32_t *shared_name; /* by unit: a name that it shares with another module, or NO_NAME */
    unsigned char *states; /* by unit: an enum state */
    bool *is_explained;    /* by name: one of its units has been reached */
};

static uint32_t *find_shared_names(const struct modules *modules,
                                   const struct resolution *resolution)
{
    uint32_t *shared_name = HL_NEW(uint32_t, modules->whole->units.count);
    bool *is_shared = HL_NEW(bool, resolution->names->count);
    for (size_t unit = 0; unit < modules->whole->units.count; unit++)
        shared_name[unit] = NO_NAME;
    HL_EACH(mapping, resolution->mappings) {
        uint32_t first = resolution->mappings.items[resolution->first_mapping[mapping->name]].unit;
        is_shared[mapping->name] |= module_of(modules, mapping->unit) != module_of(modules, first);
    }
    HL_EACH(mapping, resolution->mappings)
        if (is_shared[mapping->name] && shared_name[mapping->unit] == NO_NAME)
            shared_name[mapping->unit] = mapping->name;
    free(is_shared);
    return shared_name;
}

static void follow_calls(const struct search *search, const struct hl_trace *trace)
{
    const struct call_graph *graph = search->graph;
    unit_list pending = {0};
    HL_EACH(unit, trace->functions) {
        search->states[*unit] = search->shared_name[*unit] == NO_NAME ? REACHED : IN_DOUBT;
        if (search->states[*unit] == REACHED)
            *HL_PUSH(pending) = *unit;
    }
    while (pending.count) {
        uint32_t caller = pending.items[--pending.count];
        for (size_t i = graph->first_edge[caller]; i < graph->first_edge[caller + 1]; i++) {
            uint32_t callee = graph->edges.items[i].callee;
            if (search->states[callee] == IN_DOUBT) {
                search->states[callee] = REACHED;
                search->is_explained[search->shared_name[callee]] = true;
                *HL_PUSH(pending) = callee;
            }
        }
    }
    free(pending.items);
}

/* Also clears what follow_calls has noted, for the next trace. */
static void drop_unreached(const struct search *search, struct hl_trace *trace)
{
    size_t kept = 0;
    HL_EACH(unit, trace->functions) {
        if (search->states[*unit] == REACHED || !search->is_explained[search->shared_name[*unit]])
            trace->functions.items[kept++] = *unit;
        search->states[*unit] = NOT_IN_TRACE;
    }
    trace->functions.count = kept;
    HL_EACH(unit, trace->functions)
        if (search->shared_name[*unit] != NO_NAME)
            search->is_explained[search->shared_name[*unit]] = false;
}

void drop_idle_namesakes(const struct modules *modules, const struct call_graph *graph,
                         const struct resolution *resolution, struct hl_traces *traces)
{
    if (modules->count == 1)
        return;
    struct search search = {graph, find_shared_names(modules, resolution),
                            HL_NEW(unsigned char, modules->whole->units.count),
                            HL_NEW(bool, resolution->names->count)};
    HL_EACH(trace, *traces) {
        follow_calls(&search, trace);
        drop_unreached(&search, trace);
    }
    free(search.shared_name);
    free(search.states);
    free(search.is_explained);
}
