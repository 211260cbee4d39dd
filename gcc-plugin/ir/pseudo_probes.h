// Pseudo-probes carry the numbers of core/probe_cfg.h through GCC's optimisers, without changing
// the code that comes out.  The idea is LLVM's; see "Revamping Sampling-Based PGO with
// Context-Sensitivity and Pseudo-Instrumentation" (EuroLLVM 2024).  LLVM has an intrinsic for them.
// GCC has none, so two things that it does have stand in:
//
// - A block probe is a debug marker (# DEBUG BEGIN_STMT) at the start of the block.  GCC promises
//   that debug statements never change the code, and copies them when it inlines, clones or
//   unrolls.
// - A call probe is an empty BLOCK around the call, which poses as the scope of an inlined
// function.
//   That is the one kind of scope that GCC keeps without -g.  When GCC inlines the call, it hangs
//   the callee's scopes under this one, which is how the callee's probes learn where they are.
//
// The location of the marker or the scope says which probe it is; see site_locations.h.
#ifndef HOTLINE_PLUGIN_IR_PSEUDO_PROBES_H
#define HOTLINE_PLUGIN_IR_PSEUDO_PROBES_H

#include "ir/site_locations.h"

namespace hotline
{

// False for calls that stand for a few instructions, and so have no probe.
bool is_real_call(const gimple *statement);

void add_block_probe(basic_block block, hl_site site, SiteLocations &locations);
void add_call_probe(gimple *call, hl_site site, SiteLocations &locations);

// For both, the context is null if this is no probe.
hl_site site_of_block_probe(const gimple *statement);
hl_site site_of_call_probe(tree scope); // only once inlining is over

std::vector<hl_site> block_probes_in(basic_block block); // in their order

// Relative to `caller`, in whose body the call is.  A call that GCC created gets HL_NO_PROBE.
hl_site site_of_call(const gimple *call, tree caller);

// pseudo_probes.cc: steps of the pipeline.
void update_inline_stacks_early();
void update_inline_stacks_late();
void avoid_nops_for_call_probes();

// block_probes.cc: steps that make GCC treat debug markers as block probes need.
void enable_block_probes();
void drop_probes_left_by_split();
void drop_unneeded_block_probes();
void turn_markers_into_notes();
void turn_notes_into_markers();

} // namespace hotline

#endif
