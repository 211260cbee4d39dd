// `remarks=`: collects every inlining decision, and writes them when the compilation ends.  It only
// looks on, so the code is the same with and without it.
#include "call_graph.h"
#include "decisions.h"
#include "marks.h"
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

hl_remarks made;
std::unordered_map<int, int> early_costs; // by the edge's uid

void add_remark(cgraph_edge *call, hl_site site, hl_remark remark)
{
    std::vector<hl_call_site> frames;
    for (hl_site at = site; at.context; at = {at.context->caller, at.context->call}) {
        const hl_probe *probe = hl_outline_probe(at.context->function, at.probe);
        frames.push_back({at.context->function->identity, probe ? probe->line : 0,
                          probe ? probe->column : 0, probe ? probe->discriminator : 0});
    }
    const hl_outline *function = site.context->function;
    std::string callee = callee_name(call), caller = clone_name_of(root_of(call->caller)->decl),
                position =
                    adopt(hl_format("%s:%d:%u", function->file ? function->file : "<built-in>",
                                    int(function->line) + frames[0].line, frames[0].column));
    remark.callee = callee.c_str();
    remark.caller = caller.c_str();
    remark.position = position.c_str();
    remark.context.items = frames.data();
    remark.context.count = frames.size();
    remark.inlined = !call->inline_failed;
    remark.has_count = call->count.ipa().initialized_p() && profile_info;
    remark.count = std::llround(measured(call->count) / (has_counts() ? thresholds.unit : 1));
    hl_remarks_add(&made, &remark);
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
    if (auto cost = early_costs.find(call->get_uid()); cost != early_costs.end()) {
        remark.has_cost = true;
        remark.cost = cost->second;
    }
    add_remark(call, site, remark);
}

const char *refusal_of(cgraph_edge *call)
{
    if (const char *ours = label_of(call).refusal)
        return ours;
    if (const char *why = obstacle(root_of(call->caller), call->callee))
        return why;
    const char *why = cgraph_inline_failed_string(call->inline_failed);
    return *why ? why : "GCC cannot inline this call";
}

// Refusals come first: where copies of one call have fared differently, the last remark counts.
void record_tree(cgraph_node *node, bool inlined)
{
    std::vector<cgraph_edge *> calls;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->callee->definition || !fndecl_built_in_p(call->callee->decl))
            calls.push_back(call);
    std::stable_sort(calls.begin(), calls.end(), [](cgraph_edge *a, cgraph_edge *b) {
        return label_of(a).site.probe < label_of(b).site.probe;
    });
    for (cgraph_edge *call : calls) {
        if (!call->inline_failed == inlined) {
            const Label &label = label_of(call);
            hl_remark remark = {};
            remark.inliner = inlined ? label.inliner : HL_INLINER_IPA;
            remark.reason = inlined ? nullptr : refusal_of(call);
            remark.has_cost = label.has_cost;
            remark.cost = label.cost;
            add_remark(call, site_of(call), remark);
        }
        if (!call->inline_failed)
            record_tree(call->callee, inlined);
    }
}

} // namespace

void watch_early_inliner()
{
    if (option(HL_OPTION_REMARKS) || replay)
        symtab->add_edge_removal_hook(on_edge_removal, nullptr);
}

unsigned estimate_early_costs()
{
    if (!option(HL_OPTION_REMARKS) || is_link_time() || ipa_node_params_sum)
        return 0;
    early_costs.clear();
    for (cgraph_edge *call = cgraph_node::get(cfun->decl)->callees; call; call = call->next_callee)
        if (int cost; estimate_cost(call, &cost))
            early_costs[call->get_uid()] = cost;
    return 0;
}

unsigned record_inline_trees()
{
    if (!option(HL_OPTION_REMARKS) || !marks.calls)
        return 0;
    for (cgraph_node *root : callers_first()) {
        record_tree(root, false);
        record_tree(root, true);
    }
    for (const hl_remark *remark : remarks_in_dead_code)
        hl_remarks_add(&made, remark);
    return 0;
}

void write_remarks()
{
    if (!option(HL_OPTION_REMARKS) || flag_ltrans)
        return;
    write_report(option(HL_OPTION_REMARKS), HL_REMARKS_SUFFIX, capture([](FILE *stream) {
                     HL_EACH(remark, made)
                         hl_remark_write(stream, remark);
                 }));
}

} // namespace hotline
