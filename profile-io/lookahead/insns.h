/* Instructions in the form that the look-ahead runs ("insns"), and their decoding.

   The commonest instructions each have an action that execute.c interprets.  Any other that just
   computes gets a stub (stubs.h), and its insn only says where the memory operand is.  All the rest
   end the burst.  For example:

       mov   8(%rdi), %rax     HL_LOAD           %rax from the memory at 8 + %rdi
       add   %rax, (%rsi)      HL_OPERATE_ON     HL_ADD, on the memory at %rsi
       mulsd (%rsi), %xmm0     HL_STUB_READS     a stub, on the memory at %rsi
       jne   .+0x12            HL_BRANCH         to HL_BLOCK_START + its offset + 0x12
       syscall                 HL_SYSTEM_CALL

   An address that is relative to %rip is kept relative to the start of the block.  So an insn does
   not depend on where its file is loaded, and serves every process. */
#ifndef HOTLINE_LOOKAHEAD_INSNS_H
#define HOTLINE_LOOKAHEAD_INSNS_H

#include "lookahead/machine.h"

#include <stddef.h>

/* Below, `sum` is displacement + base + (index << shift) + segment.  The three are registers, of
   which those not used are HL_ZERO, so it can also be a constant or a plain register.  `memory` is
   the `size` bytes at that address, and `source` is reg + immediate. */
enum hl_action {
    HL_SKIP,
    HL_SET,          /* reg = sum, cut to `size` */
    HL_SET_WIDE,     /* reg = the 64 bits of immediate and displacement */
    HL_EXTEND,       /* reg = `size` bytes of sum, extended as `variant` says */
    HL_LOAD,         /* reg = memory, likewise */
    HL_STORE,        /* memory = source */
    HL_OPERATE,      /* reg = reg OP sum, where `variant` is the operation */
    HL_OPERATE_WITH, /* reg = reg OP memory */
    HL_OPERATE_ON,   /* memory = memory OP source */
    HL_SHIFT,        /* reg = reg shifted by immediate, as `variant` says */
    HL_SET_IF,       /* the low byte of reg = whether the condition `variant` holds */
    HL_MOVE_IF,      /* reg = base, if it holds; `immediate` is its offset in the block */
    HL_LOAD_IF,      /* reg = memory, likewise */
    HL_PUSH_VALUE,   /* of sum, or of memory if `size` is not 0 */
    HL_POP_VALUE,
    HL_LEAVE,
    HL_STUB,          /* at `immediate`; `variant` is the event that its time counts as */
    HL_STUB_READS,    /* the same, reading memory... */
    HL_STUB_MODIFIES, /* ...or perhaps writing it */
    HL_TEST_BIT,      /* number reg of the bit string at sum, and change it as `variant` says */
    HL_COPY_STRING,   /* `variant` is whether it has a rep prefix */
    HL_FILL_STRING,
    HL_SAVE_VECTORS, /* to the area at sum */
    HL_RESTORE_VECTORS,

    /* These end a block.  A target is sum, or memory if `size` is not 0. */
    HL_BRANCH,          /* if the condition `variant` holds */
    HL_BRANCH_ON_COUNT, /* if %rcx is 0 */
    HL_JUMP,
    HL_CALL,
    HL_RETURN,
    HL_SYSTEM_CALL,
    HL_STOP, /* anything else that the look-ahead must not run */
};

/* Numbered as in x86's opcodes, which have add-with-carry and subtract-with-borrow at 2 and 3. */
enum hl_operation { HL_ADD, HL_OR, HL_TEST, HL_AND = 4, HL_SUBTRACT, HL_XOR, HL_COMPARE_WITH };
enum hl_shift { HL_SHIFT_LEFT = 4, HL_SHIFT_RIGHT, HL_SHIFT_SIGNED = 7 };
enum hl_bit_change { HL_KEEP_BIT, HL_SET_BIT, HL_CLEAR_BIT, HL_FLIP_BIT };
enum hl_extension { HL_WITH_ZEROS, HL_SIGNED_TO_32, HL_SIGNED_TO_64 };

struct hl_insn {
    int32_t displacement, immediate;
    uint8_t action, variant, size, reg;
    uint8_t base, index, shift, segment;
};

enum { HL_LONGEST_INSTRUCTION = 15 };

static inline struct hl_insn hl_insn_for(enum hl_action action)
{
    return (struct hl_insn){
        .action = action, .reg = HL_ZERO, .base = HL_ZERO, .index = HL_ZERO, .segment = HL_ZERO};
}

/* Both decoders return the instruction's length, and leave an address whose base is HL_BLOCK_START
   relative to the instruction's end.  This one returns 0 unless it is a common instruction.  It
   may read HL_LONGEST_INSTRUCTION bytes, however short that is. */
size_t hl_decode_common(const uint8_t *bytes, struct hl_insn *insn);

/* For those that the other leaves.  Bytes that are no instruction give HL_STOP, and a length of 0.
 */
struct hl_stubs;
size_t hl_decode_rare(const uint8_t *bytes, struct hl_stubs *stubs, struct hl_insn *insn);

#endif
