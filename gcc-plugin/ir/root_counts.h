// What the profile says of the code in one root, which is an out-of-line function with all that is
// inlined into it.  core/context_tracker.h knows source functions.  This adds what GCC has made of
// them: parts that it has split off, and clones, each of which gets a share of the counts.
#ifndef HOTLINE_PLUGIN_IR_ROOT_COUNTS_H
#define HOTLINE_PLUGIN_IR_ROOT_COUNTS_H

#include "ir/compilation.h"

namespace hotline
{

class RootCounts
{
public:
    RootCounts(hl_context_tracker *tracker, hl_root root, double share)
        : tracker(tracker), root(root), root_share(share)
    {
    }

    // For the source function as a whole; this root has share() of each.
    hl_evidence at(hl_site site) const { return hl_instance_count(in(site.context), site.probe); }
    hl_call_targets targets_at(hl_site site) const
    {
        return hl_instance_targets(in(site.context), site.probe);
    }
    hl_shares shares_at(hl_site site, hl_histogram kind) const
    {
        return hl_instance_shares(in(site.context), kind, site.probe);
    }
    double share() const { return root_share; }

    void mark_inlined(const hl_context *context) const { hl_instance_mark_inlined(in(context)); }

private:
    hl_context_tracker *tracker;
    hl_root root;
    double root_share;

    hl_instance *in(const hl_context *context) const
    {
        return hl_tracker_instance(tracker, root, context);
    }
};

// For one walk over the call graph, callers first.
class CountTracker
{
public:
    CountTracker();
    RootCounts counts_in(cgraph_node *root) const;

private:
    std::unique_ptr<hl_context_tracker, void (*)(hl_context_tracker *)> tracker;
    std::multimap<const hl_probe_cfg *, tree> clones; // each source function's, with itself

    double share_of(cgraph_node *root) const;
};

// True if the node's code is, or is inlined into, a function that others have been folded into.
// That has their counts too, which only GCC knows of, so GCC's counts stand.
bool is_in_folded_code(cgraph_node *node);

// The context of the root's own code.
const hl_context *own_context_of(cgraph_node *root);

} // namespace hotline

#endif
