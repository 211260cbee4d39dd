// Numbers the blocks of a function's optimised code, just before they are ordered, so that a second
// recording can count them (profile/recount.cc).  With `probes`, each gets a machine probe.
#ifndef HOTLINE_PLUGIN_PROBES_MACHINE_BLOCKS_H
#define HOTLINE_PLUGIN_PROBES_MACHINE_BLOCKS_H

#include "probes/probes.h"

namespace hotline
{

// By the index of each of the current function's blocks.  They count from 1, in the blocks' order.
std::vector<uint32_t> machine_block_numbers();

// Notes each instruction's block for its probe.  Returns a checksum of the function's code, which
// is the same with and without probes.
uint32_t mark_machine_blocks();

// At least.  What has no size cannot have a probe.
int size_in_bytes_of(rtx_insn *insn);
int size_in_bytes_of(basic_block block);

// The number is 0 if the insn is in no numbered block.
struct MachineBlock {
    uint32_t number, checksum;
};
MachineBlock machine_block_of(const rtx_insn *insn);

} // namespace hotline

#endif
