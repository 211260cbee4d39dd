// Everything that the plugin does.  The passes come first, in the order in which GCC runs them. The
// events follow, also in their order; on_start_of_passes loads the profile before the first of the
// passes that use it.  Each step decides for itself whether the options call for it.
#include "inline/inline.h"
#include "plugin.h"
#include "probes/probes.h"
#include "profile/profile.h"
#include "step_pass.h"

namespace hotline
{
namespace
{

// ---- The kinds of pass ----

opt_pass *on_gimple(const char *name, Steps steps, optgroup_flags_t group = OPTGROUP_OTHER)
{
    return new StepPass<gimple_opt_pass>(GIMPLE_PASS, name, group, std::move(steps));
}

opt_pass *on_rtl(const char *name, Steps steps)
{
    return new StepPass<rtl_opt_pass>(RTL_PASS, name, OPTGROUP_OTHER, std::move(steps));
}

// Runs once for the unit, which still has all its function bodies.
opt_pass *on_unit(const char *name, Steps steps)
{
    return new StepPass<simple_ipa_opt_pass>(SIMPLE_IPA_PASS, name, OPTGROUP_INLINE,
                                             std::move(steps));
}

enum class Streaming { none, summaries };

// Runs once on the call graph.  Under -flto that is at link time, without function bodies.  One of
// these passes has to stream the plugin's summaries there, and on to the partitions; see lto.cc.
opt_pass *on_program(const char *name, Steps steps, Streaming streaming = Streaming::none)
{
    auto hook = [&](void (*function)()) {
        return streaming == Streaming::summaries ? function : nullptr;
    };
    return new StepPass<ipa_opt_pass_d>(IPA_PASS, name, OPTGROUP_INLINE, std::move(steps),
                                        hook(summarise_calls), hook(write_unit_summary),
                                        hook(read_summaries), hook(write_partition_summary),
                                        hook(read_summaries), nullptr, 0U, nullptr, nullptr);
}

// Runs while GCC's whole-program passes make their summaries of a unit's bodies.
opt_pass *on_summaries(const char *name, void (*step)())
{
    return new StepPass<ipa_opt_pass_d>(IPA_PASS, name, OPTGROUP_INLINE, {}, step, nullptr, nullptr,
                                        nullptr, nullptr, nullptr, 0U, nullptr, nullptr);
}

// GCC itself ends the compilation if it has no pass with the neighbour's name.
void place(pass_positioning_ops where, const char *neighbour, opt_pass *pass)
{
    register_pass_info position = {pass, neighbour, 1, where};
    register_callback(compilation.plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

void before(const char *neighbour, opt_pass *pass)
{
    place(PASS_POS_INSERT_BEFORE, neighbour, pass);
}

void after(const char *neighbour, opt_pass *pass)
{
    place(PASS_POS_INSERT_AFTER, neighbour, pass);
}

// Makes a step of a member of Workarounds.  A workaround changes the code too, so by default it
// runs only in compilations whose code the plugin changes anyway.
template <void (Workarounds::*step)(), bool (*applies)() = changes_code> void workaround()
{
    if (applies())
        (compilation.workarounds.*step)();
}

// For the time before the profile is loaded.
bool may_change_unit()
{
    return !is_link_time() && (option(HL_OPTION_PROFILE) || changes_code());
}

// ---- Passes ----

// These run in the compilation of each unit, also under -flto.
void place_early_passes()
{
    // Before GCC first removes the symbols that nothing refers to.
    after("*build_cgraph_edges",
          on_gimple("*hotline_vtables",
                    {workaround<&Workarounds::reach_vtables_of_bases, may_change_unit>}));

    // Ahead of all inlining.  But behind the outlining of OpenMP regions, early debug information
    // and the early warnings, so that none of those sees a probe.
    after("nothrow", on_gimple("hotline_outline", {number_probes, note_source_lines, match_function,
                                                   insert_pseudo_probes, instrument_function}));
    before("opt_local_passes",
           on_unit("*hotline_numbered", {finish_numbering, keep_new_warnings_harmless}));

    before("einline", on_gimple("hotline_early",
                                {inherit_disabled_flags_early, estimate_early_costs, replay_early,
                                 discount_callees, inline_instrumented_callees},
                                OPTGROUP_INLINE));
    after("einline",
          on_gimple("*hotline_stacks", {update_inline_stacks_early, count_inline_instances}));
    after("fnsplit", on_gimple("*hotline_split", {drop_probes_left_by_split, note_split_function}));

    // Behind GCC's own profile reader, which -fbranch-probabilities would wake.
    before("increase_alignment",
           on_unit("hotline_counts", {describe_instrumented_unit, dump_thresholds, annotate_unit,
                                      enable_interprocedural_feedback}));
}

// These run on the call graph: of the unit, or under -flto of the whole program.
void place_interprocedural_passes()
{
    after("whole-program",
          on_program("*hotline_options",
                     {survey_options,
                      workaround<&Workarounds::keep_calls_through_construction_vtables>,
                      workaround<&Workarounds::drop_guesses_about_virtual_bases>}));

    // GCC has two passes of this name.  Among whole-program passes it means ipa-profile, and not
    // the GIMPLE pass that estimates branch probabilities.
    before("profile_estimate",
           on_summaries("*hotline_hide",
                        workaround<&Workarounds::hide_counts_from_histogram, has_counts>));
    after("profile_estimate",
          on_summaries("*hotline_show", workaround<&Workarounds::show_counts_again, has_counts>));

    // Identical code folding leaves one body for several functions.
    before("icf", on_program("*hotline_unfolded", {watch_folding}));
    after("icf", on_program("*hotline_folded", {pair_folded_probes}));

    before("cp", on_program("*hotline_clone", {find_recursion, allow_cloning_of_hot_functions}));
    after("cp", on_program("*hotline_cloned", {end_cloning_of_hot_functions}));

    before("inline", on_program("hotline_inline",
                                {dump_thresholds, protect_rare_calls, limit_clone_counts_to_callers,
                                 inline_top_down, demote_rare_calls, restrain_gcc_inliner},
                                Streaming::summaries));
    after("inline",
          on_program("*hotline_inlined", {release_gcc_inliner, stop_protecting_rare_calls,
                                          inherit_disabled_flags, record_inline_trees, plan_counts,
                                          keep_used_up_counts_absolute, keep_probes_in_thunks,
                                          workaround<&Workarounds::declare_thunks_destructors>}));
}

// These run on each function as it is compiled to assembly, under -flto in its partition.
void place_late_passes()
{
    // The first point at which the inlined bodies are in place.
    before("ehdisp",
           on_gimple("hotline_contexts",
                     {avoid_nops_for_call_probes, update_inline_stacks_late, apply_planned_counts,
                      note_beliefs_after_inlining, drop_unneeded_block_probes, choose_placement,
                      enable_flags_for_hot_function, workaround<&Workarounds::watch_constructor>}));

    before("retslot", on_gimple("*hotline_slots", {restore_return_slots}));

    // Behind the last merging of PHIs, which would undo it, and before an inner loop is peeled.
    before("fix_loops", on_gimple("hotline_latches", {join_latches}));
    before("ifcvt",
           on_gimple("*hotline_branching", {keep_guarded_conversions_scalar, watch_if_conversion}));
    before("vect", on_gimple("*hotline_scalar", {watch_vectoriser}));
    after("vect", on_gimple("*hotline_vector", {repeat_probes_in_vector_loops}));

    before("split-paths", on_gimple("*hotline_joins", {protect_joins}));
    after("tracer", on_gimple("*hotline_traced", {stop_protecting_joins}));

    // Behind the vectorisers and the merging of stores, which would put the pieces together again.
    before("tailc",
           on_gimple("hotline_memory", {unroll_clears, split_copies, specialise_small_sizes}));

    // Behind all passes that would draw conclusions from code that no longer runs under its
    // condition.
    before("tailc", on_gimple("hotline_branches",
                              {keep_predictable_branches, convert_unpredictable_branches}));

    // Behind the loop passes, the last search for tail calls, and the sanitizers.
    before("optimized", on_gimple("*hotline_floor",
                                  {restore_floor, workaround<&Workarounds::resume_devirtualising>,
                                   workaround<&Workarounds::keep_constructor_impure>}));
    before("optimized", on_gimple("hotline_counters", {expand_runtime_calls}));

    // Tail merging is a part of the first of these, and cross-jumping of the second.
    before("pre", on_gimple("*hotline_unmerged", {watch_merging}));
    after("pre", on_gimple("*hotline_merged", {find_merged_probes}));
    before("jump2", on_rtl("*hotline_uncrossed", {watch_merging}));
    after("jump2", on_rtl("*hotline_crossed", {find_merged_probes}));

    before("bbpart", on_rtl("*hotline_never_ran", {zero_blocks_that_never_ran}));
    after("bbpart", on_rtl("*hotline_partitioned", {restore_blocks_that_never_ran}));
    before("ira", on_rtl("hotline_saves", {save_around_rare_calls}));
    before("bbro", on_rtl("hotline_streaks", {split_streaks}));
    after("bbro", on_rtl("hotline_order", {order_blocks}));
    for (const char *scheduler : {"sched1", "sched2"}) {
        before(scheduler, on_rtl("*hotline_notes", {turn_markers_into_notes}));
        after(scheduler, on_rtl("*hotline_markers", {turn_notes_into_markers}));
    }

    // Behind the last pass that moves code or needs the CFG, which has no place for a directive.
    before("barriers", on_rtl("hotline_align", {align_hot_code}));

    before("final", on_rtl("*hotline_final", {write_probes, forget_merged_probes,
                                              forget_machine_blocks, start_listing_instructions}));
    after("final",
          on_rtl("*hotline_emitted", {note_emitted_function, finish_listing_instructions}));
}

// ---- Events ----

// The one event that also comes when GCC only preprocesses.
void on_source_file(void *, void *)
{
    list_inputs_as_dependencies();
}

void on_start_of_unit(void *, void *)
{
    name_sections();
    answer_link_time_requirement();
}

void choose_pseudo_probes()
{
    PseudoProbeKinds &probes = compilation.pseudo_probes;
    probes.emitted = option(HL_OPTION_PROBES);
    probes.on_blocks = probes.emitted || compilation.loader;
    probes.on_calls = probes.emitted || compilation.loader || compilation.replay ||
                      option(HL_OPTION_REMARKS) || option(HL_OPTION_INSTRUMENT);
    if (probes.on_blocks)
        enable_block_probes();
}

// The unit has been parsed, and its functions are known.  At link time, read_summaries in lto.cc
// does the corresponding work.
void on_start_of_passes(void *, void *)
{
    compilation.has_started_passes = true;
    if (is_link_time() || seen_error())
        return;
    workaround<&Workarounds::keep_vtables_of_bases, may_change_unit>();
    start_naming();
    if (option(HL_OPTION_PROFILE))
        load_profile();
    start_replay();
    choose_pseudo_probes();
    watch_early_inliner();
    require_plugin_at_link_time();
}

// GCC has decided whether to run a pass, and lets the plugin overrule that.
void on_gate(void *gate, void *)
{
    bool &runs = *static_cast<bool *>(gate);
    if (!runs)
        return;
    if (is_at(GccPass::fnsplit))
        runs = may_split_function();
    else if (is_at(GccPass::ipa_inline))
        let_gcc_inliner_follow();
}

// GCC is about to run a pass.  These steps are for passes with several instances, or for all.
void on_pass(void *, void *)
{
    set_hot_threshold();
    workaround<&Workarounds::keep_stores_before_throws>();
    workaround<&Workarounds::stop_devirtualising_at_vectoriser>();
    discount_runtime_calls();
    keep_tail_calls();
}

void on_end_of_unit(void *, void *)
{
    if (!asm_out_file || flag_wpa || seen_error())
        return;
    write_identity_section();
    write_probe_descriptions();
    write_instruction_listing();
}

void on_finish(void *, void *)
{
    if (seen_error() || !(compilation.has_started_passes || is_link_time()))
        return;
    write_beliefs();
    report_recount();
    if (flag_ltrans)
        return;
    write_remarks();
    report_annotation();
    if (is_link_time() || !flag_generate_lto || flag_fat_lto_objects) { // the inliners have run
        report_profile_decisions();
        report_replay();
    }
}

} // namespace

void register_passes()
{
    place_early_passes();
    place_interprocedural_passes();
    place_late_passes();
}

void register_events()
{
    const std::pair<plugin_event, plugin_callback_func> events[] = {
        {PLUGIN_INCLUDE_FILE, on_source_file},
        {PLUGIN_START_UNIT, on_start_of_unit},
        {PLUGIN_ALL_IPA_PASSES_START, on_start_of_passes},
        {PLUGIN_OVERRIDE_GATE, on_gate},
        {PLUGIN_PASS_EXECUTION, on_pass},
        {PLUGIN_FINISH_UNIT, on_end_of_unit},
        {PLUGIN_FINISH, on_finish},
    };
    for (auto [event, callback] : events)
        register_callback(compilation.plugin_name, event, callback, nullptr);
}

} // namespace hotline
