/* A profile's counts by function, and as the tree that a flame graph draws. */
#ifndef HOTLINE_REPORT_FRAMES_H
#define HOTLINE_REPORT_FRAMES_H

#include "model/profile.h"

struct hl_function_total {
    const char *name; /* from the profile's table */
    uint64_t own;     /* in all its contexts, without what was inlined into it */
    uint64_t entries;
};

/* An HL_ARRAY. */
struct hl_function_totals {
    struct hl_function_total *items;
    size_t count;
};

/* Returns the functions that have counts, hottest first.  Their names belong to the profile.  The
   caller frees `items`. */
struct hl_function_totals hl_sum_by_function(const struct hl_profile *profile);

/* A record's total, without its inlinees'. */
uint64_t hl_own_count(const struct hl_node *node);

/* A function under one chain of callers.  Calls from different sites of one caller share a
   frame. */
struct hl_flame_frame {
    const char *name; /* from the profile's table; NULL in the root */
    bool inlined;
    bool estimated;      /* its counts are a share of its function's, and were not recorded here */
    bool is_needed;      /* it is the widest frame of its function, or leads to one that is */
    uint64_t own, total; /* the total may include callees that are too small to have frames */
    HL_ARRAY(struct hl_flame_frame *) callees; /* widest first */
};

struct hl_flame {
    struct hl_flame_frame root;
    bool estimated; /* the profile has no call stacks, so the tree is made from its call counts */

    /* Private.  Finds a frame by its caller, its name and whether it was inlined. */
    struct hl_numbering *numbers;
    HL_ARRAY(struct hl_flame_frame *) frames;
};

/* An estimated tree has no end of detail, so it lacks the frames that have less than one part in
   `parts` of the counts, except for one of each function.  The caller frees the result with
   hl_flame_free. */
struct hl_flame *hl_flame_new(const struct hl_profile *profile, uint64_t parts);
void hl_flame_free(struct hl_flame *flame);

/* ---- For frames_of_calls.c ---- */

/* The frame for the node's function under `caller`, which is added if it is new. */
struct hl_flame_frame *hl_flame_frame_for(struct hl_flame *flame, struct hl_flame_frame *caller,
                                          const struct hl_node *node);

/* Fills in an empty tree. */
void hl_flame_estimate(struct hl_flame *flame, const struct hl_profile *profile, uint64_t parts);

#endif
