/* Splits traces into groups that have no unit in common. */
#ifndef LDGEN_GROUPS_H
#define LDGEN_GROUPS_H

#include "model/traces.h"

struct trace_group {
    struct hl_traces traces; /* shallow copies: free only the array */
    double weight;
    size_t first; /* the place of its first trace among all */
};

typedef HL_ARRAY(struct trace_group) trace_groups;

/* The heaviest group comes first. */
trace_groups group_traces(const struct hl_traces *traces, size_t unit_count);

#endif
