/* How the records that a profile has of a function lie over today's outline of it. */
#ifndef HOTLINE_PLUGIN_FIT_H
#define HOTLINE_PLUGIN_FIT_H

#include "model/profile.h"
#include "outline.h"

enum hl_fit_kind {
    HL_FIT_CURRENT, /* the checksums agree */
    HL_FIT_STALE,   /* the function has changed, and its probes were matched up */
    HL_FIT_LINES,   /* the profile counts lines */
    HL_FIT_LOST,    /* the function has changed too much to use the records */
};

struct hl_records {
    const struct hl_node **items;
    size_t count;
};

struct hl_fit {
    const struct hl_outline *outline;
    enum hl_fit_kind kind;
    uint64_t checksum;     /* records with another one are ignored */
    size_t matched_probes; /* all of them, unless stale */
    uint32_t *old_numbers; /* by probe, if stale */
    bool exact;            /* counts are complete and consistent */
};

void hl_fit_init(struct hl_fit *fit, const struct hl_outline *outline,
                 const struct hl_profile *profile, struct hl_records records);
void hl_fit_release(struct hl_fit *fit);

/* True if what a record holds at this location is about that probe. */
bool hl_fit_is_at(const struct hl_fit *fit, uint32_t probe, struct hl_location location);

/* Fills in `measured` with a record's count of each block, or a negative number where it tells
   nothing.  `expected` is the static guess at each block's frequency. */
void hl_fit_measure(const struct hl_fit *fit, const struct hl_node *record, const int64_t *expected,
                    double *measured);

#endif
