#include "inline/call_counts.h"

namespace hotline
{
namespace
{

bool takes_counts(cgraph_node *node)
{
    cgraph_node *root = root_of(node);
    return !is_in_folded_code(node) && !root->thunk &&
           (function_summary_of(root->decl).training == Training::counted ||
            !has_attribute(root->decl, "cold"));
}

profile_count seen_count(double count)
{
    return profile_count::from_gcov_type(std::llround(std::clamp(count, 1.0, HL_MAX_COUNT)),
                                         ADJUSTED);
}

// The present count was inferred on a better CFG, or by the prior, so it stays where the profile
// has only a guess or has seen nothing.  But it has been scaled since, and may have grown.
void count_call(cgraph_edge *call, hl_evidence site, double share)
{
    double present = ipa_count(call->count), count = site.count * share;
    if (count && (site.origin > HL_GUESSED || count < present))
        call->count = seen_count(count);
    else if (!count && present > compilation.thresholds.unseen)
        call->count = profile_count::from_gcov_type(HL_PRIOR, GUESSED);
}

} // namespace

void count_entries(const RootCounts &counts, cgraph_node *root)
{
    if (!takes_counts(root) || function_summary_of(root->decl).is_part ||
        !root->count.initialized_p())
        return;
    if (double entries = counts.at({own_context_of(root), HL_NO_PROBE}).count * counts.share())
        set_entry_count(root, seen_count(entries));
}

// Jump threading and speculation make several calls of one site, which keep their proportions.
void count_calls(const RootCounts &counts, cgraph_node *node)
{
    for (const hl_context *context : contexts_in(node))
        counts.mark_inlined(context);
    if (!takes_counts(node) || !is_absolute(root_of(node)->count))
        return;
    std::map<hl_site, std::vector<cgraph_edge *>> by_site;
    for (cgraph_edge *call : calls_of(node))
        if (hl_site site = site_of(call); call->inline_failed && !call_summary_of(call).is_counted)
            by_site[site].push_back(call);

    double node_share = node->inlined_to ? call_summary_of(node->callers).share : counts.share();
    auto weight_of = [](cgraph_edge *call) { return ipa_count(call->count) + 1; };
    for (auto &[site, calls] : by_site) {
        hl_evidence evidence = site.probe == HL_NO_PROBE ? hl_evidence{} : counts.at(site);
        double sum = 0;
        for (cgraph_edge *call : calls)
            sum += weight_of(call);
        for (cgraph_edge *call : calls) {
            CallSummary &summary = call_summary_of(call);
            summary.is_counted = true;
            summary.count_is_guess = evidence.origin == HL_GUESSED || evidence.origin == HL_BOUNDED;
            summary.share = node_share * weight_of(call) / sum;
            if (evidence.origin != HL_UNKNOWN)
                count_call(call, evidence, summary.share);
        }
    }
}

} // namespace hotline
