// From the interprocedural passes on there may be no statements, so the call graph's edges carry
// what the plugin knows of each call.  A copy of an edge gets a copy of its label.
#ifndef HOTLINE_PLUGIN_CALL_LABELS_H
#define HOTLINE_PLUGIN_CALL_LABELS_H

#include "plugin.h"

namespace hotline
{

struct Label {
    cgraph_edge *call = nullptr;
    hl_site site = {};       // within the body that holds the call
    uint64_t signature = 0;  // of an indirect call
    bool is_virtual = false; // which GCC may forget at link time
    bool corrected = false;  // its count is that of its context

    // For remarks.
    hl_inliner inliner = HL_INLINER_IPA;
    const char *refusal = nullptr; // the plugin's reason, if it had one
    bool has_cost = false;
    int cost = 0;
};

void track_labels();
Label &label_of(cgraph_edge *call);

// Null if the edge with this uid is gone.
cgraph_edge *call_with_uid(int uid);

// Where `node` is inlined, as seen from its root.  There is no context if it is the root.
hl_site site_of_copy(cgraph_node *node);
hl_site site_of(cgraph_edge *call);

// The contexts of the code that `node` brings into its root, callers first.
std::vector<const hl_context *> contexts_in(cgraph_node *node);

// How much inlining the call would add to its caller.  False if GCC cannot tell.
bool estimate_cost(cgraph_edge *call, int *cost);

} // namespace hotline

#endif
