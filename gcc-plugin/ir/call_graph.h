// The shape of GCC's call graph.
#ifndef HOTLINE_PLUGIN_IR_CALL_GRAPH_H
#define HOTLINE_PLUGIN_IR_CALL_GRAPH_H

#include "gcc/gcc.h"

namespace hotline
{

// The functions that have a definition and are neither inline instances nor aliases, in reverse
// postorder.
std::vector<cgraph_node *> callers_first();

// Sets `recursion` in the summaries of all functions, if there is a profile.
void find_recursion();

// True if the callee is the function that makes the call, or one that this has been inlined into.
bool is_recursive(cgraph_edge *call);

// Of the node, of its calls and of all that is inlined into it.
void for_each_count(cgraph_node *node, const std::function<void(profile_count &)> &visit);

// Also scales the node's calls, and those of all that is inlined into it.
void set_entry_count(cgraph_node *node, profile_count count);

} // namespace hotline

#endif
