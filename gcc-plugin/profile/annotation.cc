// Puts counts on the blocks and edges of functions.  That happens twice.
//
// 1. After the early optimisations, where -fprofile-use reads its .gcda file.  Up to there the unit
//    is compiled as without a profile, so GCC has made its own estimate of every branch, and has
//    inlined early just what it inlined in the build that was profiled.  The interprocedural passes
//    go by these counts.
// 2. After inlining, when each inline instance gets the counts of its own calling context, so that
//    two instances of one function can be laid out in opposite ways.  Under LTO the process that
//    has the profile has no function bodies, and the other way round.  So the counts are planned on
//    the call graph once all inlining is decided, and applied once the bodies have been copied.
//
// flow.h has the steps that both share.
#include "profile/annotation.h"

#include "profile/flow.h"

namespace hotline
{

struct AnnotationState {
    std::unordered_map<unsigned, std::vector<InstanceCounts>> planned_by_decl_uid;
};

namespace
{

// ---- Writing a flow to the IR ----

// GCC takes a precise count that has been used up, as by inlining all calls, for dead code.  That
// is wanted only where the user has asked for small code.
profile_count to_count(const Flow::Block &block)
{
    if (block.is_dead)
        return profile_count::zero();
    bool is_precise = compilation.profile.exact && !partial_training_p(cfun->decl);
    return profile_count::from_gcov_type(std::llround(std::min(block.count, HL_MAX_COUNT)),
                                         !block.is_seen ? GUESSED
                                         : is_precise   ? PRECISE
                                                        : ADJUSTED);
}

// Later passes work out counts from probabilities, so in unseen code an edge must not be so
// improbable that its count comes to nothing.
double weight_of(const Flow &flow, edge each)
{
    const Flow::Block &source = flow[each->src];
    if (source.is_seen)
        return flow[each].count;
    if (is_never_taken(each) || flow[each->dest].is_dead)
        return 0;
    return std::max(source.count * probability_of(each), double(count_floor()) / 8);
}

void write_probabilities(const Flow &flow, basic_block block)
{
    double total = 0;
    for (edge each : block->succs)
        total += weight_of(flow, each);
    if (flow[block].is_dead || !total)
        return;
    for (edge each : block->succs) {
        profile_probability probability = to_probability(weight_of(flow, each) / total);
        each->probability =
            flow[block].is_seen || !weight_of(flow, each) ? probability : probability.guessed();
    }
}

void write(const Flow &flow)
{
    for (basic_block block : flow.order) {
        write_probabilities(flow, block);
        block->count = to_count(flow[block]);
    }
    profile_status_for_fn(cfun) = PROFILE_READ;
    update_max_bb_count();
    cgraph_node::get(cfun->decl)->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
}

// The blocks keep their estimated frequencies, but are marked as never running in the program.
void mark_as_unused()
{
    basic_block block;
    FOR_ALL_BB_FN(block, cfun)
        if (block->count.initialized_p() && !is_dead(block->count))
            block->count = block->count.global0();
    cgraph_node::get(cfun->decl)->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    profile_status_for_fn(cfun) = PROFILE_READ;
    update_max_bb_count();
}

// Whether GCC regards the function as hot, normal or unlikely.  It would suggest the `cold`
// attribute for every function that has counts.
void compute_frequency()
{
    with_option(warn_suggest_attribute_cold, 0, compute_function_frequency);
}

// The `cold` attribute stands, unless the function turns out to be hot.
bool takes_counts(const Flow &flow)
{
    double highest = 0;
    for (basic_block block : flow.order)
        highest = std::max(highest, flow[block].count);
    return has_attribute(cfun->decl, "cold") ? highest >= compilation.thresholds.hot : highest > 0;
}

// ---- Before inlining ----

// The absence of counts says that a function is rare only if the profile knows of the function, if
// the recording was long enough to have seen it, and if its callers' counts do not say otherwise.
bool was_missed(cgraph_node *node)
{
    const hl_function_counts *counts =
        hl_loader_counts(compilation.loader, probe_cfg_of(node->decl));
    if (!counts || counts->match.kind == HL_PROFILE_UNMATCHED || has_attribute(node->decl, "hot") ||
        (compilation.profile.exact && !counts->match.exact))
        return false;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (call->count.reliable_p() && ipa_count(call->count))
            return false;
    return is_thorough_profile();
}

void annotate_early(cgraph_node *node, const CountTracker &tracker)
{
    FunctionSummary &summary = function_summary_of(node->decl);
    summary.is_part = node->split_part;
    RootCounts counts = tracker.counts_in(node);
    Flow flow = infer_flow(measure_probes([&](hl_site site) {
        counts.mark_inlined(site.context);
        return counts.at(site);
    }));
    if (takes_counts(flow)) {
        add_prior(flow);
        write(flow);
        summary.training = Training::counted;
        summary.first_count = ipa_count(node->count);
    } else if (was_missed(node)) {
        summary.training = Training::missed;
        if (!partial_training_p(node->decl))
            mark_as_unused();
    }
    if (profile_status_for_fn(cfun) == PROFILE_READ) {
        compute_frequency();
        cgraph_edge::rebuild_edges();
    }
}

// ---- After inlining ----

void plan_instance(const RootCounts &counts, const hl_context *context,
                   std::vector<InstanceCounts> &plan)
{
    counts.mark_inlined(context);
    std::vector<hl_evidence> &by_probe =
        plan.emplace_back(InstanceCounts{context, {}, {}}).by_probe;
    for (uint32_t probe = 1; probe <= context->function->probes.count; probe++)
        by_probe.emplace_back(counts.at({context, probe})).count *= counts.share();
    plan_histograms(counts, plan.back());
}

void plan_inline_tree(const RootCounts &counts, cgraph_node *node,
                      std::set<const hl_context *> &seen, std::vector<InstanceCounts> &plan)
{
    if (is_in_folded_code(node))
        return;
    for (const hl_context *context : contexts_in(node))
        if (seen.insert(context).second)
            plan_instance(counts, context, plan);
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed)
            plan_inline_tree(counts, call->callee, seen, plan);
}

bool has_counted_code(cgraph_node *node)
{
    if (function_summary_of(node->decl).training == Training::counted || node->icf_merged)
        return true;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed && has_counted_code(call->callee))
            return true;
    return false;
}

