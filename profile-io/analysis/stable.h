/* The form of a profile that is kept under version control. */
#ifndef HOTLINE_ANALYSIS_STABLE_H
#define HOTLINE_ANALYSIS_STABLE_H

#include "model/profile.h"

/* Returns a new profile with only what an optimiser needs, and only as precisely as it needs it, so
   that two recordings of one workload give nearly the same text.  `previous` may be NULL, or an
   earlier result, whose choices then stand wherever they are still about right.  *dropped becomes
   the share of the counts that was left out.  This fails as the functions of reshape.h do. */
struct hl_profile *hl_profile_stabilise(const struct hl_profile *profile,
                                        const struct hl_profile *previous, double *dropped,
                                        struct hl_error *error);

#endif
