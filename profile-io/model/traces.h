/* Temporal traces: the order in which a process first called its functions. */
#ifndef HOTLINE_MODEL_TRACES_H
#define HOTLINE_MODEL_TRACES_H

#include "support/names.h"

struct hl_trace {
    uint64_t weight;
    char *label;                  /* the scenario; may be NULL */
    HL_ARRAY(uint32_t) functions; /* numbers in the set's name table */
};

/* All zeros is the empty set. */
struct hl_traces {
    struct hl_trace *items;
    size_t count;
    uint64_t seen; /* how many traces these were sampled from */
    struct hl_names names;
};

/* Appends an empty trace and counts it as seen.  The result is valid until the next call. */
struct hl_trace *hl_traces_add(struct hl_traces *traces, uint64_t weight, const char *label);
void hl_trace_append(struct hl_traces *traces, struct hl_trace *trace, struct hl_text function);
void hl_traces_free(struct hl_traces *traces);

#endif
