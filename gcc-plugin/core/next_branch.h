/* Which branch of the source a conditional jump stands for.

   Branches have no pseudo-probes of their own.  But the last block probe before a jump says where
   in the source control is, and from there the probe CFGs lead to the branch.  Usually that is the
   one which ends the probe's own block.  In

       if (less(a, b))

   with `less` inlined, the last probe is that of the return from `less`, and the way leads on
   through the call to the block in the caller.  So the build that is profiled and the build that
   uses the profile name the branch alike, whether or not they inline alike. */
#ifndef HOTLINE_PLUGIN_CORE_NEXT_BRANCH_H
#define HOTLINE_PLUGIN_CORE_NEXT_BRANCH_H

#include "core/inline_context.h"

/* The block probe of the first block with a choice of edges that control reaches from `site`.  It
   has no context unless that block is near, and has just two edges. */
struct hl_site hl_next_branch(struct hl_site site);

#endif
