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
void hl_trace_free(struct hl_trace *trace); /* for one that is being taken out of its set */
void hl_traces_free(struct hl_traces *traces);

/* Multiplies the weights of traces `first` and later.  Weights saturate. */
void hl_traces_scale(struct hl_traces *traces, size_t first, uint64_t factor);

/* Orders traces by label, then content, then weight: by nothing that depends on how they came. */
void hl_traces_sort(struct hl_traces *traces);

/* Sorts, and makes one trace of those with the same label and content by adding their weights. */
void hl_traces_fold(struct hl_traces *traces);

/* As in llvm-profdata merge. */
enum { HL_DEFAULT_MAX_TRACES = 100 };

/* The merge: load every input into one set, then call this.  It sorts, and if there are more than
   `limit` traces (at least 1), folds them and keeps a sample drawn by weight.  Those kept take over
   the weight of the others, and none is shortened.  The result does not depend on the order of
   the inputs.  Returns how many distinct traces were dropped, which the user should be told. */
size_t hl_traces_sample(struct hl_traces *traces, size_t limit);

#endif
