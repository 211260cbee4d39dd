/* Moving a profile's counts between contexts.  Each function returns a new profile and leaves the
   old one alone.  They fail only if two functions that share a name, and have different checksums,
   would be added up. */
#ifndef HOTLINE_MODEL_RESHAPE_H
#define HOTLINE_MODEL_RESHAPE_H

#include "model/profile.h"

/* How often a function was entered in this context: its head, or failing that its first count
   less the iterations in that, and the entries that were inferred. */
uint64_t hl_node_entries(const struct hl_node *node);

/* Whether the profiled build had inlined the function in this context. */
bool hl_node_was_inlined(const struct hl_node *node);

/* One record per function.  An inlinee becomes a call from where it stood. */
struct hl_profile *hl_profile_flatten(const struct hl_profile *profile, struct hl_error *error);

/* The same for looking at, which cannot fail: of several checksums, the largest is kept. */
struct hl_profile *hl_profile_by_function(const struct hl_profile *profile);

/* Contexts become inlinees of their callers, in place of the calls to them.  One whose caller has
   no record joins its function's own. */
struct hl_profile *hl_profile_nest(const struct hl_profile *profile, struct hl_error *error);

/* Keeps a profile small without losing a count.  A calling context whose total is below `cold`
   joins its function's base profile; the others keep their innermost `max_callers` callers.  What
   was inlined (HL_NODE_INLINEE, or HL_WAS_INLINED) is weighed and moved with its host.  Totals must
   be up to date, and stay so. */
struct hl_profile *hl_profile_fold_contexts(const struct hl_profile *profile, uint64_t cold,
                                            size_t max_callers, struct hl_error *error);

/* Drops the records whose total is below `cold`, and counts them in *dropped.  If there are any,
   the result is not exact, because a missing function no longer means that it never ran. */
struct hl_profile *hl_profile_trim(const struct hl_profile *profile, uint64_t cold, size_t *dropped,
                                   struct hl_error *error);

#endif
