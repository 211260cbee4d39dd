/* Decides which of the thread's instructions the recorder's own processor may run.  This is what
   confines the look-ahead, so the categories, the registers and the forms of memory operand are all
   allow-lists.  An instruction that is not listed ends the burst, which loses a little data and
   nothing else. */
#include "lookahead/allowed.h"

static bool is_computation(ZydisInstructionCategory category)
{
    static const ZydisInstructionCategory allowed[] = {
        ZYDIS_CATEGORY_DATAXFER,    ZYDIS_CATEGORY_BINARY,     ZYDIS_CATEGORY_LOGICAL,
        ZYDIS_CATEGORY_SHIFT,       ZYDIS_CATEGORY_ROTATE,     ZYDIS_CATEGORY_CMOV,
        ZYDIS_CATEGORY_SETCC,       ZYDIS_CATEGORY_BITBYTE,    ZYDIS_CATEGORY_CONVERT,
        ZYDIS_CATEGORY_SEMAPHORE,   ZYDIS_CATEGORY_BMI1,       ZYDIS_CATEGORY_BMI2,
        ZYDIS_CATEGORY_LZCNT,       ZYDIS_CATEGORY_ADOX_ADCX,  ZYDIS_CATEGORY_X87_ALU,
        ZYDIS_CATEGORY_FCMOV,       ZYDIS_CATEGORY_SSE,        ZYDIS_CATEGORY_STTNI,
        ZYDIS_CATEGORY_LOGICAL_FP,  ZYDIS_CATEGORY_AVX,        ZYDIS_CATEGORY_AVX2,
        ZYDIS_CATEGORY_VFMA,        ZYDIS_CATEGORY_BROADCAST,  ZYDIS_CATEGORY_BLEND,
        ZYDIS_CATEGORY_AVX512,      ZYDIS_CATEGORY_KMASK,      ZYDIS_CATEGORY_AVX512_BITALG,
        ZYDIS_CATEGORY_AVX512_VBMI, ZYDIS_CATEGORY_VBMI2,      ZYDIS_CATEGORY_COMPRESS,
        ZYDIS_CATEGORY_EXPAND,      ZYDIS_CATEGORY_CONFLICT,   ZYDIS_CATEGORY_IFMA,
        ZYDIS_CATEGORY_AES,         ZYDIS_CATEGORY_VAES,       ZYDIS_CATEGORY_SHA,
        ZYDIS_CATEGORY_PCLMULQDQ,   ZYDIS_CATEGORY_VPCLMULQDQ, ZYDIS_CATEGORY_GFNI,
    };
    for (size_t i = 0; i < HL_LENGTH(allowed); i++)
        if (allowed[i] == category)
            return true;
    return false;
}

static bool is_data_register(const ZydisDecodedOperand *operand)
{
    ZydisRegister name = operand->reg.value;
    /* A signal's frame would be pushed wherever the thread's stack pointer led. */
    if (hl_general_register(name) == HL_RSP)
        return false;
    switch (ZydisRegisterGetClass(name)) {
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
    case ZYDIS_REGCLASS_MASK:
    case ZYDIS_REGCLASS_X87:
    case ZYDIS_REGCLASS_FLAGS:
        return true;
    default:
        return hl_general_register(name) != HL_ZERO || name == ZYDIS_REGISTER_X87CONTROL ||
               name == ZYDIS_REGISTER_X87STATUS || name == ZYDIS_REGISTER_X87TAG ||
               (name == ZYDIS_REGISTER_MXCSR &&
                !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE));
    }
}

static bool is_plain_memory(const ZydisDecodedOperand *operand)
{
    return operand->encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM &&
           operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && operand->size > 0 &&
           operand->size <= HL_VECTOR_SIZE * 8;
}

/* With a register for the bit number, bt and its kin address memory far beyond their operand. */
bool hl_indexes_bits(const struct hl_decoded *decoded)
{
    return decoded->instruction.meta.category == ZYDIS_CATEGORY_BITBYTE &&
           decoded->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
           decoded->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           decoded->instruction.operand_count_visible == 2;
}

bool hl_only_computes(const struct hl_decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    const ZydisDecodedOperand *operands = decoded->operands;
    if (instruction->mnemonic == ZYDIS_MNEMONIC_RDTSC ||
        instruction->mnemonic == ZYDIS_MNEMONIC_RDTSCP)
        return true;
    if (!is_computation(instruction->meta.category) || hl_indexes_bits(decoded) ||
        instruction->mnemonic == ZYDIS_MNEMONIC_VZEROALL)
        return false;
    for (const ZydisDecodedOperand *each = operands; each < operands + instruction->operand_count;
         each++)
        if (!(each->type == ZYDIS_OPERAND_TYPE_REGISTER ? is_data_register(each)
              : each->type == ZYDIS_OPERAND_TYPE_MEMORY
                  ? is_plain_memory(each)
                  : each->type == ZYDIS_OPERAND_TYPE_IMMEDIATE))
            return false;
    return true;
}
