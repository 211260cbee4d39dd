// What the plugin knows of each call.  From the interprocedural passes on there may be no
// statements to look at, so this is attached to the edges of the call graph.  When GCC duplicates
// an edge, by cloning or inlining its caller, the new edge gets a copy.
#ifndef HOTLINE_PLUGIN_IR_CALL_SUMMARY_H
#define HOTLINE_PLUGIN_IR_CALL_SUMMARY_H

#include "ir/compilation.h"

namespace hotline
{

// A function that a hot indirect call goes to, and why the call was not promoted to it.
struct RefusedTarget {
    std::string name;
    double share; // of the call's count
    const char *reason;
    int size; // what the limits on growth were held against; 0 if it has no body
};

struct CallSummary {
    cgraph_edge *call = nullptr;
    hl_site site = {};       // relative to the function whose body holds the call
    uint64_t signature = 0;  // of an indirect call
    bool is_virtual = false; // which GCC may forget at link time
    bool is_counted = false; // it has been given the count of its context
    double share = 1; // then its part of the site's count, which clones and duplicates divide
    bool count_is_guess = false; // the profile neither measured nor implies it

    // For remarks.
    hl_inliner inliner = HL_INLINER_IPA;
    const char *refusal = nullptr; // the plugin's reason, if it had one
    bool has_cost = false;
    int cost = 0;
    std::vector<RefusedTarget> refused_targets;
};

// Makes the summary if there is none.
CallSummary &call_summary_of(cgraph_edge *call);

// From here on, summaries follow their edges.
void track_call_summaries();

// Fills in the summaries of all calls from their statements, while there still are some.
void summarise_calls();

// Null if the edge with this uid is gone.
cgraph_edge *call_with_uid(int uid);

// The site of a call, with the whole context from its root.
hl_site site_of(cgraph_edge *call);

// The contexts of the code that `node` brings into its root, callers first.
std::vector<const hl_context *> contexts_in(cgraph_node *node);

// How much inlining the call would add to its caller.  False if GCC cannot tell.
bool estimate_cost(cgraph_edge *call, int *cost);

} // namespace hotline

#endif
