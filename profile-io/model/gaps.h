/* Adding up records that have counts for different probes.

   A probe has a count only if it had an address, and which probes do depends on how the code was
   optimised.  A call that was inlined has none.  Suppose that one build made a call 100 times, and
   that the next has inlined it and ran the same block 900 times.  A plain sum says that the call
   was made 100 times in 1,000, and the compiler would believe it.

   So the builder can note each probe's *coverage*: the total of the records that had a count for
   it. Where that is less than the total of all, the count is scaled up to make good the gap, here
   to 1,000.  If it rests on too little, it is removed, and left to flow inference. */
#ifndef HOTLINE_MODEL_GAPS_H
#define HOTLINE_MODEL_GAPS_H

#include "model/builder.h"

/* For a builder that `notes_gaps`, as it adds `from` to `node`. */
void hl_note_coverage(struct hl_builder *builder, struct hl_node *node, const struct hl_node *from);

/* Once all the records of a profile have been added by such builders. */
void hl_fill_gaps(struct hl_profile *profile);

#endif
