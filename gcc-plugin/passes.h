// The plugin's steps, by file.  plugin.cc says where each one runs.  Those that return a number
// return the TODO_ flags that GCC should act on.
#ifndef HOTLINE_PLUGIN_PASSES_H
#define HOTLINE_PLUGIN_PASSES_H

#include "plugin.h"

namespace hotline
{

// build_records.cc
void list_inputs_as_dependencies();
void drop_paths_from_recorded_switches(const char *plugin_name);

// sections.cc
void name_sections();
unsigned note_cold_part();
void write_identity_section();

// outlining.cc
unsigned outline_function();
unsigned finish_outlining();

// marks.cc
void enable_markers();
unsigned stamp_after_early_inlining();
unsigned stamp_after_inlining();
unsigned spare_line_nops();
unsigned drop_markers_left_by_split();
unsigned drop_markers();
unsigned turn_markers_into_notes();
unsigned turn_notes_into_markers();

// folding.cc
unsigned watch_folding();
unsigned pair_folded_probes();
unsigned keep_marks_in_thunks();

// counter_code.cc
void discount_runtime_calls(const opt_pass *pass);
unsigned expand_runtime_calls();

// tail_calls.cc
void keep_tail_calls(const opt_pass *pass);

// probe_section.cc
unsigned write_probes();
void write_probe_descriptions();

// annotation.cc
struct LinkedObject {
    const char *name;
    ProfileUse profile;
};
void load_profile();
void resume_feedback(const std::vector<LinkedObject> &objects);
unsigned finish_annotation();

// profile_notes.cc
void list_functions_for_notes();
void report_annotation();
void check_objects_against_profile(const std::vector<LinkedObject> &objects);

// feedback.cc
void set_threshold_for(const opt_pass *pass);
void enable_interprocedural_feedback();
void hide_counts_from_histogram();
void show_counts_again();
unsigned inherit_choices_early();
unsigned inherit_choices();
unsigned survey_options();
unsigned allow_cloning_of_hot_functions();
unsigned end_cloning_of_hot_functions();
unsigned enable_feedback_for_hot_function();

// untrained.cc
void allow_splitting_of_rare_function(const opt_pass *pass);
unsigned protect_untrained_calls();
unsigned note_inlined_counts();
unsigned restore_prior_after_inlining();
unsigned restore_floor();

// placement.cc
unsigned choose_placement();
unsigned zero_blocks_that_never_ran();
unsigned restore_blocks_that_never_ran();

// register_need.cc
void estimate_register_need();

// stack_frames.cc
void find_recursion();

// other_options.cc
bool check_other_options();
bool changes_code();

// gcc_bugs.cc
void keep_stores_before_throws();
unsigned reach_vtables_of_bases();
void keep_vtables_of_bases();
unsigned keep_calls_through_construction_vtables();
unsigned drop_guesses_about_virtual_bases();
unsigned declare_thunks_destructors();
void stop_devirtualising_at_vectoriser();
unsigned watch_constructor();
unsigned keep_constructor_impure();

// warnings.cc
void note_errors_by_name();
unsigned keep_new_warnings_harmless();

// corrections.cc
unsigned plan_corrections();
unsigned apply_corrections();

// early_replay.cc
unsigned replay_early();
bool may_split_function();

// inliner.cc
unsigned inline_top_down();

// stock_inliner.cc
unsigned restrain_stock_inliner();
unsigned release_stock_inliner();
void let_stock_inliner_follow();

// remarks.cc
void watch_early_inliner();
unsigned estimate_early_costs();
unsigned record_inline_trees();
void write_remarks();

// decisions.cc
void report_decisions();

// call_labels.cc
void label_calls();

// instruction_listing.cc
unsigned start_listing_instructions();
unsigned finish_listing_instructions();
void write_instruction_listing();

// lto.cc
void write_unit_summary();
void write_partition_summary();
void read_summaries();
void require_plugin_at_link_time();
void answer_link_time_requirement();

} // namespace hotline

#endif
