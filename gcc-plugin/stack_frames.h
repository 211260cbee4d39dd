// How much stack inlining may add to a function.
#ifndef HOTLINE_PLUGIN_STACK_FRAMES_H
#define HOTLINE_PLUGIN_STACK_FRAMES_H

#include "plugin.h"

namespace hotline
{

// Why inlining `callee` into `caller`, which may itself be inlined, would take too much; or null.
const char *frame_objection(cgraph_node *caller, cgraph_node *callee);

// True if GCC's inliner wants the call only because it is hot, and a recursive frame would grow.
bool heat_would_grow_recursive_frame(cgraph_edge *call);

} // namespace hotline

#endif
