// Where loader.cc hands over.  place_passes() is the pipeline, from top to bottom.
#include "names.h"
#include "passes.h"

namespace hotline
{

hl_settings settings;
hl_outlines outlines;
hl_contexts contexts;
hl_guide *guide;
hl_replay *replay;
hl_remarks replayed_remarks;
Marks marks;

bool is_link_time()
{
    return strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::string message = capture([&](FILE *stream) { vfprintf(stream, format, arguments); });
    va_end(arguments);
    inform(UNKNOWN_LOCATION, "hotline: %s: %s", is_link_time() ? "link" : main_input_filename,
           message.c_str());
}

bool is_at(opt_pass_type kind, const char *name)
{
    return current_pass->type == kind && current_pass->name && !strcmp(current_pass->name, name);
}

void fail(const hl_error &problem)
{
    fatal_error(UNKNOWN_LOCATION, "hotline: %s", problem.message);
}

namespace
{

const char *plugin_name;
bool has_compiled; // not under -E, -M or -fsyntax-only

using Step = unsigned (*)();

template <class Base> class Pass : public Base
{
public:
    template <class... Hooks>
    Pass(opt_pass_type kind, const char *pass_name, std::vector<Step> steps, Hooks... hooks)
        : Base({kind, pass_name, OPTGROUP_INLINE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g, hooks...),
          steps(std::move(steps))
    {
    }

    unsigned execute(function *) override
    {
        unsigned todo = 0;
        for (Step step : steps)
            todo |= step();
        return todo;
    }

private:
    std::vector<Step> steps;
};

opt_pass *on_each_function(const char *name, std::vector<Step> steps)
{
    return new Pass<gimple_opt_pass>(GIMPLE_PASS, name, std::move(steps));
}

opt_pass *on_instructions(const char *name, std::vector<Step> steps)
{
    return new Pass<rtl_opt_pass>(RTL_PASS, name, std::move(steps));
}

opt_pass *on_unit(const char *name, std::vector<Step> steps)
{
    return new Pass<simple_ipa_opt_pass>(SIMPLE_IPA_PASS, name, std::move(steps));
}

// Under -flto these run at link time.  One of them has to carry the plugin's data there.
opt_pass *on_program(const char *name, std::vector<Step> steps, bool carries_data = false)
{
    auto hook = [&](void (*function)()) { return carries_data ? function : nullptr; };
    return new Pass<ipa_opt_pass_d>(IPA_PASS, name, std::move(steps), hook(label_calls),
                                    hook(write_unit_summary), hook(read_summaries),
                                    hook(write_partition_summary), hook(read_summaries), nullptr,
                                    0U, nullptr, nullptr);
}

// These run while GCC's whole-program passes gather what they need from a unit's bodies.
opt_pass *on_summaries(const char *name, void (*step)())
{
    return new Pass<ipa_opt_pass_d>(IPA_PASS, name, {}, step, nullptr, nullptr, nullptr, nullptr,
                                    nullptr, 0U, nullptr, nullptr);
}

void place(pass_positioning_ops where, const char *neighbour, opt_pass *pass)
{
    register_pass_info position = {pass, neighbour, 1, where};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

void place_passes()
{
    const auto before = PASS_POS_INSERT_BEFORE, after = PASS_POS_INSERT_AFTER;

    place(after, "*build_cgraph_edges",
          on_each_function("*hotline_vtables", {reach_vtables_of_bases}));

    // Ahead of all inlining; but behind OpenMP's outlining, early debug information and the early
    // warnings, so that none of them sees a probe.
    place(after, "nothrow", on_each_function("hotline_outline", {outline_function}));
    place(before, "opt_local_passes",
          on_unit("*hotline_outlined", {finish_outlining, keep_new_warnings_harmless}));

    place(before, "einline",
          on_each_function("hotline_early",
                           {inherit_choices_early, estimate_early_costs, replay_early}));
    place(after, "einline", on_each_function("*hotline_stamp", {stamp_after_early_inlining}));
    place(after, "fnsplit", on_each_function("*hotline_split", {drop_markers_left_by_split}));

    // Behind GCC's own profile reader, which the flags that this turns on would wake.
    place(before, "increase_alignment", on_unit("hotline_counts", {finish_annotation}));

    place(after, "whole-program",
          on_program("*hotline_options", {survey_options, keep_calls_through_construction_vtables,
                                          drop_guesses_about_virtual_bases}));
    place(before, "profile_estimate", on_summaries("*hotline_hide", hide_counts_from_histogram));
    place(after, "profile_estimate", on_summaries("*hotline_show", show_counts_again));

    // Identical code folding leaves one body for several functions.
    place(before, "icf", on_program("*hotline_unfolded", {watch_folding}));
    place(after, "icf", on_program("*hotline_folded", {pair_folded_probes}));

    place(before, "cp", on_program("*hotline_clone", {allow_cloning_of_hot_functions}));
    place(after, "cp", on_program("*hotline_cloned", {end_cloning_of_hot_functions}));

    place(before, "inline",
          on_program("hotline_inline",
                     {protect_untrained_calls, inline_top_down, restrain_stock_inliner}, true));
    place(after, "inline",
          on_program("*hotline_inlined", {release_stock_inliner, note_inlined_counts,
                                          inherit_choices, record_inline_trees, plan_corrections,
                                          keep_marks_in_thunks, declare_thunks_destructors}));

    // The first point at which the inlined bodies are in place.
    place(before, "ehdisp",
          on_each_function("hotline_contexts",
                           {spare_line_nops, stamp_after_inlining, apply_corrections, drop_markers,
                            restore_prior_after_inlining, choose_placement,
                            enable_feedback_for_hot_function, watch_constructor}));
    place(before, "optimized", on_each_function("*hotline_floor", {restore_floor}));
    place(before, "optimized", on_each_function("*hotline_impure", {keep_constructor_impure}));

    place(before, "bbpart", on_instructions("*hotline_unrun", {zero_blocks_that_never_ran}));
    place(after, "bbpart", on_instructions("*hotline_parted", {restore_blocks_that_never_ran}));
    for (const char *scheduler : {"sched1", "sched2"}) {
        place(before, scheduler, on_instructions("*hotline_notes", {turn_markers_into_notes}));
        place(after, scheduler, on_instructions("*hotline_markers", {turn_notes_into_markers}));
    }

    // Behind the last search for tail calls, and the sanitizers.
    place(before, "optimized", on_each_function("hotline_counters", {expand_runtime_calls}));

    place(before, "final", on_instructions("*hotline_probes", {write_probes}));
    place(before, "final", on_instructions("*hotline_listing", {start_listing_instructions}));
    place(after, "final", on_instructions("*hotline_listed", {finish_listing_instructions}));
    place(after, "final", on_instructions("*hotline_cold_part", {note_cold_part}));
}

// The unit has been parsed, and its functions are known.
void on_start_of_passes(void *, void *)
{
    has_compiled = true;
    if (is_link_time() || seen_error())
        return;
    keep_vtables_of_bases();
    start_naming();
    if (option(HL_OPTION_PROFILE))
        load_profile();
    start_replay();
    marks.emitted = option(HL_OPTION_PROBES);
    marks.blocks = marks.emitted || (guide && guide->has_contexts);
    marks.calls = marks.emitted || guide || replay || option(HL_OPTION_REMARKS);
    if (marks.blocks)
        enable_markers();
    watch_early_inliner();
    require_plugin_at_link_time();
}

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

void on_gate(void *gate, void *)
{
    if (!guide && !replay)
        return;
    bool &runs = *static_cast<bool *>(gate);
    if (is_at(GIMPLE_PASS, "profile_estimate"))
        runs &= profile_status_for_fn(cfun) != PROFILE_READ;
    else if (is_at(GIMPLE_PASS, "fnsplit"))
        runs &= may_split_function();
    else if (is_at(IPA_PASS, "inline") && in_lto_p && marks.calls)
        let_stock_inliner_follow();
}

void on_pass(void *pass, void *)
{
    set_threshold_for(static_cast<opt_pass *>(pass));
    allow_splitting_of_rare_function(static_cast<opt_pass *>(pass));
    keep_stores_before_throws();
    stop_devirtualising_at_vectoriser();
    discount_runtime_calls(static_cast<opt_pass *>(pass));
    keep_tail_calls(static_cast<opt_pass *>(pass));
}

void on_end_of_passes(void *, void *)
{
    if (seen_error() || flag_ltrans || !(has_compiled || is_link_time()))
        return;
    write_remarks();
    report_annotation();
    if (is_link_time() || !flag_generate_lto || flag_fat_lto_objects)
        report_decisions();
}

void on_end_of_unit(void *, void *)
{
    if (!asm_out_file || flag_wpa || seen_error())
        return;
    write_identity_section();
    write_probe_descriptions();
    write_instruction_listing();
}

// From the command line itself, because GCC 12 cuts short a value that has an "=" in it.
void read_options()
{
    hl_error problem;
    std::string prefix = plugin_name + std::string("-");
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const cl_decoded_option &given = save_decoded_options[i];
        if (given.opt_index != OPT_fplugin_arg_ || !startswith(given.arg, prefix.c_str()))
            continue;
        const char *name = given.arg + prefix.size(), *value = strchr(name, '=');
        if (!hl_settings_set(&settings, std::string(name, strcspn(name, "=")).c_str(),
                             value ? value + 1 : nullptr, &problem))
            fail(problem);
    }
    if (!hl_settings_check(&settings, &problem))
        fail(problem);
    marks.for_llvm = settings.choices[HL_OPTION_PROBE_SECTIONS] != 0;
    if (!option(HL_OPTION_REPLAY) || flag_ltrans)
        return;
    if (!hl_remarks_load(&replayed_remarks, option(HL_OPTION_REPLAY), &problem))
        fail(problem);
}

} // namespace
} // namespace hotline

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *)
{
    using namespace hotline;
    plugin_name = plugin->base_name;
    read_options();
    drop_paths_from_recorded_switches(plugin_name);
    if (!check_other_options())
        return 1;
    note_errors_by_name();
    SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_function_sections, 1);

    static plugin_info about = {HOTLINE_VERSION, "see 'hotline flags --help'"};
    register_callback(plugin_name, PLUGIN_INFO, nullptr, &about);
    register_callback(plugin_name, PLUGIN_INCLUDE_FILE, on_source_file, nullptr);
    register_callback(plugin_name, PLUGIN_START_UNIT, on_start_of_unit, nullptr);
    register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, on_start_of_passes, nullptr);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, on_gate, nullptr);
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, on_pass, nullptr);
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, on_end_of_unit, nullptr);
    register_callback(plugin_name, PLUGIN_FINISH, on_end_of_passes, nullptr);
    place_passes();
    return 0;
}
