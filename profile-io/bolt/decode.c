#include "bolt/decode.h"

#include <Zydis/Zydis.h>

static uint64_t reference_of(const ZydisDecodedInstruction *instruction, uint64_t next)
{
    enum { ADDRESS_BITS = 32 };
    if (instruction->raw.disp.size == ADDRESS_BITS)
        return (instruction->attributes & ZYDIS_ATTRIB_IS_RELATIVE ? next : 0) +
               instruction->raw.disp.value;
    bool loads_constant = instruction->mnemonic == ZYDIS_MNEMONIC_MOV;
    return loads_constant && instruction->raw.imm[0].size >= ADDRESS_BITS
               ? instruction->raw.imm[0].value.u
               : 0;
}

struct hl_decoded hl_decode(const struct hl_binary *binary, uint64_t address)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    struct hl_text code = hl_binary_code(binary, address);
    struct hl_decoded decoded = {address, address + 1, .flow = HL_STOPS};
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!code.length || ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.start,
                                                                  code.length, &instruction)))
        return decoded;
    decoded.next = address + instruction.length;
    decoded.reference = reference_of(&instruction, decoded.next);
    decoded.is_pc_relative = instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE;
    if (instruction.raw.imm[0].is_relative)
        decoded.target = decoded.next + instruction.raw.imm[0].value.s;
    if (instruction.mnemonic == ZYDIS_MNEMONIC_JMP)
        decoded.flow = HL_JUMPS;
    else if (instruction.meta.category == ZYDIS_CATEGORY_CALL)
        decoded.flow = HL_CALLS;
    else if (instruction.meta.category == ZYDIS_CATEGORY_RET)
        decoded.flow = HL_RETURNS;
    else if (decoded.target)
        decoded.flow = HL_MAY_JUMP;
    else if (instruction.mnemonic != ZYDIS_MNEMONIC_UD2 &&
             instruction.mnemonic != ZYDIS_MNEMONIC_HLT)
        decoded.flow = HL_GOES_ON;
    return decoded;
}
