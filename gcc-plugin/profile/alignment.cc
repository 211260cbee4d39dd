// Keeps each short hot loop, and each short run of hot code that is jumped to, within one cache line.
//
// A processor fetches from one line in a cycle, so a loop of 30 bytes that straddles two takes twice
// the cycles to fetch.  GCC aligns loops to 16 bytes, which leaves that to chance, and aligning them
// all to 64 costs more in padding than it gains.  The assembler can pad just when it is needed:
// `.p2align 6,,29` moves on to the next line only if fewer than 30 bytes are left in this one.
#include "profile/profile.h"

namespace hotline
{
namespace
{

const int line_bits = 6, line_size = 1 << line_bits;

// Padding that control falls into is run, so the jumps to it must be this much more frequent.
const double least_jumps_per_fall = 4;

// A jump that is not a loop's is mostly too far for its short form.
const int longer_jump_bytes = 4;

bool is_loop_of(basic_block first, basic_block last)
{
    return find_edge(last, first);
}

// The bytes from the start of the block to the end of its loop, or else to a jump that is mostly taken.
int length_from(basic_block first)
{
    int length = 0;
    for (basic_block block = first; length <= line_size; block = block->next_bb) {
        rtx_insn *insn;
        FOR_BB_INSNS(block, insn)
            length += NONDEBUG_INSN_P(insn) ? get_attr_min_length(insn) : 0;
        edge onward = find_fallthru_edge(block->succs);
        if (is_loop_of(first, block) || !onward || onward->dest->index == EXIT_BLOCK)
            break;
        length += JUMP_P(BB_END(block)) ? longer_jump_bytes : 0;
        if (probability_of(onward) < 0.5)
            break;
    }
    return length;
}

} // namespace

void align_hot_code()
{
    if (!is_x86 || !applies_to_function(HL_OPTION_ALIGN))
        return;
    Options options = Options::of(cfun->decl);
    if (options.given.x_flag_align_loops || options.given.x_str_align_loops)
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        double jumps = 0, falls = 0;
        for (edge each : block->preds)
            (each->flags & EDGE_FALLTHRU ? falls : jumps) += ipa_count(each->count());
        if (!LABEL_P(BB_HEAD(block)) || jumps < compilation.thresholds.hot ||
            jumps < falls * least_jumps_per_fall)
            continue;
        int length = length_from(block);
        if (length > line_size)
            continue;
        explain(BB_END(block), "%d bytes of hot code are kept within one cache line", length);
        std::string directive = ".p2align 4,,10\n\t.p2align 3\n\t.p2align " + std::to_string(line_bits) + ",," + std::to_string(length - 1);
        rtx text = gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(directive.c_str()), BUILTINS_LOCATION);
        MEM_VOLATILE_P(text) = true;
        emit_insn_before_noloc(text, BB_HEAD(block), nullptr);
    }
}

} // namespace hotline
