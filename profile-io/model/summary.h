/* How a profile's counts are distributed, which is what "hot" is defined by. */
#ifndef HOTLINE_MODEL_SUMMARY_H
#define HOTLINE_MODEL_SUMMARY_H

#include "model/profile.h"

/* Shares of the total are in millionths, as in LLVM. */
enum { HL_WHOLE_SHARE = 1000000, HL_HOT_SHARE = 990000, HL_SMALL_COUNTS = 4096 };

/* All zeros is the empty tally.  Most counts are small, and need be neither stored nor sorted. */
struct hl_tally {
    uint64_t total, max, counts;
    uint64_t small[HL_SMALL_COUNTS];
    HL_ARRAY(uint64_t) large;
    bool sorted;
};

/* The hottest `counts` counts, of which the least is `min_count`, make up `share` of the total. */
struct hl_cutoff {
    uint64_t share, min_count, counts;
};

void hl_tally_add(struct hl_tally *tally, uint64_t count);
void hl_tally_add_profile(struct hl_tally *tally, const struct hl_profile *profile);
struct hl_cutoff hl_tally_cutoff(struct hl_tally *tally, uint64_t share);
struct hl_summary hl_tally_summary(struct hl_tally *tally);
void hl_tally_free(struct hl_tally *tally);

/* The summary of what a profile holds now. */
struct hl_summary hl_profile_summarize(const struct hl_profile *profile);

/* The summary that extbinary and .afdo files hold: these fields, then the cutoffs. */
enum {
    HL_FIELD_TOTAL,
    HL_FIELD_MAX,
    HL_FIELD_MAX_HEAD,
    HL_FIELD_COUNTS,
    HL_FIELD_RECORDS,
    HL_FIELD_CUTOFFS,
    HL_SUMMARY_FIELDS,
    HL_STORED_CUTOFFS = 16
};

struct hl_stored_summary {
    uint64_t fields[HL_SUMMARY_FIELDS];
    struct hl_cutoff cutoffs[HL_STORED_CUTOFFS];
};

struct hl_stored_summary hl_stored_summary_of(const struct hl_profile *profile);

#endif
