// No later pass moves an insn to another block, so the insns carry the numbers to the end.
#include "probes/machine_blocks.h"

extern "C" {
#include "support/hash_index.h"
}

namespace hotline
{

struct MachineBlockState {
    std::unordered_map<int, uint32_t> numbers; // by the insn's uid
    uint32_t checksum;
};

std::vector<uint32_t> machine_block_numbers()
{
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun));
    uint32_t count = 0;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        numbers[block->index] = ++count;
    return numbers;
}

uint32_t mark_machine_blocks()
{
    MachineBlockState &state = *compilation.machine_blocks;
    std::vector<uint32_t> numbers = machine_block_numbers();
    basic_block block;
    uint64_t hash = probe_cfg_of(cfun->decl)->guid;
    FOR_EACH_BB_FN(block, cfun) {
        uint64_t length = 0;
        rtx_insn *insn;
        FOR_BB_INSNS(block, insn)
            if (size_in_bytes_of(insn)) {
                length++;
                if (compilation.pseudo_probes.emitted)
                    state.numbers[INSN_UID(insn)] = numbers[block->index];
            }
        for (edge each : block->succs)
            hash = hl_hash_word(hash, length << 32 | numbers[each->dest->index]);
    }
    return state.checksum = uint32_t(hash);
}

int size_in_bytes_of(rtx_insn *insn)
{
    return NONDEBUG_INSN_P(insn) && active_insn_p(insn) ? get_attr_min_length(insn) : 0;
}

int size_in_bytes_of(basic_block block)
{
    int size = 0;
    rtx_insn *insn;
    FOR_BB_INSNS(block, insn)
        size += size_in_bytes_of(insn);
    return size;
}

MachineBlock machine_block_of(const rtx_insn *insn)
{
    const MachineBlockState &state = *compilation.machine_blocks;
    auto found = state.numbers.find(INSN_UID(insn));
    return {found == state.numbers.end() ? 0 : found->second, state.checksum};
}

void forget_machine_blocks()
{
    *compilation.machine_blocks = {};
}

} // namespace hotline
