/* An x86-64 instruction, as far as BOLT's flow graphs depend on it. */
#ifndef HOTLINE_BOLT_DECODE_H
#define HOTLINE_BOLT_DECODE_H

#include "binary/binary.h"

struct hl_decoded {
    uint64_t address, next;
    uint64_t target;    /* of a direct call or jump; else 0 */
    uint64_t reference; /* an absolute or PC-relative address among its operands; else 0 */
    bool is_pc_relative;
    enum {
        HL_GOES_ON,
        HL_CALLS,
        HL_MAY_JUMP,
        HL_JUMPS, /* from here on, the next instruction does not follow */
        HL_RETURNS,
        HL_STOPS, /* a trap, or no instruction at all */
    } flow;
};

struct hl_decoded hl_decode(const struct hl_binary *binary, uint64_t address);

static inline bool hl_jumps_indirectly(struct hl_decoded instruction)
{
    return instruction.flow == HL_JUMPS && !instruction.target;
}

#endif
