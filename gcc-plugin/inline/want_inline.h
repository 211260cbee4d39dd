// Whether a call that can be inlined should be.  core/inline_budget.h weighs its count against its
// size.  The tests here add what the user's options and the stack allow.
#ifndef HOTLINE_PLUGIN_INLINE_WANT_INLINE_H
#define HOTLINE_PLUGIN_INLINE_WANT_INLINE_H

#include "inline/inline.h"

namespace hotline
{

// ---- want_inline.cc ----

// `caller` may itself be an inline instance.  The first makes all tests, and the second all but
// those of the budget, for a call that is not inlined for its count.
Verdict want_inline_p(cgraph_node *caller, cgraph_node *callee, hl_inline_candidate candidate,
                      const hl_inline_budget &budget);
Verdict within_users_limits_p(cgraph_node *caller, cgraph_node *callee,
                              hl_inline_candidate candidate, const hl_inline_budget &budget);

// The growth from which GCC's inliner needs a special reason to inline the callee.
int usual_growth_limit(cgraph_node *root, cgraph_node *callee);

// True for a rare call that GCC's inliner turns down only because it knows how rare it is.
bool would_be_inlined_without_counts(cgraph_edge *call);

// ---- benefit.cc ----

// The time saved on each call by inlining it, or by promoting and inlining one target of an
// indirect call.  It is negative if the caller would get slower.
double saving_of(cgraph_edge *call);
double saving_of_target(cgraph_edge *call, cgraph_node *target, double count);

// ---- user_options.cc ----

// What inlining a call would come to, in GCC's size units.
struct Growth {
    int64_t of_caller;
    int64_t unit_before, unit_after; // before the plugin's inliner began, and after this call
};

// A call that an option rules out is left to GCC's inliner, which knows the exceptions to each.
Verdict options_allow_inlining_p(cgraph_node *root, cgraph_node *callee, Growth growth);
Verdict options_allow_promotion_p(cgraph_edge *call);

// ---- stack_frames.cc ----

Verdict frame_may_grow_p(cgraph_node *caller, cgraph_node *callee);

// True if GCC's inliner wants the call only because it is hot, and a recursive frame would grow.
bool heat_would_grow_recursive_frame(cgraph_edge *call);

} // namespace hotline

#endif
