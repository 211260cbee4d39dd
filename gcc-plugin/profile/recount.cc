// `recount=`: corrects the counts of a function's machine blocks by a recording of that very code.
//
// The profile knows the blocks of the source, and by now GCC has made others.  It has split `a &&
// b` into two jumps with made-up probabilities, shared out the counts of blocks that it copied, and
// guessed at branches that the first recording could not see.  A build with the profile and
// `probes` has the same blocks as this one, up to their order, so a recording of it counts them
// all.  LLVM's flow-sensitive AutoFDO has the same aim.
//
// The new counts are used only from here on, for order and alignment.  Were any earlier pass to see
// them, the code would no longer be that which they were counted on.
#include "probes/machine_blocks.h"
#include "profile/profile.h"

namespace hotline
{

struct RecountState {
    bool is_loaded;
    std::map<uint32_t, std::map<uint32_t, double>> counts; // by checksum and block
    std::set<std::string> ran;                             // the identities of functions
    unsigned matched, unmatched;
};

namespace
{

// A block's old count and probabilities weigh as much as this many new counts.
const double weight_of_old = 4;

// Inference works in integers, and needs room to share out a count of 1.
const int64_t flow_unit = 64;

void load(RecountState &state)
{
    hl_error problem;
    hl_profile *profile = read_for_this_unit(option(HL_OPTION_RECOUNT), &problem);
    if (!profile)
        fail(problem);
    const hl_node *root = &profile->root;
    for (const hl_node *node = root; (node = hl_node_next(node, root));) {
        if (node->total)
            state.ran.insert(node->name);
        HL_EACH(block, node->machine_blocks)
            state.counts[block->location.discriminator][block->location.offset] +=
                double(block->count);
    }
    hl_profile_free(profile);
    state.is_loaded = true;
}

// Another order may do without a block that only jumps.
bool can_be_counted(basic_block block)
{
    return size_in_bytes_of(block) && !forwarder_block_p(block);
}

// The count of each edge, in the order of the blocks and their successors.
std::vector<int64_t> infer_edges(std::map<uint32_t, double> &measured)
{
    std::vector<uint32_t> numbers = machine_block_numbers();
    std::vector<int64_t> counts = {HL_FLOW_UNKNOWN};
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        double count = measured[numbers[block->index]];
        counts.push_back(can_be_counted(block) ? int64_t(std::min(count * flow_unit, HL_MAX_COUNT))
                                               : HL_FLOW_UNKNOWN);
    }
    std::vector<hl_flow_edge> edges;
    FOR_BB_BETWEEN(block, ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun), next_bb)
        for (edge each : block->succs)
            edges.push_back(
                {numbers[block->index], numbers[each->dest->index], float(probability_of(each))});
    hl_flow_graph graph = {counts.size(), edges.size(), edges.data()};
    std::vector<int64_t> flow(edges.size());
    hl_flow_infer(&graph, {counts.data(), flow_unit, HL_COUNTS_ARE_NOISY, nullptr}, flow.data(),
                  nullptr);
    return flow;
}

void apply(const std::vector<int64_t> &flow)
{
    double old_total = 0, new_total = std::accumulate(flow.begin(), flow.end(), 0.0) / flow_unit;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        old_total += ipa_count(block->count);
    if (!new_total)
        return;
    auto next = flow.begin() + 1; // past the entry's edge
    FOR_EACH_BB_FN(block, cfun) {
        double count = std::accumulate(next, next + EDGE_COUNT(block->succs), 0.0) / flow_unit;
        double old = ipa_count(block->count), expected = old * new_total / old_total;
        for (edge each : block->succs) {
            double taken = double(*next++) / flow_unit;
            if (count && !single_succ_p(block))
                each->probability = to_probability((taken + weight_of_old * probability_of(each)) /
                                                   (count + weight_of_old));
        }
        update_br_prob_note(block);
        double trust = std::max(count, expected) / (std::max(count, expected) + weight_of_old);
        double blend = trust * count * old_total / new_total + (1 - trust) * old;
        if (old && EDGE_COUNT(block->succs))
            block->count = within_bounds(scaled(block->count, blend / old), count_floor());
    }
    update_max_bb_count();
}

} // namespace

bool recount_blocks()
{
    RecountState &state = *compilation.recount;
    if (!option(HL_OPTION_RECOUNT) && !compilation.pseudo_probes.emitted)
        return false;
    uint32_t checksum = mark_machine_blocks();
    if (!option(HL_OPTION_RECOUNT))
        return false;
    if (!state.is_loaded)
        load(state);
    auto measured = state.counts.find(checksum);
    if (measured == state.counts.end()) {
        bool is_only_copy = !DECL_COMDAT(cfun->decl) && DECL_ORIGIN(cfun->decl) == cfun->decl;
        state.unmatched += is_only_copy && state.ran.count(identity_of(cfun->decl));
        return false;
    }
    state.matched++;
    explain(dump_user_location_t::from_function_decl(cfun->decl),
            "%zu machine blocks have counts from the second recording", measured->second.size());
    apply(infer_edges(measured->second));
    return true;
}

// A function may also have run only inlined, so one mismatch means little if others have counts.
void report_recount()
{
    const RecountState &state = *compilation.recount;
    if (!state.matched && state.unmatched > (state.counts.empty() ? 0 : 1))
        note("recount= fits no hot function of this file; record a build with the same sources, "
             "options and profile=, and with 'probes'");
}

} // namespace hotline
