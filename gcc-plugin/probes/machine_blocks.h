// Numbers the blocks of a function's optimised code, just before they are ordered, so that a second
// recording can count them (profile/recount.cc).  With `probes`, each gets a machine probe.
#ifndef HOTLINE_PLUGIN_PROBES_MACHINE_BLOCKS_H
#define HOTLINE_PLUGIN_PROBES_MACHINE_BLOCKS_H

#include "probes/probes.h"

namespace hotline
{

// The current function's blocks are numbered from 1, in their order.  Returns a checksum of its
// code, which is the same with and without probes.
uint32_t number_machine_blocks();

// Whether a probe could be put on it.
bool has_instruction(basic_block block);

// For code that is duplicated after that.
void note_copied_insn(const rtx_insn *insn, const rtx_insn *copy);

// The number is 0 if the insn is in no numbered block.
struct MachineBlock {
    uint32_t number, checksum;
};
MachineBlock machine_block_of(const rtx_insn *insn);

} // namespace hotline

#endif
