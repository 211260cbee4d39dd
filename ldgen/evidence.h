/* Loads what there is to order by, and says how well its names matched. */
#ifndef LDGEN_EVIDENCE_H
#define LDGEN_EVIDENCE_H

#include "options.h"
#include "resolve.h"

#include "model/profile.h"

/* Leaves traces of units, reweighted, none of them empty or weightless.  `kind` is what the summary
   calls their names.  The caller frees the traces even on failure. */
bool load_traces(const struct options *options, const path_list *paths, const char *kind,
                 const struct program *program, struct hl_traces *traces, struct hl_error *error);

struct resolved_profile {
    struct hl_profile *profile;
    struct hl_names unhashed; /* numbered as the profile's names, if those are hashes */
    struct resolution resolution;
};

/* The caller frees the profile even on failure. */
bool load_profile(const char *path, const struct program *program, struct resolved_profile *result,
                  struct hl_error *error);
void resolved_profile_free(struct resolved_profile *profile);

#endif
