// `beliefs=DIR`: writes down the counts that the compiler goes by, so that they can be compared
// with exact ones.  docs/reference.md has the format, and testsuite/bench/beliefs.awk compares.
#ifndef HOTLINE_PLUGIN_IR_BELIEFS_H
#define HOTLINE_PLUGIN_IR_BELIEFS_H

#include "ir/compilation.h"

namespace hotline
{

// The counts of a function's probe CFG after inference, over all its contexts.
void note_inferred_beliefs(const hl_probe_cfg *cfg, const hl_function_counts &counts);

// Steps of the pipeline: the counts of the current function's blocks and branches in GCC's IR.
void note_beliefs_before_inlining();
void note_beliefs_after_inlining();

// The count of a call that is inlined because of it.
void note_call_belief(cgraph_edge *call);

void write_beliefs();

} // namespace hotline

#endif
