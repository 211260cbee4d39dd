#include "ir/root_counts.h"

#include "ir/ir.h"

namespace hotline
{

CountTracker::CountTracker() : tracker(hl_tracker_new(compilation.loader), hl_tracker_free)
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (!node->inlined_to && !node->alias && !node->thunk &&
            !function_summary_of(node->decl).is_part)
            clones.emplace(probe_cfg_of(node->decl), node->decl);
}

// GCC divides a function's count among its clones, and takes each inlined call off it.  Only the
// proportions are used, since the count of a function that is entered seldom is mostly noise.
double CountTracker::share_of(cgraph_node *root) const
{
    const FunctionSummary &summary = function_summary_of(root->decl);
    double own = ipa_count(root->count), sum = 0;
    if (summary.is_part)
        return summary.first_count ? std::min(own / summary.first_count, 1.0) : 1;
    for (auto [clone, end] = clones.equal_range(probe_cfg_of(root->decl)); clone != end; ++clone)
        if (cgraph_node *node = cgraph_node::get(clone->second); node && !node->inlined_to)
            sum += ipa_count(node->count);
    return sum > own ? own / sum : 1;
}

RootCounts CountTracker::counts_in(cgraph_node *root) const
{
    double calls = 0;
    for (cgraph_edge *call = root->callers; call; call = call->next_caller)
        if (root_of(call->caller) != root && ipa_count(call->count) > compilation.thresholds.unseen)
            calls += ipa_count(call->count);
    bool is_one_of_many = DECL_COMDAT(root->decl) && !is_link_time();
    return {tracker.get(),
            {function_summary_of(root->decl).is_part, is_one_of_many, calls},
            share_of(root)};
}

bool is_in_folded_code(cgraph_node *node)
{
    return node->icf_merged || (node->inlined_to && is_in_folded_code(node->callers->caller));
}

const hl_context *own_context_of(cgraph_node *root)
{
    return hl_context_at(&compilation.contexts, {}, probe_cfg_of(root->decl));
}

} // namespace hotline