// Code that has no plan keeps the counts that GCC has given it.
Measurements measure_planned(const std::vector<InstanceCounts> &plan)
{
    std::unordered_map<const hl_context *, const std::vector<hl_evidence> *> by_context;
    for (const InstanceCounts &instance : plan)
        by_context[instance.context] = &instance.by_probe;
    Measurements measurements = measure_probes([&](hl_site site) {
        auto found = by_context.find(site.context);
        return found != by_context.end() && site.probe - 1 < found->second->size()
                   ? (*found->second)[site.probe - 1]
                   : hl_evidence{};
    });
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        if (measurements[block->index].origin == HL_UNKNOWN)
            for (hl_site site : block_probes_in(block))
                if (!by_context.count(site.context))
                    measurements[block->index] = present_count_of(block);
    return measurements;
}

} // namespace

void annotate_unit()
{
    if (!has_counts())
        return;
    announce_profile_to_gcc();
    CountTracker tracker;
    for (cgraph_node *node : callers_first())
        if (node->has_gimple_body_p() && gimple_has_body_p(node->decl) &&
            opt_for_fn(node->decl, optimize)) {
            push_cfun(DECL_STRUCT_FUNCTION(node->decl));
            annotate_early(node, tracker);
            note_beliefs_before_inlining();
            estimate_register_need();
            free_dominance_info(CDI_DOMINATORS);
            pop_cfun();
        }
}

std::vector<InstanceCounts> &planned_counts_of(tree function)
{
    return compilation.annotation->planned_by_decl_uid[DECL_UID(function)];
}

// A link without the profile plans nothing.
void plan_counts()
{
    if (!has_counts())
        return;
    std::optional<CountTracker> tracker;
    if (compilation.loader)
        tracker.emplace();
    for (cgraph_node *root : callers_first()) {
        bool is_counted = function_summary_of(root->decl).has_counted_code = has_counted_code(root);
        if (std::set<const hl_context *> seen; is_counted && tracker)
            plan_inline_tree(tracker->counts_in(root), root, seen, planned_counts_of(root->decl));
    }
}

// A function without counts of its own needs the prior too, once it has inlined one with counts.
void apply_planned_counts()
{
    std::vector<InstanceCounts> plan = std::exchange(planned_counts_of(cfun->decl), {});
    const FunctionSummary &summary = function_summary_of(cfun->decl);
    apply_histograms(plan);
    if (!optimize || !summary.has_counted_code)
        return;
    Flow flow = infer_flow(measure_planned(plan));
    if (dump_file)
        fprintf(dump_file, "%zu contexts have counts of their own\n", plan.size());
    if (takes_counts(flow) ||
        (partial_training_p(cfun->decl) && !has_attribute(cfun->decl, "cold"))) {
        add_prior(flow);
        write(flow);
        estimate_trip_counts(flow);
    } else if (summary.training == Training::counted) {
        mark_as_unused();
    }
    if (profile_status_for_fn(cfun) == PROFILE_READ) {
        compute_frequency();
        cgraph_edge::rebuild_edges();
    }
}

} // namespace hotline
