/* One of perf's samples, and how it becomes branch records. */
#ifndef HOTLINE_PERF_SAMPLE_H
#define HOTLINE_PERF_SAMPLE_H

#include "perf/frames.h"

struct hl_perf_branch {
    struct hl_located source, target;
    bool mispredicted;
};

/* A frame of the stack while it is being rewound. */
struct hl_perf_caller {
    const struct hl_import_target *target;
    hl_stack stack;
};

/* A branch record that the sample has added to. */
struct hl_perf_touch {
    const struct hl_object *object;
    uint32_t record;
};

/* The arrays are kept from one sample to the next. */
struct hl_perf_sample {
    uint64_t id, count;
    bool has_stack;                           /* else the one place is the ip field */
    hl_perf_places places;                    /* the ip, then return addresses */
    HL_ARRAY(struct hl_perf_branch) branches; /* newest first */
    HL_ARRAY(struct hl_perf_caller) callers;  /* outermost first; scratch */
    HL_ARRAY(struct hl_perf_touch) touched;   /* scratch */
    HL_ARRAY(struct hl_touch) touches;        /* those of one object; scratch */
    struct hl_frames frames;
};

/* Adds the sample to the objects that it touches, and empties it. */
void hl_perf_sample_commit(struct hl_perf_sample *sample, struct hl_processes *processes);
void hl_perf_sample_free(struct hl_perf_sample *sample);

#endif
