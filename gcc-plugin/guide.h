/* A profile, as the compiler consults it: for each function, consistent counts on its outline.

   Flow is inferred for each context apart, because each inlined copy lost other probes to
   optimisation, and then summed.  Counts here are scaled, as thresholds.h describes. */
#ifndef HOTLINE_PLUGIN_GUIDE_H
#define HOTLINE_PLUGIN_GUIDE_H

#include "fit.h"

struct hl_function_counts {
    struct hl_fit fit;
    struct hl_records records; /* all its contexts */
    int64_t **record_blocks;   /* for each of them, by block; NULL if it has no samples */
    int64_t *imagined_blocks, *imagined_edges; /* the prior */
    int64_t *blocks, *edges;                   /* the totals, with the prior */
    bool ran;
};

struct hl_guide {
    struct hl_profile *profile;
    double unit; /* what a count of 1 in the file becomes */
    bool has_contexts;
    struct hl_guide_name *names; /* by the profile's name number */
    struct hl_matcher *matcher;
    struct hl_guide_function *functions;
};

/* Takes over the profile. */
struct hl_guide *hl_guide_new(struct hl_profile *profile);
void hl_guide_free(struct hl_guide *guide);

/* What the profile calls the function with this identity, or NULL.  `source_root` tells a static
   function whose file has moved from its namesake in another file; without it, any namesake in a
   file of the same name will do. */
const char *hl_guide_name_of(struct hl_guide *guide, const char *identity, const char *source_root);

/* The records under a name of the profile's own, in all contexts; and the sum of their counts, as
   in the file. */
struct hl_records hl_guide_records(const struct hl_guide *guide, const char *profile_name);
double hl_guide_total(const struct hl_guide *guide, const char *profile_name);

/* NULL if the outline has no profile name, or the profile no record under it. */
const struct hl_function_counts *hl_guide_counts(struct hl_guide *guide,
                                                 const struct hl_outline *outline);

#endif
