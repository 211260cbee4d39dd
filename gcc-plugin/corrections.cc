#include "corrections.h"

#include "call_graph.h"
#include "call_labels.h"
#include "function_flow.h"
#include "marks.h"
#include "passes.h"

namespace hotline
{
namespace
{

// A copy keeps the average counts unless some probe is off by more than this, per entry.
const double tolerance = 1.25;

std::unordered_map<unsigned, std::vector<Correction>> corrections; // by DECL_UID

void plan_context(hl_view *view, const hl_context *context, std::vector<Correction> &plan)
{
    hl_view_claim(view, context);
    Correction correction = {context, {}};
    bool matters = false;
    for (uint32_t probe = 1; probe <= context->function->probes.count; probe++) {
        double factor = hl_view_correction(view, {context, probe});
        matters |= factor > tolerance || factor < 1 / tolerance;
        correction.by_probe.push_back(float(factor));
    }
    if (matters)
        plan.push_back(std::move(correction));
}

void plan_copy(hl_view *view, cgraph_node *node, std::set<const hl_context *> &seen)
{
    for (const hl_context *context : contexts_in(node))
        if (seen.insert(context).second)
            plan_context(view, context, corrections_of(root_of(node)->decl));
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed)
            plan_copy(view, call->callee, seen);
}

// What each block with a marker should count.  A copy's counts follow those of the call that it
// replaced, so the corrections along its context multiply.
std::vector<int64_t> corrected_counts(const std::vector<Correction> &plan)
{
    std::map<const hl_context *, const std::vector<float> *> factors;
    for (const Correction &correction : plan)
        factors[correction.context] = &correction.by_probe;
    auto factor_at = [&](hl_site site) {
        double product = 1;
        for (; site.context; site = {site.context->caller, site.context->call})
            if (auto found = factors.find(site.context);
                found != factors.end() && site.probe - 1 < found->second->size())
                product *= (*found->second)[site.probe - 1];
        return product;
    };

    std::vector<int64_t> counts(last_basic_block_for_fn(cfun), HL_FLOW_UNKNOWN);
    counts[ENTRY_BLOCK] = int64_t(measured(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count));
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        each_statement(block, [&](gimple *statement) {
            hl_site site = site_of_marker(statement);
            if (site.context && counts[block->index] < 0 && block->count.ipa().initialized_p())
                counts[block->index] = int64_t(measured(corrected(block->count, factor_at(site))));
        });
    return counts;
}

void set_flow(const FunctionFlow &graph, const std::vector<int64_t> &flow)
{
    std::vector<int64_t> counts(last_basic_block_for_fn(cfun)), leaving(counts.size());
    hl_flow_graph view = graph.graph();
    hl_flow_block_counts(&view, flow.data(), counts.data());
    for (size_t i = 0; i < flow.size(); i++)
        leaving[graph.links[i].source] += flow[i];
    for (size_t i = 0; i < flow.size(); i++) {
        edge way = graph.edges[i];
        int64_t total = leaving[way->src->index];
        if (total && !single_succ_p(way->src) &&
            !(way->probability == profile_probability::never()))
            way->probability =
                profile_probability::probability_in_gcov_type(flow[i], total).adjusted();
    }
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        if (!(block->count == profile_count::zero()))
            block->count = profile_count::from_gcov_type(counts[block->index], ADJUSTED);
    update_max_bb_count();
}

} // namespace

std::vector<Correction> &corrections_of(tree function)
{
    return corrections[DECL_UID(function)];
}

unsigned plan_corrections()
{
    if (!guide || !marks.calls)
        return 0;
    hl_view *view = hl_view_new(guide);
    for (cgraph_node *root : callers_first()) {
        keep_count_above_callers(root);
        std::set<const hl_context *> seen;
        if (guide->has_contexts && marks.blocks && measured(root->count))
            plan_copy(view, root, seen);
    }
    hl_view_free(view);
    return 0;
}

unsigned apply_corrections()
{
    auto plan = corrections.find(DECL_UID(cfun->decl));
    if (plan == corrections.end() || plan->second.empty() ||
        !measured(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count))
        return 0;
    if (dump_file)
        fprintf(dump_file, "%zu contexts have counts of their own\n", plan->second.size());
    FunctionFlow graph;
    hl_flow_graph view = graph.graph();
    std::vector<int64_t> flow(graph.edges.size());
    hl_flow_infer(&view, corrected_counts(plan->second).data(), 1, flow.data());
    set_flow(graph, flow);
    corrections.erase(plan);
    cgraph_edge::rebuild_edges();
    return 0;
}

} // namespace hotline
