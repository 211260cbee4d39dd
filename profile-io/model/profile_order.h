/* The order in which profiles are written and shown.  It is LLVM's, and depends only on content. */
#ifndef HOTLINE_MODEL_PROFILE_ORDER_H
#define HOTLINE_MODEL_PROFILE_ORDER_H

#include "model/profile.h"

/* HL_ARRAYs.  The caller frees `items`. */
struct hl_nodes {
    const struct hl_node **items;
    size_t count;
};
struct hl_targets {
    struct hl_target *items;
    size_t count;
};

/* GUIDs by value, and then other names by their bytes. */
int hl_name_compare(const char *a, const char *b);
int hl_name_pointer_compare(const void *a, const void *b); /* for HL_SORT */

/* The top-level records, by context.  A context comes right before those that extend it. */
struct hl_nodes hl_profile_records(const struct hl_profile *profile);

/* The same, by falling total first. */
struct hl_nodes hl_profile_hottest_records(const struct hl_profile *profile);

/* Likewise, every record of one function, nested or not.  `name` is from the profile's table. */
struct hl_nodes hl_profile_hottest_contexts(const struct hl_profile *profile, const char *name);

/* By site, then name. */
struct hl_nodes hl_node_callees(const struct hl_node *node);
struct hl_nodes hl_node_inlinees(const struct hl_node *node);

/* The nodes from a top-level function down to `node`. */
struct hl_nodes hl_node_context(const struct hl_node *node);

/* By falling count, then name; and by name. */
struct hl_targets hl_hottest_targets(const struct hl_count *count);
struct hl_targets hl_targets_by_name(const struct hl_count *count);

/* The names that have shapes, sorted.  The result ends with NULL, and the caller frees it. */
const char **hl_profile_shaped_names(const struct hl_profile *profile);

#endif
