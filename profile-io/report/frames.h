/* A profile's counts by function, and as the tree that a flame graph draws. */
#ifndef HOTLINE_REPORT_FRAMES_H
#define HOTLINE_REPORT_FRAMES_H

#include "model/profile.h"

struct hl_weighed_function {
    const char *name; /* from the profile's table */
    uint64_t own;     /* in all its contexts, without what was inlined into it */
    uint64_t entries;
};

/* An HL_ARRAY. */
struct hl_weighed_functions {
    struct hl_weighed_function *items;
    size_t count;
};

/* The functions that ran, hottest first.  Free `items`. */
struct hl_weighed_functions hl_weigh_functions(const struct hl_profile *profile);

/* A function under one chain of callers, whichever sites they called from. */
struct hl_flame_frame {
    const char *name; /* from the profile's table; NULL in the root */
    bool inlined;
    uint64_t own, total; /* the total may include callees that are too small to have frames */
    HL_ARRAY(struct hl_flame_frame *) callees;
};

struct hl_flame_frame *hl_flame_add_callee(struct hl_flame_frame *caller, const char *name);
void hl_flame_free(struct hl_flame_frame *frame);

/* The contexts that the profile records. */
struct hl_flame_frame *hl_flame_of_contexts(const struct hl_profile *profile);

/* For a flat profile: an estimate from its call counts, without frames below `least`. */
struct hl_flame_frame *hl_flame_of_calls(const struct hl_profile *profile,
                                         struct hl_weighed_functions functions, uint64_t least);

#endif
