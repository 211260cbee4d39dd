#include "ir/beliefs.h"

#include "ir/ir.h"

namespace hotline
{

struct BeliefsState {
    std::string text;
};

namespace
{

bool is_wanted()
{
    return option(HL_OPTION_BELIEFS) && has_counts();
}

void begin_body(const char *stage, const std::string &name)
{
    compilation.beliefs->text += adopt(hl_format("%s %s\n", stage, name.c_str()));
}

// `target` is the probe that an edge leads to, and 0 for the others.
void add(const char *kind, const hl_probe_cfg *cfg, uint32_t probe, uint32_t target, double count)
{
    compilation.beliefs->text +=
        adopt(hl_format(" %s %" PRIu64 " %u %u %.6g\n", kind, cfg->guid, probe, target,
                        count / compilation.thresholds.count_scale));
}

// The edges of a branch can be named if the probes at both their ends are of one inline instance.
void add_branch(basic_block block, hl_site source)
{
    std::vector<hl_site> targets;
    for (edge each : block->succs) {
        std::vector<hl_site> sites = block_probes_in(each->dest);
        if (sites.empty() || sites[0].context != source.context)
            return;
        targets.push_back(sites[0]);
    }
    for (unsigned i = 0; i < targets.size(); i++)
        add("edge", source.context->function, source.probe, targets[i].probe,
            ipa_count(EDGE_SUCC(block, i)->count()));
}

void add_current_function(const char *stage)
{
    if (!is_wanted())
        return;
    begin_body(stage, clone_name_of(cfun->decl));
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        std::vector<hl_site> sites = block_probes_in(block);
        for (hl_site site : sites)
            add("block", site.context->function, site.probe, 0, ipa_count(block->count));
        if (!sites.empty() && EDGE_COUNT(block->succs) > 1)
            add_branch(block, sites.back());
    }
}

} // namespace

void note_inferred_beliefs(const hl_probe_cfg *cfg, const hl_function_counts &counts)
{
    if (!is_wanted() || !counts.edges)
        return;
    begin_body("inferred", cfg->identity);
    std::vector<uint32_t> probes(cfg->block_count);
    for (uint32_t id = 1; id <= cfg->probes.count; id++) {
        const hl_probe *probe = hl_probe_of(cfg, id);
        if (probe->kind == HOTLINE_BLOCK)
            probes[probe->block] = id;
        add(probe->kind == HOTLINE_BLOCK ? "block" : "call", cfg, id, 0,
            counts.all.blocks ? counts.all.blocks[probe->block].count : 0);
    }
    for (size_t i = 0; i < cfg->edges.count; i++)
        if (hl_flow_edge each = cfg->edges.items[i]; each.source && each.target)
            add("edge", cfg, probes[each.source], probes[each.target], double(counts.edges[i]));
}

void note_beliefs_before_inlining()
{
    add_current_function("annotated");
}

void note_beliefs_after_inlining()
{
    add_current_function("inlined");
}

void note_call_belief(cgraph_edge *call)
{
    hl_site site = site_of(call);
    if (!is_wanted() || site.probe == HL_NO_PROBE)
        return;
    begin_body("decided", clone_name_of(root_of(call->caller)->decl));
    add("call", site.context->function, site.probe, 0, ipa_count(call->count));
}

void write_beliefs()
{
    if (option(HL_OPTION_BELIEFS))
        write_report(option(HL_OPTION_BELIEFS), ".beliefs", compilation.beliefs->text);
}

} // namespace hotline
