// Inlining chosen calls of the current function, just before GCC's early inliner has its turn.
#ifndef HOTLINE_PLUGIN_INLINE_EARLY_INLINER_H
#define HOTLINE_PLUGIN_INLINE_EARLY_INLINER_H

#include "inline/inline.h"

namespace hotline
{

bool may_inline_early(); // into the current function at all

// The always_inline functions, whose bodies may hold more calls.
void inline_mandatory_calls();

// The callee has been through the early passes, and may be inlined.
bool is_ready(cgraph_edge *call);

// Inlines each call for which `chooses` says so, and returns whether there was one.
bool inline_early(const std::function<bool(cgraph_edge *)> &chooses);

} // namespace hotline

#endif
