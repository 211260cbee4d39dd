/* What conversion needs to know of an x86 instruction: its length, and where control goes next. */
#ifndef HOTLINE_BINARY_INSTRUCTIONS_H
#define HOTLINE_BINARY_INSTRUCTIONS_H

#include "binary/binary.h"

enum hl_instruction_kind {
    HL_INSTRUCTION_INVALID, /* no code is there, or none that decodes; taken as one byte long */
    HL_INSTRUCTION_PLAIN,
    HL_INSTRUCTION_NOP,
    HL_INSTRUCTION_CALL,
    HL_INSTRUCTION_JUMP, /* with or without a condition */
    HL_INSTRUCTION_RETURN,
};

struct hl_instruction {
    uint64_t address, next;
    uint64_t target; /* of a direct call or jump; else 0 */
    enum hl_instruction_kind kind;
    bool goes_on;       /* the next instruction may follow it */
    uint64_t reference; /* an absolute or PC-relative address among its operands; else 0 */
    bool is_pc_relative;
};

static inline bool hl_jumps_indirectly(struct hl_instruction instruction)
{
    return instruction.kind == HL_INSTRUCTION_JUMP && !instruction.target;
}

/* An HL_ARRAY. */
struct hl_instructions {
    struct hl_instruction *items;
    size_t count;
};

/* Fails, saying so, unless the binary is for x86-64. */
bool hl_can_decode(const struct hl_binary *binary, struct hl_error *error);

struct hl_instruction hl_instruction_at(const struct hl_binary *binary, uint64_t address);

/* The instructions that start in `size` bytes from `address`.  The caller frees `items`. */
struct hl_instructions hl_instructions_in(const struct hl_binary *binary, uint64_t address,
                                          uint64_t size);

#endif
