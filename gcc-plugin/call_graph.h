// Ways to look at GCC's call graph that several passes need.
#ifndef HOTLINE_PLUGIN_CALL_GRAPH_H
#define HOTLINE_PLUGIN_CALL_GRAPH_H

#include "plugin.h"

namespace hotline
{

// The functions that have a definition and are not inlined copies or aliases.
std::vector<cgraph_node *> callers_first();

// Inlining takes each call's count off the callee's.  Sampled counts do not quite add up, so that
// can leave nothing for a function that is still called, and GCC would then take it for dead.
void keep_count_above_callers(cgraph_node *node);

// A clone for constant arguments runs no more often than it is called.
void keep_clone_count_to_callers(cgraph_node *node);

// Why this function cannot be inlined into `root`, whatever the call; or null.  GCC's inline_call
// checks nothing, and its own tests are not exported.
const char *obstacle(cgraph_node *root, cgraph_node *callee);
const char *obstacle(cgraph_edge *call);

// The growth from which GCC's inliner needs a special reason to inline the callee.
int usual_growth_limit(cgraph_node *root, cgraph_node *callee);

// GCC has to inline it, so it is not the plugin's to decide.
bool is_mandatory(cgraph_edge *call);

// True if the callee is the function that makes the call, or one that this was inlined into.
bool is_recursive(cgraph_edge *call);

// Makes both of GCC's inliners pass over the call.
void veto(cgraph_edge *call);

} // namespace hotline

#endif
