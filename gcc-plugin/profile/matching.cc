// Finds the profile's counts for the function whose probes have just been numbered.  Nothing is put
// on the IR yet, so the early passes do what they would do without a profile.
#include "probes/probes.h"
#include "profile/profile.h"

namespace hotline
{
namespace
{

// GCC's static estimates decide where the counts leave a choice.  It has not applied its loop
// heuristics yet, so this adds the most important one: a loop's exit is unlikely.
float estimated_probability(edge each)
{
    auto probability = float(probability_of(each));
    if (!(each->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)) || !current_loops)
        return probability;
    const auto loop_exit = float(compilation.params.loop_exit_probability);
    edge other = EDGE_SUCC(each->src, EDGE_SUCC(each->src, 0) == each);
    bool exits = loop_exit_edge_p(each->src->loop_father, each);
    if (exits == loop_exit_edge_p(each->src->loop_father, other))
        return probability;
    return exits ? std::min(probability, loop_exit) : std::max(probability, 1 - loop_exit);
}

// They go to the probe CFG.  GCC's edges are left as they were, for it to estimate when it knows
// more.
void estimate_probabilities(const NumberedFunction &function)
{
    std::vector<profile_probability> before;
    for (edge each : function.edges)
        before.push_back(each ? each->probability : profile_probability::uninitialized());
    for (basic_block block : function.blocks)
        if (block)
            tree_guess_outgoing_edge_probabilities(block);
    for (size_t i = 0; i < function.edges.size(); i++)
        if (edge each = function.edges[i]; each && !single_succ_p(each->src))
            function.cfg->edges.items[i].probability = estimated_probability(each);
    for (size_t i = 0; i < before.size(); i++)
        if (function.edges[i])
            function.edges[i]->probability = before[i];
}

} // namespace

void match_function()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !function->cfg->profile_name || !optimize)
        return;
    estimate_probabilities(*function);
    const hl_function_counts *counts = hl_loader_counts(compilation.loader, function->cfg);
    if (!counts)
        return;
    start_using_counts();
    note_inferred_beliefs(function->cfg, *counts);
    if (dump_file)
        fprintf(dump_file, "profile: %s, %zu of %zu probes matched\n",
                hl_profile_match_is_outdated(&counts->match) ? "stale" : "matched",
                counts->match.matched_probes, function->cfg->probes.count);
}

} // namespace hotline
