// Projects counts from the probes of the source onto the current function's CFG, as it is after
// early optimisation or after inlining.
//
// The block probes in the IR say which blocks of which inline instances a block stands for.  Most
// blocks have one or more, and take their count.  The others get theirs from flow inference, which
// also makes the counts add up.  Where they leave a choice, it follows GCC's own probabilities.
//
// So every count is the profile's own, or follows from its neighbours.  None is a product of the
// ratios that GCC multiplies as it inlines, where one wrong guess can turn 400,000 calls into 25
// billion.
#include "profile/flow.h"

namespace hotline
{
namespace
{

// How far above a guessed count another guess may be.
const double guess_margin = 4;

bool is_measurement(const hl_evidence &evidence)
{
    return evidence.origin > HL_GUESSED;
}

// Which of a block's probes it goes by.  The lowest count is the best, because the block may be one
// of several copies, of which the others have lost the probe.
std::tuple<bool, bool, double> rank_of(const hl_evidence &evidence)
{
    return {is_measurement(evidence), evidence.origin != HL_UNKNOWN, -evidence.count};
}

// GCC takes exception handlers and calls of `cold` functions for dead, and gives the edges that
// lead to them a probability of zero.  Their counts are no guide, as inlining can round any count
// down to nothing.
void find_dead_blocks(Flow &flow)
{
    for (basic_block block : flow.order)
        flow[block].is_dead = true;
    for (std::vector<basic_block> waiting = {flow.order[0]}; !waiting.empty();) {
        basic_block block = waiting.back();
        waiting.pop_back();
        if (std::exchange(flow[block].is_dead, false))
            for (edge each : block->succs)
                if (!is_never_taken(each))
                    waiting.push_back(each->dest);
    }
}

// Returns, by number, the dead blocks that were seen to run or that lead to one which was.
std::vector<bool> contradicted_blocks(const Flow &flow, const Measurements &measurements)
{
    std::vector<bool> contradicted(measurements.size());
    std::vector<basic_block> waiting;
    for (basic_block block : flow.order)
        if (is_measurement(measurements[block->index]) && measurements[block->index].count)
            waiting.push_back(block);
    while (!waiting.empty()) {
        basic_block block = waiting.back();
        waiting.pop_back();
        if (!flow[block].is_dead || contradicted[block->index])
            continue;
        contradicted[block->index] = true;
        for (edge each : block->preds)
            waiting.push_back(each->src);
    }
    return contradicted;
}

// Inference may use any edge to balance its flow, so it does not get those that are never taken.
std::vector<edge> possible_edges(const Flow &flow, const Measurements &measurements)
{
    std::vector<bool> contradicted = contradicted_blocks(flow, measurements);
    std::vector<edge> edges;
    for (basic_block block : flow.order)
        for (edge each : block->succs)
            if (!is_never_taken(each) || flow[block].is_dead || contradicted[each->dest->index])
                edges.push_back(each);
    return edges;
}

// A block without a probe was seen about as often as the blocks that lead to it.
void estimate_samples(Flow &flow, const Measurements &measurements)
{
    for (basic_block block : flow.order) {
        double &samples = flow[block].samples = measurements[block->index].samples;
        if (is_measurement(measurements[block->index]))
            continue;
        samples = 0;
        for (edge each : block->preds)
            samples = std::max(samples, flow[each].count ? flow[each->src].samples : 0);
        samples = std::min(samples, flow[block].count / compilation.thresholds.count_scale);
    }
}

} // namespace

Flow::Flow() : blocks(last_basic_block_for_fn(cfun))
{
    std::vector<int> numbers(n_basic_blocks_for_fn(cfun));
    numbers.resize(pre_and_rev_post_order_compute_fn(cfun, nullptr, numbers.data(), false));
    order.push_back(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    for (int number : numbers)
        order.push_back(BASIC_BLOCK_FOR_FN(cfun, number));
    order.push_back(EXIT_BLOCK_PTR_FOR_FN(cfun));
    basic_block block;
    FOR_ALL_BB_FN(block, cfun) {
        blocks[block->index].first_edge = edges.size();
        edges.resize(edges.size() + EDGE_COUNT(block->preds));
    }
}

// Jump threading duplicates blocks, and the count of a probe is then that of all its copies.  So it
// is only a bound for one copy.  A guess is made again on this CFG, within a margin.
Measurements measure_probes(const std::function<hl_evidence(hl_site)> &count_at)
{
    std::vector<std::pair<int, hl_site>> probes;
    std::map<hl_site, int> copies;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        for (hl_site site : block_probes_in(block)) {
            probes.emplace_back(block->index, site);
            copies[site]++;
        }
    Measurements measurements(last_basic_block_for_fn(cfun));
    for (auto [number, site] : probes) {
        hl_evidence probe = count_at(site), &known = measurements[number];
        if (probe.origin == HL_GUESSED)
            probe = {(probe.count + compilation.thresholds.count_scale) * guess_margin, 0,
                     HL_BOUNDED};
        else if (is_measurement(probe) && probe.count && copies[site] > 1)
            probe.origin = HL_BOUNDED;
        if (rank_of(probe) > rank_of(known))
            known = probe;
    }
    return measurements;
}

hl_evidence present_count_of(basic_block block)
{
    double count = block->count.reliable_p() ? ipa_count(block->count) : 0;
    return {count, float(count / compilation.thresholds.count_scale), HL_IMPLIED};
}

Flow infer_flow(const Measurements &measurements)
{
    Flow flow;
    find_dead_blocks(flow);
    std::vector<int64_t> counts, bounds;
    for (const hl_evidence &block : measurements) {
        int64_t count = std::llround(std::min(block.count, HL_MAX_COUNT));
        counts.push_back(is_measurement(block) ? count : HL_FLOW_UNKNOWN);
        bounds.push_back(block.origin == HL_BOUNDED ? count : HL_FLOW_UNKNOWN);
    }
    if (*std::max_element(counts.begin(), counts.end()) <= 0)
        return flow;

    // To inference, block 0 is both the entry and the exit.
    std::vector<edge> edges = possible_edges(flow, measurements);
    std::vector<hl_flow_edge> flow_edges;
    flow_edges.reserve(edges.size());
    for (edge each : edges)
        flow_edges.push_back({uint32_t(each->src->index),
                              uint32_t(each->dest->index == EXIT_BLOCK ? 0 : each->dest->index),
                              float(probability_of(each))});
    hl_flow_graph graph = {counts.size(), edges.size(), flow_edges.data()};
    std::vector<int64_t> inferred(edges.size());
    auto determined = std::make_unique<bool[]>(edges.size());
    hl_flow_infer(&graph,
                  {counts.data(), int64_t(std::ceil(compilation.thresholds.count_scale)),
                   compilation.profile.exact ? HL_COUNTS_ARE_UPPER_BOUNDS : HL_COUNTS_ARE_NOISY,
                   bounds.data()},
                  inferred.data(), determined.get());

    for (size_t i = 0; i < edges.size(); i++) {
        flow[edges[i]] = {double(inferred[i]), determined[i]};
        flow[edges[i]->dest].count += double(inferred[i]);
    }
    flow[flow.order[0]].count = flow[single_succ_edge(flow.order[0])].count;
    for (basic_block block : flow.order) {
        flow[block].is_seen = flow[block].count > 0;
        flow[block].is_dead &= !flow[block].is_seen;
    }
    estimate_samples(flow, measurements);
    return flow;
}

} // namespace hotline
