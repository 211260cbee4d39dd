// Puts a function's counts on its blocks and edges.  This happens where the probes are numbered,
// before any inlining, and from there on GCC carries the counts as it does those of -fprofile-use.
//
// The counts come from core/profile_loader.h, and include the prior.  What is left to decide here
// is how far GCC should trust each one, because it takes a precise zero as proof that code is dead,
// and compiles that for size.  Take a branch with exact counts, whose `else` never ran:
//
//                     by default                    with unsampled=size
//     then   1,000    1,000 and a bit, precise      1,000, precise
//     else       0    a share of the prior, guessed     0, precise
//
// So there are precise zeros only where the user has asked for small code and the counts are exact,
// or where GCC would say the same without a profile.
#include "ir/flow_graph.h"
#include "probes/probes.h"
#include "profile/prior.h"

namespace hotline
{
namespace
{

// GCC's static estimates decide where the counts leave a choice.  It has not applied its loop
// heuristics yet, so this adds the most important one: a loop's exit is unlikely.
void estimate_probabilities(const NumberedFunction &function)
{
    const auto loop_exit = float(compilation.params.loop_exit_probability);
    for (basic_block block : function.blocks)
        if (block)
            tree_guess_outgoing_edge_probabilities(block);
    for (size_t i = 0; i < function.edges.size(); i++) {
        edge each = function.edges[i];
        if (!each || single_succ_p(each->src))
            continue;
        float probability = 1.0F / float(EDGE_COUNT(each->src->succs));
        if (each->probability.initialized_p())
            probability = float(each->probability.to_reg_br_prob_base()) / REG_BR_PROB_BASE;
        if (each->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE) && current_loops) {
            edge other = EDGE_SUCC(each->src, EDGE_SUCC(each->src, 0) == each);
            bool exits = loop_exit_edge_p(each->src->loop_father, each);
            if (exits != loop_exit_edge_p(each->src->loop_father, other))
                probability =
                    exits ? std::min(probability, loop_exit) : std::max(probability, 1 - loop_exit);
        }
        function.cfg->edges.items[i].probability = probability;
    }
}

class Annotator
{
public:
    Annotator(const NumberedFunction &function, const hl_function_counts &counts)
        : function(function), counts(counts)
    {
    }

    void run()
    {
        const hl_flow_edge *edges = function.cfg->edges.items;
        FlowGraph graph = {function.blocks, function.edges, {edges, edges + function.edges.size()}};
        graph.blocks[0] = ENTRY_BLOCK_PTR_FOR_FN(cfun);
        graph.blocks.push_back(EXIT_BLOCK_PTR_FOR_FN(cfun));
        graph.write(block_counts(), edge_flow());
        if (with_prior)
            keep_unlikely_blocks_dead();
        profile_status_for_fn(cfun) = PROFILE_READ;
        compute_frequency();
    }

private:
    const NumberedFunction &function;
    const hl_function_counts &counts;
    bool for_speed = partial_training_p(cfun->decl);
    bool with_prior = for_speed || !counts.match.exact;

    bool is_guess(int64_t count, int64_t prior) const
    {
        return with_prior && count <= (counts.match.exact ? prior : 0);
    }

    profile_count to_count(int64_t count, int64_t prior) const
    {
        profile_count result = profile_count::from_gcov_type(
            !with_prior ? count - prior : std::max<int64_t>(count, for_speed ? count_floor() : 0));
        return is_guess(count, prior) ? result.guessed() : result;
    }

    // Those of the entry block, the numbered blocks and the exit block.
    std::vector<profile_count> block_counts() const
    {
        std::vector<profile_count> result = {to_count(counts.edges[0], counts.prior_edges[0])};
        for (size_t number = 1; number < function.blocks.size(); number++)
            result.push_back(to_count(counts.blocks[number], counts.prior_blocks[number]));
        profile_count returns = profile_count::zero();
        for (size_t i = 0; i < function.edges.size(); i++)
            if (function.edges[i] && !function.cfg->edges.items[i].target)
                returns += to_count(counts.edges[i], counts.prior_edges[i]);
        result.push_back(returns);
        return result;
    }

    // If one edge of a block has only a guess, the probabilities of all its edges are guesses.
    std::vector<EdgeFlow> edge_flow() const
    {
        const hl_flow_edge *edges = function.cfg->edges.items;
        std::vector<EdgeFlow::Quality> qualities(
            function.blocks.size(), with_prior ? EdgeFlow::precise_nonzero : EdgeFlow::precise);
        for (size_t i = 0; i < function.edges.size(); i++)
            if (is_guess(counts.edges[i], counts.prior_edges[i]))
                qualities[edges[i].source] = EdgeFlow::guessed;
        std::vector<EdgeFlow> flow;
        for (size_t i = 0; i < function.edges.size(); i++)
            flow.push_back({double(counts.edges[i] - (with_prior ? 0 : counts.prior_edges[i])),
                            qualities[edges[i].source]});
        return flow;
    }

    // GCC takes exception handlers and calls of `cold` functions for dead without a profile too. So
    // they stay dead, unless they ran.
    void keep_unlikely_blocks_dead() const
    {
        for (size_t i = 0; i < function.calls.size(); i++) {
            uint32_t block = function.cfg->probes.items[i].block;
            tree callee = function.calls[i] ? gimple_call_fndecl(function.calls[i]) : NULL_TREE;
            if (callee && has_attribute(callee, "cold") &&
                counts.blocks[block] <= counts.prior_blocks[block])
                function.blocks[block]->count = profile_count::zero();
        }
        for (size_t i = 0; i < function.edges.size(); i++)
            if (function.edges[i] && function.edges[i]->flags & EDGE_EH &&
                counts.edges[i] <= counts.prior_edges[i])
                function.edges[i]->probability = profile_probability::never();
        propagate_unlikely_bbs_forward();
        for (edge each : function.edges)
            if (each && is_dead(each->dest->count) && !single_succ_p(each->src))
                each->probability = profile_probability::never();
        update_max_bb_count();
    }
};

// The `cold` attribute stands, unless the function turns out to be hot.
bool stays_cold(const hl_probe_cfg *cfg, const hl_function_counts &counts)
{
    return has_attribute(cfun->decl, "cold") &&
           double(*std::max_element(counts.blocks, counts.blocks + cfg->block_count)) <
               compilation.thresholds.hot;
}

} // namespace

void annotate_function()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !function->cfg->profile_name || !optimize)
        return;
    std::vector<profile_probability> before;
    for (edge each : function->edges)
        before.push_back(each ? each->probability : profile_probability::uninitialized());
    estimate_probabilities(*function);

    if (const hl_function_counts *counts = hl_loader_counts(compilation.loader, function->cfg)) {
        start_using_counts();
        note_inferred_beliefs(function->cfg, *counts);
        if (dump_file)
            fprintf(dump_file, "profile: %s, %zu of %zu probes matched\n",
                    hl_profile_match_is_outdated(&counts->match) ? "stale" : "matched",
                    counts->match.matched_probes, function->cfg->probes.count);
        if (counts->ran && !stays_cold(function->cfg, *counts))
            return Annotator(*function, *counts).run();
    }
    // The function gets no counts, and GCC will estimate its branches later, when it knows more.
    for (size_t i = 0; i < before.size(); i++)
        if (function->edges[i])
            function->edges[i]->probability = before[i];
}

// GCC would suggest the `cold` attribute for every function that has counts.
void compute_frequency()
{
    with_option(warn_suggest_attribute_cold, 0, compute_function_frequency);
}

} // namespace hotline
