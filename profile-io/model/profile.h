/* A sample profile: counts per function, split by calling context.

   Flat, nested and context-sensitive profiles are one tree.  The root's children are the functions
   that contexts start from, and a node's children are its callees, one per call site and callee.
   The same code therefore merges, walks and applies all three. */
#ifndef HOTLINE_MODEL_PROFILE_H
#define HOTLINE_MODEL_PROFILE_H

#include "model/effort.h"
#include "model/histogram.h"
#include "model/identity.h"
#include "support/names.h"

/* A probe number, or a line counted from the function's first. */
struct hl_location {
    uint32_t offset, discriminator;
};

struct hl_target {
    const char *name;
    uint64_t count;
};

struct hl_count {
    struct hl_location location;
    uint64_t count;
    HL_ARRAY(struct hl_target) targets; /* of the calls made there */
};

/* An HL_ARRAY. */
struct hl_counts {
    struct hl_count *items;
    size_t count;
};

enum hl_node_role {
    HL_NODE_PATH,    /* has no record of its own, and only leads to deeper contexts */
    HL_NODE_CONTEXT, /* a top-level record: "f:..." or "[main:1 @ f]:..." */
    HL_NODE_INLINEE, /* a record nested in its parent's, whose total includes it */
};

/* One function in one context.  In a sampled profile a location without a count is unknown, which
   is not the same as a count of zero. */
struct hl_node {
    const char *name;        /* from the profile's table; NULL in the root */
    struct hl_location site; /* of the call in the parent */
    enum hl_node_role role;
    uint32_t attributes;
    uint64_t total, head;      /* `head` is how often the function was entered */
    uint64_t checksum;         /* of the function's flow graph, in a probe-based profile */
    uint64_t samples;          /* that touched it or code inlined into it; 0 if unknown */
    uint64_t iterations;       /* the part of probe 1's count that came round a loop */
    uint64_t inferred_entries; /* those that probe 1 did not count, as it had no address */
    struct hl_node *parent;
    struct hl_counts counts;            /* sorted by location */
    HL_ARRAY(struct hl_node *) callees; /* in order of arrival; sort a copy, never this */
    struct hl_counts vtables;           /* the types seen at virtual calls, as targets; sorted */
    uint32_t position;                  /* among the parent's callees */
    bool unsorted;                      /* true only while a builder is adding to the profile */

    /* The bins of each kind, sorted.  A bin's location is its probe and its value. */
    struct hl_counts histograms[HL_HISTOGRAMS];

    /* Of a build that had a profile itself: the counts of its machine blocks that ran, sorted.  A
       location is a block's number and the checksum of its function's code. */
    struct hl_counts machine_blocks;

    /* Only while gaps are being noted; see gaps.h. */
    struct hl_counts coverage;
};

/* Bits of a node's attributes, as in LLVM. */
enum { HL_WAS_INLINED = 1, HL_SHOULD_BE_INLINED = 2, HL_ALSO_IN_BASE = 4 };

struct hl_shapes {
    hl_shape *items; /* items[0] belongs to probe 1 */
    size_t count;
};

/* What holds for a function in all its contexts. */
struct hl_function_metadata {
    struct hl_shapes shapes;
    uint64_t samples;       /* that touched any context; one may touch several */
    uint64_t built;         /* when the newest program that had it was; 0 for the profile's time */
    uint64_t checksum;      /* the first that an input gave */
    uint32_t checksum_from; /* which input that was, from 1 */
    bool homonyms;          /* that input gave several, so several functions share the name */
};

/* Of all the counts in a file. */
struct hl_summary {
    uint64_t total, max;
    uint64_t hot_count; /* the smallest count within the hottest 99% of the total */
};

/* An HL_ARRAY. */
struct hl_profiles {
    struct hl_profile **items;
    size_t count;
};

struct hl_profile {
    struct hl_names names;
    struct hl_node root;
    bool probe_based;
    bool context_sensitive;    /* records are written as bracketed contexts */
    bool exact;                /* counted by instrumentation: a zero means "never ran" */
    bool hashed_names;         /* names are GUIDs, in decimal */
    bool saturated;            /* some sum was too large, and stopped at UINT64_MAX */
    bool is_ordered_by_name;   /* when written as text; otherwise the hottest record is first */
    struct hl_summary summary; /* set by hl_profile_load: of the whole file, whatever the filter */

    /* Where it came from.  A binary is "BUILD-ID COMPILER", with "-" for a missing build id. */
    struct hl_effort effort;
    struct hl_names binaries;
    HL_ARRAY(uint64_t) binary_samples; /* by the binary's number */
    uint64_t built; /* when the newest binary was, in microseconds since 1970; 0 if unknown */

    /* Of a sum over several versions or with weights: what it was made from, so that more can be
       added to it exactly.  analysis/sum.c explains them.  They are read only on request. */
    struct hl_profiles parts;

    /* Of such a part: how it was weighed. */
    uint64_t half_life;          /* in seconds; 0 without decay */
    uint64_t hosts, host_counts; /* how many were weighed equally, and their total before that */

    uint64_t unknown_entries; /* skipped in reading, as only a later Hotline knows their kinds */

    /* What LLVM's binary format says beyond the counts.  Hotline only passes it on. */
    bool partial, flow_sensitive, unique_suffixes;
    struct hl_names symbols; /* of the profiled binary */

    /* Private. */
    uint32_t inputs;
    HL_ARRAY(struct hl_function_metadata) metadata; /* by name number */
    struct hl_callee_entry *callee_index;
};

