// Carries what the recorder found out about each branch, how often a processor mispredicts it, to
// the passes that choose between branches and conditional moves.
//
// Block probes name the branches only until inlining is over, and those passes run much later.  So
// the condition gets a tag in its source location, which GCC keeps when it moves, rewrites or copies
// a statement.  A location is a caret and a range.  Only the caret goes into debug information, so
// the range is free to hold the tag, which is the location of the block probe before the branch.
#include "profile/annotation.h"

namespace hotline
{

struct PredictabilityState {
    std::unordered_map<location_t, hl_predictability> branches; // of the current function, by tag
};

namespace
{

// A call that may throw ends a block, and what follows it may have no probe of its own.
gimple *last_block_probe(basic_block block)
{
    for (;; block = single_pred(block)) {
        for (auto at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at))
            if (site_of_block_probe(gsi_stmt(at)).context)
                return gsi_stmt(at);
        if (!single_pred_p(block) || !(single_pred_edge(block)->flags & EDGE_FALLTHRU) ||
            single_pred(block)->index == ENTRY_BLOCK)
            return nullptr;
    }
}

void set_tag(gcond *condition, location_t tag)
{
    location_t tagged = make_location(gimple_location(condition), tag, tag);
    gimple_set_location(condition, set_block(tagged, gimple_block(condition)));
}

} // namespace

void plan_branches(const RootCounts &counts, InstanceCounts &plan)
{
    for (uint32_t probe = 1; probe <= plan.by_probe.size(); probe++) {
        if (plan.by_probe[probe - 1].count < compilation.thresholds.unseen ||
            hl_probe_of(plan.context->function, probe)->kind != HOTLINE_BLOCK)
            continue;
        hl_site branch = hl_next_branch({plan.context, probe});
        if (!branch.context)
            continue;
        if (hl_predictability found = counts.predictability_at(branch); found.is_known)
            plan.branches.push_back({probe, found});
    }
}

void tag_branches(const std::vector<InstanceCounts> &plan)
{
    compilation.predictability->branches.clear();
    std::map<hl_site, hl_predictability> rates;
    for (const InstanceCounts &instance : plan)
        for (PlannedBranch each : instance.branches)
            rates[{instance.context, each.probe}] = each.predictability;
    if (rates.empty())
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        gcond *condition = condition_of(block);
        gimple *probe = condition ? last_block_probe(block) : nullptr;
        auto rate = probe ? rates.find(site_of_block_probe(probe)) : rates.end();
        if (rate == rates.end())
            continue;
        location_t tag = LOCATION_LOCUS(gimple_location(probe));
        set_tag(condition, tag);
        compilation.predictability->branches[tag] = rate->second;
        if (dump_file)
            fprintf(dump_file, "the branch of block %d is mispredicted in %.1f%% of its runs\n",
                    block->index, 100 * rate->second.mispredicted);
    }
}

hl_predictability predictability_of(basic_block block)
{
    const auto &rates = compilation.predictability->branches;
    gcond *condition = condition_of(block);
    auto found = condition ? rates.find(get_finish(gimple_location(condition))) : rates.end();
    return found == rates.end() ? hl_predictability{} : found->second;
}

} // namespace hotline
