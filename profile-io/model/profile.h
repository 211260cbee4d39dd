/* A sample profile: counts per function, split by calling context.

   Flat, nested and context-sensitive profiles are one tree.  The root's children are the functions
   that contexts start from, and a node's children are its callees, one per call site and callee.
   The same code therefore merges, walks and applies all three. */
#ifndef HOTLINE_MODEL_PROFILE_H
#define HOTLINE_MODEL_PROFILE_H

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
    uint64_t total, head; /* head: the entries */
    uint64_t checksum;    /* of the function's flow graph, in a probe-based profile */
    struct hl_node *parent;
    HL_ARRAY(struct hl_count) counts;   /* sorted by location */
    HL_ARRAY(struct hl_node *) callees; /* in no particular order */
};

struct hl_shapes {
    hl_shape *items; /* items[0] belongs to probe 1 */
    size_t count;
};

struct hl_profile {
    struct hl_names names;
    struct hl_node root;
    bool probe_based;
    bool context_sensitive; /* records are written as bracketed contexts */
    bool exact;             /* counted by instrumentation: a zero means "never ran" */
    bool hashed_names;      /* names are GUIDs, in decimal */
};

struct hl_profile *hl_profile_new(void);
void hl_profile_free(struct hl_profile *profile);

/* The callee `name` of `caller` at `site`, which is added as an HL_NODE_PATH if it is new.  For a
   top-level function pass &profile->root and a zero site. */
struct hl_node *hl_profile_add_node(struct hl_profile *profile, struct hl_node *caller,
                                    struct hl_location site, struct hl_text name);

/* These add to what is there, and saturate.  They leave the node's total alone. */
void hl_profile_add_count(struct hl_profile *profile, struct hl_node *node,
                          struct hl_location location, uint64_t count);
void hl_profile_add_target(struct hl_profile *profile, struct hl_node *node,
                           struct hl_location location, struct hl_text target, uint64_t count);

/* NULL if the node has no count there. */
const struct hl_count *hl_node_count_at(const struct hl_node *node, struct hl_location location);

/* The shapes of the function that has this identity, which are copied; and none if unknown. */
void hl_profile_set_shapes(struct hl_profile *profile, struct hl_text name,
                           struct hl_shapes shapes);
struct hl_shapes hl_profile_shapes(const struct hl_profile *profile, const char *name);

#endif
