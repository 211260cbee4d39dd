// Finds the block probes that would count more than their own block.
//
// Tail merging and cross-jumping keep one copy of blocks that have the same code, and with it the
// probes of that copy alone.  In an interpreter, for example, the code that fetches the next
// instruction is left with the probe of one opcode, which then seems to run as often as all the
// others together.  Such a probe is better left without an address, so that its count is inferred
// from those around it.
//
// GCC has no hook that says what it merged, but it adds up the estimated counts of the blocks.  So
// the counts of the blocks that hold a probe are summed before and after each of those passes, and
// the probe is given up if the sum has grown.  Merging two copies of one probe leaves the sum as it
// was, and rightly keeps the probe.  So does merging two inline instances of a function: one then
// gets the counts of both, which is better than that neither gets any.
#include "probes/merged_blocks.h"

namespace hotline
{
namespace
{

using ProbeKey = std::pair<const hl_probe_cfg *, uint32_t>;
using Counts = std::map<hl_site, double>;

} // namespace

struct MergedBlockState {
    Counts before;
    std::set<hl_site> merged; // in the current function
};

namespace
{

// Less growth than this is taken for rounding.
const double tolerance = 1.02;

Counts counts_of_probes()
{
    Counts counts;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        if (!block->count.initialized_p())
            continue;
        double count = block->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count).to_double();
        auto add = [&](hl_site site) {
            if (site.context)
                counts[site] += count;
        };
        if (block->flags & BB_RTL) {
            rtx_insn *insn;
            FOR_BB_INSNS(block, insn)
                if (DEBUG_MARKER_INSN_P(insn))
                    add(site_at(INSN_LOCATION(insn)));
        } else {
            for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                add(site_of_block_probe(gsi_stmt(at)));
        }
    }
    return counts;
}

std::map<ProbeKey, double> over_all_instances(const Counts &counts)
{
    std::map<ProbeKey, double> sums;
    for (auto [site, count] : counts)
        sums[{site.context->function, site.probe}] += count;
    return sums;
}

} // namespace

void watch_merging()
{
    if (compilation.pseudo_probes.emitted)
        compilation.merged_blocks->before = counts_of_probes();
}

void find_merged_probes()
{
    if (!compilation.pseudo_probes.emitted)
        return;
    MergedBlockState &state = *compilation.merged_blocks;
    Counts after = counts_of_probes();
    auto all_before = over_all_instances(state.before), all_after = over_all_instances(after);
    for (auto [site, count] : after) {
        ProbeKey probe = {site.context->function, site.probe};
        if (count > state.before[site] * tolerance &&
            all_after[probe] > all_before[probe] * tolerance)
            mark_as_merged(site);
    }
}

bool is_merged(hl_site site)
{
    return compilation.merged_blocks->merged.count(site);
}

void mark_as_merged(hl_site site)
{
    compilation.merged_blocks->merged.insert(site);
}

void forget_merged_probes()
{
    *compilation.merged_blocks = {};
}

} // namespace hotline
