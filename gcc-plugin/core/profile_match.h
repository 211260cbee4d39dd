/* Maps the counts in a function's records to the blocks of its current probe CFG.

   If the checksums agree, probe N of a record is probe N of the function.  If they differ, the
   function has been edited since it was profiled, and analysis/stale.h aligns the old probes with
   the new.  Adding an `if` ahead of a loop, for example, shifts the loop's probes from 2-4 to 4-6:
   those get the old counts of 2-4, and the new blocks get none, so inference fills them in.  A
   profile without probes is matched by the lines of each block, as GCC's -fauto-profile does.

   A block without a count is "unknown", which is not the same as a measured zero. */
#ifndef HOTLINE_PLUGIN_CORE_PROFILE_MATCH_H
#define HOTLINE_PLUGIN_CORE_PROFILE_MATCH_H

#include "core/params.h"
#include "core/probe_cfg.h"
#include "model/profile.h"

enum hl_profile_match_kind {
    HL_PROFILE_MATCHED,   /* the checksums agree */
    HL_PROFILE_STALE,     /* the function has changed, and its probes were aligned with the old */
    HL_PROFILE_UNMATCHED, /* the function has changed too much to use the records */
    HL_PROFILE_BY_LINES,  /* the profile counts lines */
};

/* The records of one function, in various calling contexts. */
struct hl_records {
    const struct hl_node **items;
    size_t count;
};

/* Calls are twins if they have one callee, or are both indirect and in blocks of one shape.  GCC
   may merge those. */
struct hl_call {
    const char *callee;   /* NULL if the call is indirect */
    hl_shape block_shape; /* 0 unless it is */
    uint32_t probe;
};

struct hl_profile_match {
    const struct hl_probe_cfg *cfg;
    enum hl_profile_match_kind kind;
    uint64_t checksum;              /* records with another one are ignored */
    size_t matched_probes;          /* all of them, unless stale */
    uint32_t *old_numbers;          /* by probe, if stale */
    bool exact;                     /* counts are complete and consistent */
    HL_ARRAY(struct hl_call) calls; /* twins are neighbours */
};

/* There must be at least one record. */
void hl_profile_match_init(struct hl_profile_match *match, const struct hl_probe_cfg *cfg,
                           const struct hl_profile *profile, struct hl_records records,
                           const struct hl_params *params);
void hl_profile_match_release(struct hl_profile_match *match);

static inline bool hl_profile_match_is_outdated(const struct hl_profile_match *match)
{
    return match->kind == HL_PROFILE_STALE || match->kind == HL_PROFILE_UNMATCHED;
}

/* The offset under which the records have this probe of the function, or -1. */
int64_t hl_profile_match_offset(const struct hl_profile_match *match, uint32_t probe);

/* Those of a record's counts that are at the offset, whatever their discriminators. */
struct hl_counts hl_counts_at_offset(const struct hl_node *record, int64_t offset);

/* What a record says of each block. */
struct hl_block_measures {
    double *counts; /* negative where unknown */
    double *bounds; /* the most that an unknown count can be */
};

/* Fills in the caller's arrays.  For a profile of lines, `expected` is the static estimate of each
   block's frequency. */
void hl_profile_match_measure(const struct hl_profile_match *match, const struct hl_node *record,
                              const int64_t *expected, struct hl_block_measures blocks);

#endif
