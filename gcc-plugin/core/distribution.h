/* How the count of an indirect call is distributed as its targets are promoted.

   The profile has one count for a call site, and one for each of its targets.  GCC may have
   duplicated the call since, by cloning its function for instance, and each duplicate then stands
   for only a part of those counts.  That part is its distribution factor, as in LLVM.

   Take a site with 1,000 calls, 600 of them to `a`, and a duplicate with a count of 500.  Its
   factor is 0.5.  Promoting `a` gives a direct call with a count of 300 (factor 0.3), and leaves
   200 (factor 0.2) going through the pointer.  A factor is always derived from a count and never
   stored in the IR, so it cannot be applied twice. */
#ifndef HOTLINE_PLUGIN_CORE_DISTRIBUTION_H
#define HOTLINE_PLUGIN_CORE_DISTRIBUTION_H

#include "core/params.h"

/* A part of a call site's count. */
struct hl_share {
    double count, factor;
};

/* One duplicate of an indirect call, while its targets are promoted one by one. */
struct hl_indirect_call {
    double site_count;
    double factor;             /* before any promotion */
    struct hl_share remaining; /* what still goes through the pointer */
    int promoted;              /* how many targets */
};

struct hl_indirect_call hl_indirect_call_of(double site_count, double factor);

/* The direct call that a target with this count in the profile would become. */
struct hl_share hl_target_share(const struct hl_indirect_call *call, double target_count);

/* Whether the guard pays, if each call of the target saves that much time.  Every call that is
   still indirect pays for the comparison, and those that take its less likely way may be
   mispredicted. This goes by the target's part of the duplicate's own count, whatever its factor.
 */
bool hl_want_promote_p(const struct hl_indirect_call *call, struct hl_share direct, double saving,
                       const struct hl_params *params);
void hl_promote(struct hl_indirect_call *call, struct hl_share direct);

#endif
