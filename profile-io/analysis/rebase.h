/* Turns versioned profiles (versions.h) into plain ones, of the newest version of each function. */
#ifndef HOTLINE_ANALYSIS_REBASE_H
#define HOTLINE_ANALYSIS_REBASE_H

#include "model/builder.h"

/* A function that has counts of another version than the one that was chosen. */
struct hl_changed_function {
    const char *name;
    double counts, dropped; /* of those other versions */
    bool is_undecided;      /* no build time tells which version is the newest */
};

struct hl_changed_functions {
    struct hl_changed_function *items;
    size_t count;
};

/* Chooses the versions, and pairs the probes of the others with theirs.  `program` may be NULL.
   Otherwise its metadata has checksums and shapes, and those versions are chosen.  It and the
   profiles are borrowed. */
struct hl_rebase *hl_rebase_new(struct hl_profiles versioned, const struct hl_profile *program);
void hl_rebase_free(struct hl_rebase *rebase);

/* Adds one of those profiles to the builder's, and leaves the builder to be finished.  This fails
   only if several functions share a name. */
bool hl_rebase_add(struct hl_rebase *rebase, struct hl_builder *builder,
                   const struct hl_profile *versioned, struct hl_error *error);

/* What has been added so far, with the builders' weights, by falling `dropped`.  The caller frees
   the items, whose names last as long as `rebase`. */
struct hl_changed_functions hl_rebase_changes(const struct hl_rebase *rebase);

/* The largest number of versions that any function has in the profiles. */
size_t hl_rebase_most_versions(const struct hl_rebase *rebase);

#endif
