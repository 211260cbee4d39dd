// inline/: inlines by the profile or by replayed remarks, promotes indirect calls, and writes
// remarks. These are the folder's steps, by file; pipeline.cc says where each one runs.
#ifndef HOTLINE_PLUGIN_INLINE_INLINE_H
#define HOTLINE_PLUGIN_INLINE_INLINE_H

#include "ir/ir.h"

namespace hotline
{

// replay_queries.cc
void start_replay();
void report_replay();

// early_inliner.cc
void inline_instrumented_callees();

// early_replay.cc
void replay_early();
bool may_split_function();

// top_down.cc
void inline_top_down();

// gcc_inliner.cc
void restrain_gcc_inliner();
void let_gcc_inliner_follow();
void release_gcc_inliner();

// decisions.cc
void report_profile_decisions();

// remarks.cc
void watch_early_inliner();
void estimate_early_costs();
void record_inline_trees();
void write_remarks();

} // namespace hotline

#endif
