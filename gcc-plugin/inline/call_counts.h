// Gives calls the counts of their own calling context, while the inliner goes down the call graph.
// GCC has only scaled the callee's average counts, and those of one instance may be quite
// different.
#ifndef HOTLINE_PLUGIN_INLINE_CALL_COUNTS_H
#define HOTLINE_PLUGIN_INLINE_CALL_COUNTS_H

#include "inline/inline.h"
#include "ir/root_counts.h"

namespace hotline
{

// Leaves the root with the entries that its inlined instances have not taken.
void count_entries(const RootCounts &counts, cgraph_node *root);

// For the calls of the root, or of a body that has just been inlined into it.
void count_calls(const RootCounts &counts, cgraph_node *node);

} // namespace hotline

#endif
