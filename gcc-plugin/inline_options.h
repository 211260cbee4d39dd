// What the user's options say about inlining one function into another.
#ifndef HOTLINE_PLUGIN_INLINE_OPTIONS_H
#define HOTLINE_PLUGIN_INLINE_OPTIONS_H

#include "plugin.h"

namespace hotline
{

// True if the callee's code would mean something else under the options of `root`.
bool meaning_differs(cgraph_node *root, cgraph_node *callee);

// The part of that which GCC's own inliner does not check.
bool gcc_overlooks_meaning(cgraph_node *root, cgraph_node *callee);

// What inlining a call would come to, in GCC's size units.
struct Growth {
    int64_t of_caller;
    int64_t unit_before, unit_after; // before the plugin's inliner began, and after this call
};

// The option that keeps a profile from inlining the callee, in words; or null.  Such a call is left
// to GCC's inliner, which knows the exceptions to each.
const char *option_against_inlining(cgraph_node *root, cgraph_node *callee, Growth growth);

// The same for turning an indirect call into a speculative direct one.
const char *option_against_promotion(cgraph_edge *call);

} // namespace hotline

#endif
