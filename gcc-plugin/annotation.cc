// `profile=`: puts counts on blocks and edges where the probes are placed, before any inlining, and
// from there on GCC carries them as it does those of -fprofile-use.
#include "call_graph.h"
#include "names.h"
#include "outlining.h"
#include "passes.h"

namespace hotline
{
namespace
{

struct Tally {
    unsigned functions = 0, current = 0, never_ran = 0, stale = 0, lost = 0;
    size_t stale_probes = 0, matched_probes = 0;
    std::string first_stale;
} tally;

std::set<const hl_outline *> never_ran;

bool is_wanted(hl_text name, void *wanted)
{
    return static_cast<std::unordered_set<std::string> *>(wanted)->count(
        to_string(hl_strip_clone_suffixes(hl_identity_name(name))));
}

hl_profile *read_for_this_unit(hl_error *problem)
{
    std::unordered_set<std::string> names;
    std::vector<uint64_t> guids;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        const hl_outline *outline = outline_of(node->decl);
        hl_text name = hl_identity_name(hl_text_of(outline->identity));
        names.insert(to_string(name));
        guids.insert(guids.end(), {outline->guid, hl_guid(name)});
    }
    std::sort(guids.begin(), guids.end());
    hl_profile_filter filter = {is_wanted, guids.data(), guids.size(), &names};
    return hl_profile_load(option(HL_OPTION_PROFILE), &filter, problem);
}

// GCC's guesses decide where the samples leave a choice.  It has not looked at loops yet.
void guess_odds(const Outlined &function)
{
    const float loop_exit_odds = 0.125;
    for (basic_block block : function.blocks)
        if (block)
            tree_guess_outgoing_edge_probabilities(block);
    for (size_t i = 0; i < function.edges.size(); i++) {
        edge way = function.edges[i];
        if (!way || single_succ_p(way->src))
            continue;
        float odds = 1.0F / float(EDGE_COUNT(way->src->succs));
        if (way->probability.initialized_p())
            odds = float(way->probability.to_reg_br_prob_base()) / REG_BR_PROB_BASE;
        if (way->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE) && current_loops) {
            edge other = EDGE_SUCC(way->src, EDGE_SUCC(way->src, 0) == way);
            bool leaves = loop_exit_edge_p(way->src->loop_father, way);
            if (leaves != loop_exit_edge_p(way->src->loop_father, other))
                odds = leaves ? std::min(odds, loop_exit_odds) : std::max(odds, 1 - loop_exit_odds);
        }
        function.outline->edges.items[i].odds = odds;
    }
}

void set_counts(const Outlined &function, const hl_function_counts &counts)
{
    // GCC takes a precise zero as proof that code is dead.
    auto to_count = [&](int64_t count) {
        profile_count result = profile_count::from_gcov_type(count);
        return count || counts.fit.exact ? result : result.guessed();
    };
    ENTRY_BLOCK_PTR_FOR_FN(cfun)->count = to_count(counts.edges[0]);
    for (size_t number = 1; number < function.blocks.size(); number++)
        function.blocks[number]->count = to_count(counts.blocks[number]);

    std::vector<int64_t> leaving(function.blocks.size());
    std::vector<bool> doubted(function.blocks.size());
    int64_t returns = 0;
    for (size_t i = 0; i < function.edges.size(); i++) {
        const hl_flow_edge &way = function.outline->edges.items[i];
        leaving[way.source] += counts.edges[i];
        doubted[way.source] = doubted[way.source] || (!counts.edges[i] && !counts.fit.exact);
        returns += function.edges[i] && !way.target ? counts.edges[i] : 0;
    }
    EXIT_BLOCK_PTR_FOR_FN(cfun)->count = to_count(returns);
    for (size_t i = 0; i < function.edges.size(); i++) {
        uint32_t source = function.outline->edges.items[i].source;
        if (!function.edges[i] || !leaving[source])
            continue;
        auto odds = profile_probability::probability_in_gcov_type(counts.edges[i], leaving[source]);
        function.edges[i]->probability = doubted[source] ? odds.guessed() : odds;
    }

    update_max_bb_count();
    profile_status_for_fn(cfun) = PROFILE_READ;
    cgraph_node::get(cfun->decl)->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    compute_function_frequency();
}

// With the unit's first function that has counts.
void start_feedback()
{
    thresholds.warm = gcov_type(std::ceil(guide->warm_count));
    thresholds.inlining = gcov_type(std::ceil(hl_least_inlined_count(guide->hot_count)));
    thresholds.hot = gcov_type(std::ceil(guide->hot_count));
    set_profile_summary(gcov_type(double(guide->profile->summary.max) * guide->unit));
    set_threshold_for(current_pass);
    keep_new_warnings_harmless();
}

