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

// counter_code.cc
void discount_runtime_calls(const opt_pass *pass);
unsigned expand_runtime_calls();

// tail_calls.cc
void keep_tail_calls(const opt_pass *pass);

// probe_section.cc
unsigned write_probes();
void write_probe_descriptions();

// annotation.cc
void load_profile();
unsigned finish_annotation();
void report_annotation();

// feedback.cc
struct Thresholds {
    gcov_type warm, inlining, hot; // zero without a profile
};
extern Thresholds thresholds;
void set_threshold_for(const opt_pass *pass);
void enable_interprocedural_feedback();
unsigned enable_feedback_for_hot_function();

// other_options.cc
bool check_other_options();
void keep_new_warnings_harmless();
void keep_stores_before_throws(const opt_pass *pass);

// corrections.cc
unsigned plan_corrections();
unsigned apply_corrections();

// early_replay.cc
unsigned replay_early();
bool may_split_function();

// inliner.cc
unsigned inline_top_down();

// stock_inliner.cc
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
