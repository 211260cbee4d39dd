/* Turns a profile's records into a count for each block of a function's probe CFG.

   A sampled profile holds only what was measured, and optimisation has deleted about a fifth of the
   probes.  For each record the loader

   1. matches it to the probe CFG (profile_match.h);
   2. infers a flow: the edge counts that are nearest to what was measured, and have as much flow
      into each block as out of it (analysis/flow.h);
   3. gives the blocks without a measurement their count in that flow, and notes for each block
      where its count comes from (evidence.h).  A measurement is never replaced.

   Each calling context is inferred by itself, because each inline instance lost different probes.
   Suppose that an `if` was entered 100 times in each of two contexts.  The first has only the probe
   of its `then` block, at 90, and the second only that of its `else` block, at 80.  Inferred apart,
   that gives 110 for `then` and 90 for `else`.  The sum of the raw counts, 90 and 80 of 200, would
   lose 30 to guesswork.  If a third context has neither probe, it follows the other two.

   The results are scaled as thresholds.h describes, and are computed when first asked for. */
#ifndef HOTLINE_PLUGIN_CORE_PROFILE_LOADER_H
#define HOTLINE_PLUGIN_CORE_PROFILE_LOADER_H

#include "core/evidence.h"
#include "core/profile_match.h"

/* The counts of a function in some of its calling contexts.  All zeros is none. */
struct hl_block_counts {
    struct hl_evidence *blocks; /* indexed like those of the probe CFG, so [0] is the entry */
    double total, highest;      /* of their counts */
    double samples;
};

struct hl_function_counts {
    struct hl_profile_match match;
    struct hl_records records;         /* one for each calling context */
    struct hl_block_counts *of_record; /* parallel to those */
    struct hl_block_counts all;
    int64_t *edges; /* the sum of the records' flows, indexed like the edges of the probe CFG */
};

struct hl_profile_loader {
    struct hl_profile *profile;
    const struct hl_params *params;
    double count_scale;         /* what a count of 1 in the file becomes */
    struct hl_records *records; /* by the number of their name in the profile */
    struct hl_loaded_function *functions;
};

/* Takes over the profile, and borrows the parameters. */
struct hl_profile_loader *hl_loader_new(struct hl_profile *profile, const struct hl_params *params);
void hl_loader_free(struct hl_profile_loader *loader);

/* The records that the profile has under this name, and the unscaled sum of their counts.  A
   function that was only seen on the stack has a record too, with callees and without counts. */
struct hl_records hl_loader_records(const struct hl_profile_loader *loader,
                                    const char *profile_name);
double hl_loader_total(const struct hl_profile_loader *loader, const char *profile_name);

/* NULL if the function has no probes, or the profile has no record under its `profile_name`.  The
   loader owns the result. */
const struct hl_function_counts *hl_loader_counts(struct hl_profile_loader *loader,
                                                  const struct hl_probe_cfg *cfg);

/* A part of a sum. */
struct hl_weighted_counts {
    const struct hl_block_counts *counts;
    double weight;
};

/* Adds up the counts whose origin is at least `weakest`.  A block of the sum has the origin that it
   has in most of the parts, by their totals.  The caller frees the blocks, which are NULL if the
   sum is zero. */
struct hl_block_counts hl_sum_of_counts(const struct hl_weighted_counts *parts, size_t count,
                                        uint32_t block_count, enum hl_origin weakest);

#endif
