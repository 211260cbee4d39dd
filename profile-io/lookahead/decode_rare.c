/* Decodes, with Zydis, the instructions that decode_common.c does not know.  Most of them get a
   stub. */
#include "lookahead/allowed.h"
#include "lookahead/insns.h"
#include "lookahead/timing.h"

enum { WORD_BITS = 64, MOVS = 0xa5, STOS = 0xab };

static const ZydisDecodedOperand *memory_operand_of(const struct hl_decoded *decoded)
{
    for (size_t i = 0; i < decoded->instruction.operand_count; i++)
        if (decoded->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return &decoded->operands[i];
    return NULL;
}

static struct hl_insn insn_on_memory(enum hl_action action, const ZydisDecodedOperand *operand)
{
    struct hl_insn insn = hl_insn_for(action);
    insn.size = operand->size / 8;
    insn.displacement = (int32_t)operand->mem.disp.value;
    insn.base = operand->mem.base == ZYDIS_REGISTER_RIP ? HL_BLOCK_START
                                                        : hl_general_register(operand->mem.base);
    insn.index = hl_general_register(operand->mem.index);
    insn.shift = operand->mem.scale ? __builtin_ctz(operand->mem.scale) : 0;
    if (operand->mem.segment == ZYDIS_REGISTER_FS)
        insn.segment = HL_FS_BASE;
    return insn;
}

static bool has_no_effect(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_LFENCE:
    case ZYDIS_MNEMONIC_MFENCE:
    case ZYDIS_MNEMONIC_SFENCE:
    case ZYDIS_MNEMONIC_RDSSPQ:     /* It is a no-op in a thread without a shadow stack. */
    case ZYDIS_MNEMONIC_VZEROUPPER: /* Compilers emit it for speed, and do not rely on the zeros. */
        return true;
    default:
        return instruction->meta.category == ZYDIS_CATEGORY_PREFETCH;
    }
}

static enum hl_event event_of(const struct hl_decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
    case ZYDIS_MNEMONIC_DIVSS:
    case ZYDIS_MNEMONIC_DIVSD:
    case ZYDIS_MNEMONIC_VDIVSS:
    case ZYDIS_MNEMONIC_VDIVSD:
    case ZYDIS_MNEMONIC_SQRTSS:
    case ZYDIS_MNEMONIC_SQRTSD:
    case ZYDIS_MNEMONIC_VSQRTSS:
    case ZYDIS_MNEMONIC_VSQRTSD:
        return HL_DIVISION;
    case ZYDIS_MNEMONIC_XCHG:
        return memory_operand_of(decoded) ? HL_ATOMIC : HL_RARE_INSTRUCTION;
    default:
        return instruction->attributes & ZYDIS_ATTRIB_HAS_LOCK ? HL_ATOMIC : HL_RARE_INSTRUCTION;
    }
}

static struct hl_insn insn_by_stub(struct hl_stubs *stubs, const struct hl_decoded *decoded)
{
    int32_t stub = hl_stub_for(stubs, decoded);
    if (!stub)
        return hl_insn_for(HL_STOP);
    const ZydisDecodedOperand *memory = memory_operand_of(decoded);
    struct hl_insn insn = hl_insn_for(HL_STUB);
    if (memory)
        insn = insn_on_memory(memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? HL_STUB_MODIFIES
                                                                                : HL_STUB_READS,
                              memory);
    insn.immediate = stub;
    insn.variant = event_of(decoded);
    return insn;
}

/* The opcodes of bt, bts, btr and btc have the operation in these two bits. */
static struct hl_insn insn_on_bit(const struct hl_decoded *decoded)
{
    struct hl_insn insn = insn_on_memory(HL_TEST_BIT, &decoded->operands[0]);
    insn.reg = hl_general_register(decoded->operands[1].reg.value);
    insn.variant = decoded->instruction.opcode >> 3 & 3;
    return insn;
}

static struct hl_insn insn_of_string(const struct hl_decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    int opcode = instruction->opcode | 1; /* The low bit is the size. */
    if ((opcode != MOVS && opcode != STOS) || instruction->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS)
        return hl_insn_for(HL_STOP);
    struct hl_insn insn = hl_insn_for(opcode == MOVS ? HL_COPY_STRING : HL_FILL_STRING);
    insn.size = decoded->operands[0].size / 8;
    insn.variant = !!(instruction->attributes & ZYDIS_ATTRIB_HAS_REP);
    return insn;
}

static struct hl_insn insn_of(struct hl_stubs *stubs, const struct hl_decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    if (has_no_effect(instruction))
        return hl_insn_for(HL_SKIP);
    if (instruction->address_width != WORD_BITS ||
        instruction->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS)
        return hl_insn_for(HL_STOP);
    if (instruction->meta.category == ZYDIS_CATEGORY_STRINGOP)
        return insn_of_string(decoded);
    if (hl_indexes_bits(decoded))
        return insn_on_bit(decoded);
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_SYSCALL:
        return hl_insn_for(HL_SYSTEM_CALL);
    case ZYDIS_MNEMONIC_FXSAVE:
    case ZYDIS_MNEMONIC_XSAVE:
    case ZYDIS_MNEMONIC_XSAVEC:
        return insn_on_memory(HL_SAVE_VECTORS, decoded->operands);
    case ZYDIS_MNEMONIC_FXRSTOR:
    case ZYDIS_MNEMONIC_XRSTOR:
        return insn_on_memory(HL_RESTORE_VECTORS, decoded->operands);
    default:
        return insn_by_stub(stubs, decoded);
    }
}

size_t hl_decode_rare(const uint8_t *bytes, struct hl_stubs *stubs, struct hl_insn *insn)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    struct hl_decoded decoded;
    decoded.bytes = bytes;
    bool is_valid = ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, HL_LONGEST_INSTRUCTION,
                                                        &decoded.instruction, decoded.operands));
    *insn = is_valid ? insn_of(stubs, &decoded) : hl_insn_for(HL_STOP);
    return is_valid ? decoded.instruction.length : 0;
}
