// ir/: the compilation's state, and what the plugin attaches to GCC's IR.
//
//     compilation.h       the one object that owns all state
//     names.h             a function's identity in profiles and remarks
//     function_summary.h  what is known of each function without its body
//     call_summary.h      the same for each call
//     pseudo_probes.h     how probes pass through the optimisers
//     site_locations.h    how a probe and its inline context are stored in a location_t
//     root_counts.h       the profile's counts for the code of one out-of-line function
//     call_graph.h        the order of functions, and recursion
//     can_inline.h        whether a call may be inlined at all
//     beliefs.h           a listing of the counts that the compiler goes by
//
// The folders above all need most of these, so this header includes them.  It also declares the
// rest of the folder, by file.
#ifndef HOTLINE_PLUGIN_IR_IR_H
#define HOTLINE_PLUGIN_IR_IR_H

#include "gcc/counts.h"
#include "gcc/function_options.h"
#include "gcc/messages.h"
#include "gcc/passes.h"
#include "gcc/queries.h"
#include "ir/beliefs.h"
#include "ir/call_graph.h"
#include "ir/call_summary.h"
#include "ir/can_inline.h"
#include "ir/compilation.h"
#include "ir/function_summary.h"
#include "ir/names.h"
#include "ir/pseudo_probes.h"

namespace hotline
{

// other_options.cc
bool check_other_options(); // false after an error

// True if code that training missed is optimised for speed, and false if for size.  GCC's name for
// that is -fprofile-partial-training, and the plugin's is unsampled=speed, the default.
bool partial_training_p(const Options &options);
bool partial_training_p(tree function);

// register_need.cc: sets `register_words` in the current function's summary.
void estimate_register_need();

// report_files.cc: writes this compilation's own file in a directory that many of them share.
void write_report(const char *directory, const char *suffix, const std::string &text);

} // namespace hotline

#endif
