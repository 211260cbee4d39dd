// probes/: numbers a function's probes, and then emits them (`probes`) or counts them
// (`instrument`).  These are the folder's steps, by file; pipeline.cc says where each one runs.
#ifndef HOTLINE_PLUGIN_PROBES_PROBES_H
#define HOTLINE_PLUGIN_PROBES_PROBES_H

#include "ir/ir.h"

namespace hotline
{

// The current function's probe CFG, and what its numbers stand for in GCC's IR.
struct NumberedFunction {
    hl_probe_cfg *cfg;
    std::vector<basic_block> blocks; // [0] is null
    std::vector<edge> edges;         // null where a block without successors leads outside
    std::vector<gcall *> calls;      // parallel to cfg->probes; null for a block's probe
};

// Valid only in the pass that numbers the probes.  Null if the current function has got none.
const NumberedFunction *numbered_function();

// False for labels, hints and the like, which have a location but give no code.
bool is_executed(const gimple *statement);

// numbering.cc
void number_probes();
void insert_pseudo_probes();
void finish_numbering();

// source_lines.cc
void note_source_lines();

// folding.cc
void watch_folding();
void pair_folded_probes();
void keep_probes_in_thunks();

// merged_blocks.cc
void watch_merging();
void find_merged_probes();
void forget_merged_probes();

// machine_blocks.cc
void forget_machine_blocks();

// vector_loops.cc
void watch_if_conversion();
void watch_vectoriser();
void repeat_probes_in_vector_loops();

// probe_section.cc
void write_probes();
void write_probe_descriptions();

// instrumentation.cc
unsigned instrument_function(); // returns TODO_ flags
void count_inline_instances();
void note_split_function();
void describe_instrumented_unit();

// counter_code.cc
void discount_callees(); // of the current function
void discount_runtime_calls();
unsigned expand_runtime_calls(); // returns TODO_ flags

// tail_calls.cc
void keep_tail_calls();

} // namespace hotline

#endif
