// `remarks=`: collects every inlining decision, of GCC's inliners and of the plugin's, and writes
// them when the compilation ends.  It only observes, so the code is the same with and without it.
#include "inline/decisions.h"
#include "inline/promotion.h"
#include "inline/replay_queries.h"

extern "C" {
#include "formats/remarks_text.h"
#include "model/indirect_remarks.h"
}

namespace hotline
{

struct RemarksState {
    hl_remarks made;
    std::unordered_map<int, int> early_costs; // in the current function, by the edge's uid
};

namespace
{

void add_remark(cgraph_edge *call, hl_site site, const std::string &callee, profile_count count,
                hl_remark remark)
{
    std::vector<hl_call_site> frames;
    for (hl_site at = site; at.context; at = hl_inlined_at(at.context)) {
        const hl_probe *probe = hl_probe_of(at.context->function, at.probe);
        frames.push_back({at.context->function->identity, probe ? probe->line : 0,
                          probe ? probe->column : 0, probe ? probe->discriminator : 0});
    }
    const hl_probe_cfg *function = site.context->function;
    std::string caller = clone_name_of(root_of(call->caller)->decl),
                position =
                    adopt(hl_format("%s:%d:%u", function->file ? function->file : "<built-in>",
                                    int(function->line) + frames[0].line, frames[0].column));
    remark.callee = callee.c_str();
    remark.caller = caller.c_str();
    remark.position = position.c_str();
    remark.context.items = frames.data();
    remark.context.count = frames.size();
    remark.inlined = !call->inline_failed;
    remark.has_count = count.ipa().initialized_p() && profile_info;
    remark.count =
        std::llround(ipa_count(count) / (has_counts() ? compilation.thresholds.count_scale : 1));
    hl_remarks_add(&compilation.remarks->made, &remark);
}

// The early inliner keeps no record.  But an inlined edge is removed once its body has been copied.
void on_edge_removal(cgraph_edge *call, void *)
{
    if (call->inline_failed || !call->call_stmt || symtab->global_info_ready || !cfun ||
        call->caller->decl != cfun->decl || ipa_node_params_sum)
        return;
    hl_site site = site_of_call(call->call_stmt, cfun->decl);
    ask_replay(call, site);
    if (!option(HL_OPTION_REMARKS))
        return;
    hl_remark remark = {};
    remark.inliner = is_mandatory(call) ? HL_INLINER_ALWAYS : HL_INLINER_EARLY;
    const auto &early_costs = compilation.remarks->early_costs;
    if (auto cost = early_costs.find(call->get_uid()); cost != early_costs.end()) {
        remark.has_cost = true;
        remark.cost = cost->second;
    }
    add_remark(call, site, callee_name(call), call->count, remark);
}

const char *refusal_of(cgraph_edge *call)
{
    if (const char *ours = call_summary_of(call).refusal)
        return ours;
    Verdict verdict = can_inline_p(root_of(call->caller), call->callee);
    return verdict ? gcc_reason_for(call) : verdict.reason;
}

// A target that GCC has guessed since then has a direct call, and so a remark of its own.
void record_refused_targets(cgraph_edge *call)
{
    std::set<std::string> guessed;
    for (cgraph_edge *direct : speculative_calls(call))
        guessed.insert(callee_name(direct));
    for (const RefusedTarget &target : call_summary_of(call).refused_targets) {
        if (guessed.count(target.name))
            continue;
        std::string reason = HL_INDIRECT_REASON + std::string(target.reason);
        hl_remark remark = {};
        remark.inliner = HL_INLINER_PROFILE;
        remark.reason = reason.c_str();
        remark.has_cost = target.size > 0;
        remark.cost = target.size;
        const int64_t whole = 1 << 20;
        add_remark(call, site_of(call), target.name,
                   whole_count(call).apply_scale(std::llround(target.share * whole), whole),
                   remark);
    }
}

// Records either the calls that were inlined, or those that were not.  The latter are written
// first: where duplicates of one call have fared differently, replay follows the last remark.
void record_tree(cgraph_node *node, bool inlined)
{
    for (cgraph_edge *call = node->indirect_calls; call && !inlined; call = call->next_callee)
        record_refused_targets(call);
    std::vector<cgraph_edge *> calls;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->callee->definition || !fndecl_built_in_p(call->callee->decl))
            calls.push_back(call);
    std::stable_sort(calls.begin(), calls.end(), [](cgraph_edge *a, cgraph_edge *b) {
        return call_summary_of(a).site.probe < call_summary_of(b).site.probe;
    });
    for (cgraph_edge *call : calls) {
        if (!call->inline_failed == inlined) {
            const CallSummary &summary = call_summary_of(call);
            hl_remark remark = {};
            remark.inliner = inlined ? summary.inliner : HL_INLINER_IPA;
            remark.reason = inlined ? nullptr : refusal_of(call);
            remark.has_cost = summary.has_cost;
            remark.cost = summary.cost;
            add_remark(call, site_of(call), callee_name(call), call->count, remark);
        }
        if (!call->inline_failed)
            record_tree(call->callee, inlined);
    }
}

} // namespace

void watch_early_inliner()
{
    if (option(HL_OPTION_REMARKS) || compilation.replay)
        symtab->add_edge_removal_hook(on_edge_removal, nullptr);
}

void estimate_early_costs()
{
    if (!option(HL_OPTION_REMARKS) || is_link_time() || ipa_node_params_sum)
        return;
    auto &early_costs = compilation.remarks->early_costs;
    early_costs.clear();
    for (cgraph_edge *call = cgraph_node::get(cfun->decl)->callees; call; call = call->next_callee)
        if (int cost; estimate_cost(call, &cost))
            early_costs[call->get_uid()] = cost;
}

void record_inline_trees()
{
    if (!option(HL_OPTION_REMARKS) || !compilation.pseudo_probes.on_calls)
        return;
    for (cgraph_node *root : callers_first()) {
        record_tree(root, false);
        record_tree(root, true);
    }
    for (const hl_remark *remark : remarks_on_dead_calls())
        hl_remarks_add(&compilation.remarks->made, remark);
}

void write_remarks()
{
    if (!option(HL_OPTION_REMARKS) || flag_ltrans)
        return;
    write_report(option(HL_OPTION_REMARKS), HL_REMARKS_SUFFIX, capture([](FILE *stream) {
                     HL_EACH(remark, compilation.remarks->made)
                         hl_remark_write(stream, remark);
                 }));
}

} // namespace hotline