void count_fit(const hl_fit &fit)
{
    bool is_stale = fit.kind == HL_FIT_STALE || fit.kind == HL_FIT_LOST;
    if (dump_file)
        fprintf(dump_file, "profile: %s, %zu of %zu probes matched\n",
                is_stale ? "stale" : "current", fit.matched_probes, fit.outline->probes.count);
    if (!is_stale) {
        tally.current++;
        return;
    }
    if (!tally.stale++)
        tally.first_stale = fit.outline->identity;
    tally.lost += fit.kind == HL_FIT_LOST;
    tally.stale_probes += fit.outline->probes.count;
    tally.matched_probes += fit.kind == HL_FIT_LOST ? 0 : fit.matched_probes;
}

// The absence of samples says that a function is rare only if there were many to be had, and if the
// profile knows of the function.
bool is_rare(const hl_outline *outline)
{
    const uint64_t long_recording = 500000;
    if (guide->profile->exact || guide->profile->summary.total < long_recording ||
        !is_on(HL_OPTION_UNSAMPLED) || !outline->probes.count || has_attribute(cfun->decl, "hot"))
        return false;
    const hl_function_counts *counts = hl_guide_counts(guide, outline);
    return counts && !counts->ran && counts->fit.kind != HL_FIT_LOST;
}

// The static guess keeps the function's shape, and says that it is not entered.
void mark_as_unused(cgraph_node *node)
{
    basic_block block;
    FOR_ALL_BB_FN(block, cfun)
        if (block->count.initialized_p() && !(block->count == profile_count::zero()))
            block->count = block->count.global0();
    node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    profile_status_for_fn(cfun) = PROFILE_READ;
}

void settle(cgraph_node *node)
{
    keep_count_above_callers(node);
    if (execute_fixup_cfg() & TODO_cleanup_cfg) // scales the body to what early inlining left over
        cleanup_tree_cfg();
    if (need_ssa_update_p(cfun))
        update_ssa(TODO_update_ssa);
    if (profile_status_for_fn(cfun) == PROFILE_READ) {
        for (class loop *each : loops_list(cfun, 0))
            if (each->header && each->header->count.nonzero_p())
                estimate_trips_from_counts(each);
    } else if (never_ran.count(outline_of(node->decl)) || is_rare(outline_of(node->decl))) {
        mark_as_unused(node);
    }
    update_max_bb_count();
    if (profile_status_for_fn(cfun) == PROFILE_READ)
        compute_function_frequency();
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
}

} // namespace

void load_profile()
{
    hl_error problem;
    hl_profile *profile = is_link_time()
                              ? hl_profile_load(option(HL_OPTION_PROFILE), nullptr, &problem)
                              : read_for_this_unit(&problem);
    if (!profile)
        fail(problem);
    guide = hl_guide_new(profile);
    if (!is_link_time()) // by then each unit has looked up its own
        find_in_profile();
    unsigned covered = 0;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        covered += outline_of(node->decl)->profile_name != nullptr;
        tally.functions += node->has_gimple_body_p();
    }
    if (is_link_time() && !covered)
        note("%s covers none of the %u functions: is it from another program, or were the objects "
             "compiled without it?",
             option(HL_OPTION_PROFILE), tally.functions);
}

void annotate(const Outlined &function)
{
    if (!optimize)
        return;
    std::vector<profile_probability> before;
    for (edge way : function.edges)
        before.push_back(way ? way->probability : profile_probability::uninitialized());
    guess_odds(function);

    const hl_function_counts *counts = hl_guide_counts(guide, function.outline);
    if (counts) {
        if (!profile_info)
            start_feedback();
        count_fit(counts->fit);
        if (counts->ran)
            return set_counts(function, *counts);
        tally.never_ran += counts->fit.kind == HL_FIT_CURRENT;
        if (counts->fit.exact)
            never_ran.insert(function.outline);
    }
    for (size_t i = 0; i < before.size(); i++) // GCC will guess again, knowing more
        if (function.edges[i])
            function.edges[i]->probability = before[i];
}

// Runs where GCC would have read its .gcda file.
unsigned finish_annotation()
{
    if (!guide || !profile_info)
        return 0;
    for (cgraph_node *node : callers_first())
        if (node->has_gimple_body_p() && gimple_has_body_p(node->decl) &&
            opt_for_fn(node->decl, optimize)) {
            push_cfun(DECL_STRUCT_FUNCTION(node->decl));
            settle(node);
            pop_cfun();
        }
    int saved = std::exchange(flag_profile_correction, 1); // or it warns of each repair
    handle_missing_profiles();
    flag_profile_correction = saved;
    enable_interprocedural_feedback();
    return 0;
}

void report_annotation()
{
    if (!guide || is_link_time())
        return;
    if (option(HL_OPTION_VERBOSE))
        note("the profile matched %u of %u functions: %u current (%u never ran), %u stale%s",
             tally.current + tally.stale, tally.functions, tally.current, tally.never_ran,
             tally.stale, optimize ? "" : "; it is not applied without -O");
    if (tally.stale)
        note("the profile is stale for %u function%s (%s%s): %zu%% of their probes were matched, "
             "and %u changed too much to use it",
             tally.stale, tally.stale == 1 ? "" : "s", tally.first_stale.c_str(),
             tally.stale == 1 ? "" : ", ...", 100 * tally.matched_probes / tally.stale_probes,
             tally.lost);
}

} // namespace hotline
