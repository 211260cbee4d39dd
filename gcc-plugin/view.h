/* The profile as each copy of a function sees it.

   GCC knows one set of counts per function, the sum over all its contexts, and scales that when it
   inlines.  A view finds the records that belong to one inlined copy, and gives the difference as
   a correction to GCC's counts.  Functions are viewed callers first.  A copy claims its records,
   and those that nobody has claimed make up the stand-alone function's profile: that is how
   contexts that are not inlined merge back. */
#ifndef HOTLINE_PLUGIN_VIEW_H
#define HOTLINE_PLUGIN_VIEW_H

#include "guide.h"
#include "inline_context.h"

struct hl_view *hl_view_new(struct hl_guide *guide);
void hl_view_free(struct hl_view *view);

/* Says that this copy exists, because it has been inlined. */
void hl_view_claim(struct hl_view *view, const struct hl_context *context);

/* How much more often, per entry, this copy reaches the probe than the function does on average.
   It is 1 unless the copy has enough samples of its own. */
double hl_view_correction(struct hl_view *view, struct hl_site site);

/* The scaled count that the profile has for a call in this context, or else for it in all. */
double hl_view_count(struct hl_view *view, struct hl_site site);

/* The scaled counts of a call's targets, highest first, under the profile's names for them.  The
   caller frees the items. */
struct hl_view_targets {
    struct hl_view_target {
        const char *name;
        double count;
    } * items;
    size_t count;
};
struct hl_view_targets hl_view_targets_at(struct hl_view *view, struct hl_site site);

#endif
