// What the plugin has to know of a function at link time, where its source and body are out of
// reach.  A clone starts with a copy of its origin's summary.  lto.cc lists the fields that are
// streamed, so a new one belongs there too.
#ifndef HOTLINE_PLUGIN_IR_FUNCTION_SUMMARY_H
#define HOTLINE_PLUGIN_IR_FUNCTION_SUMMARY_H

#include "ir/compilation.h"

namespace hotline
{

// Why GCC cannot inline a function.  Its own message is the same for all of these.
enum class InlineBlocker { none, setjmp, alloca, label_address };

enum class Training {
    unknown,
    counted, // the function has counts
    missed,  // it has none, and the recording was thorough enough to show that it is rare
};

enum class Recursion { none, possible, certain }; // see call_graph.cc

struct FunctionSummary {
    std::string path;       // of its translation unit, if the function is static
    uint64_t signature = 0; // see call_summary.cc
    InlineBlocker inline_blocker = InlineBlocker::none;
    Training training = Training::unknown;
    bool is_part = false;              // split off by GCC, or a clone of such a part
    double first_count = 0;            // of its entries, before any cloning or inlining
    bool has_counted_code = false;     // its own, or that of a function that is inlined into it
    bool place_with_cold_code = false; // though it is compiled for speed
    Recursion recursion = Recursion::none;
    int register_words = 0; // the estimated stack for saved and spilled registers

    // A bit for each flag of profile/hot_functions.cc that an inlined function had turned off.
    unsigned disabled_flags = 0;

    // Those of the probes in its body after early inlining, callers first.
    std::vector<const hl_context *> contexts;
};

// Makes the summary if there is none.
FunctionSummary &function_summary_of(tree function);

// From here on, clones get a copy.
void track_function_summaries();

} // namespace hotline

#endif