struct hl_profile *hl_profile_new(void);
void hl_profile_free(struct hl_profile *profile);

/* The callee `name` of `caller` at `site`, which is added as an HL_NODE_PATH if it is new.  For a
   top-level function pass &profile->root and a zero site. */
struct hl_node *hl_profile_add_node(struct hl_profile *profile, struct hl_node *caller,
                                    struct hl_location site, struct hl_text name);

/* The same, for a name that is from the profile's table already. */
struct hl_node *hl_profile_add_callee(struct hl_profile *profile, struct hl_node *caller,
                                      struct hl_location site, const char *name);

/* The same node if it is there, or NULL. */
struct hl_node *hl_profile_find_node(const struct hl_profile *profile, const struct hl_node *caller,
                                     struct hl_location site, struct hl_text name);
struct hl_node *hl_profile_find_callee(const struct hl_profile *profile,
                                       const struct hl_node *caller, struct hl_location site,
                                       const char *name);

/* These add to what is there, and saturate.  They leave the node's total alone. */
void hl_profile_add_count(struct hl_profile *profile, struct hl_node *node,
                          struct hl_location location, uint64_t count);
void hl_profile_add_target(struct hl_profile *profile, struct hl_node *node,
                           struct hl_location location, struct hl_text target, uint64_t count);

/* The same for a bin of a histogram, or a machine block.  A count of 0 makes no bin. */
void hl_profile_add_to_bin(struct hl_profile *profile, struct hl_counts *bins,
                           struct hl_location bin, uint64_t count);

/* NULL if the node has no count there. */
const struct hl_count *hl_node_count_at(const struct hl_node *node, struct hl_location location);

/* The count in one bin of a histogram; 0 if there is no such bin. */
uint64_t hl_node_bin(const struct hl_node *node, enum hl_histogram kind, uint32_t probe,
                     uint32_t value);

/* The shapes of the function that has this identity, which are copied; and none if unknown. */
void hl_profile_set_shapes(struct hl_profile *profile, struct hl_text name,
                           struct hl_shapes shapes);
struct hl_shapes hl_profile_shapes(const struct hl_profile *profile, const char *name);

/* The samples behind the function that has this identity; 0 if unknown. */
uint64_t hl_profile_samples(const struct hl_profile *profile, const char *name);

/* Adds the binary if it is new, and adds to its samples. */
void hl_profile_add_binary(struct hl_profile *profile, struct hl_text binary, uint64_t samples);

/* For use after records were added up that may share samples, or were dropped.  Lowers each
   record's samples to those of its function, and a function's to the sum over its records. */
void hl_profile_limit_samples(struct hl_profile *profile);

/* Valid until the next call.  `name` is from the profile's table. */
struct hl_function_metadata *hl_profile_metadata(struct hl_profile *profile, const char *name);

/* For producers, once the counts are in.  A node that has counts or entries, or holds an inlinee,
   becomes an HL_NODE_CONTEXT if it was a path; every total becomes the sum of the node's counts
   and its inlinees' totals.  Heads are left alone. */
void hl_profile_compute_totals(struct hl_profile *profile);

/* Replaces every count, be it of a probe, a call, an entry or a bin, and every total.  Numbers of
   samples are no counts.  `function` is not asked about zeros. */
void hl_profile_change_counts(struct hl_profile *profile,
                              uint64_t (*function)(uint64_t count, const void *data),
                              const void *data);

/* Multiplies them and rounds.  What ran keeps a count of at least 1. */
void hl_profile_scale(struct hl_profile *profile, double factor);
uint64_t hl_scale_count(uint64_t count, double factor);

/* A depth-first walk of everything below `top`, callers first.  Nodes may be added meanwhile.

       for (struct hl_node *node = hl_node_next(top, top); node; node = hl_node_next(node, top)) */
struct hl_node *hl_node_next(const struct hl_node *node, const struct hl_node *top);

/* The same, but steps over what is below `node`. */
struct hl_node *hl_node_skip(const struct hl_node *node, const struct hl_node *top);

/* Adds `weight` times `from` to `into`, which takes on the kind of `from` if it is empty.  Exact
   with sampled gives sampled.  Refuses to mix probes with lines, hashed with plain names, or two
   checksums of one function; `into` is then fit only to be freed. */
bool hl_profile_merge(struct hl_profile *into, const struct hl_profile *from, uint64_t weight,
                      struct hl_error *error);

static inline int hl_location_compare(struct hl_location a, struct hl_location b)
{
    return HL_COMPARE((uint64_t)a.offset << 32 | a.discriminator,
                      (uint64_t)b.offset << 32 | b.discriminator);
}

/* Adds to one of the profile's numbers, and notes if it saturates. */
static inline void hl_profile_increase(struct hl_profile *profile, uint64_t *sum, uint64_t amount)
{
    profile->saturated |= *sum > UINT64_MAX - amount;
    *sum = hl_saturating_add(*sum, amount);
}

/* The index of the first count that is not before `location`. */
size_t hl_counts_search(const struct hl_counts *counts, struct hl_location location);

/* NULL if there is no count there. */
const struct hl_count *hl_counts_find(const struct hl_counts *counts, struct hl_location location);

/* The count at `location`, which is inserted if it is new. */
struct hl_count *hl_counts_insert(struct hl_counts *counts, struct hl_location location);

/* Leaves a time of building only to those functions whose time is not the profile's. */
void hl_profile_drop_usual_build_times(struct hl_profile *profile);

#endif
