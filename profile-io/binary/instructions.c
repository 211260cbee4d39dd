#include "binary/instructions.h"

#include <Zydis/Zydis.h>
#include <gelf.h>
#include <sys/param.h>

bool hl_can_decode(const struct hl_binary *binary, struct hl_error *error)
{
    GElf_Ehdr header;
    if (gelf_getehdr(binary->elf, &header) && header.e_machine == EM_X86_64)
        return true;
    return hl_fail(error, "%s: samples can be converted only for x86-64 code", binary->path);
}

static enum hl_instruction_kind kind_of(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_CALL:
        return HL_INSTRUCTION_CALL;
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return HL_INSTRUCTION_JUMP;
    case ZYDIS_CATEGORY_RET:
        return HL_INSTRUCTION_RETURN;
    default:
        return decoded->mnemonic == ZYDIS_MNEMONIC_NOP ? HL_INSTRUCTION_NOP : HL_INSTRUCTION_PLAIN;
    }
}

static bool goes_on(const ZydisDecodedInstruction *decoded)
{
    return decoded->meta.category != ZYDIS_CATEGORY_RET &&
           decoded->mnemonic != ZYDIS_MNEMONIC_JMP && decoded->mnemonic != ZYDIS_MNEMONIC_UD2 &&
           decoded->mnemonic != ZYDIS_MNEMONIC_HLT;
}

/* `base` is what a displacement counts from. */
static uint64_t reference_of(const ZydisDecodedInstruction *decoded, uint64_t base)
{
    enum { ADDRESS_BITS = 32 };
    if (decoded->raw.disp.size == ADDRESS_BITS)
        return base + decoded->raw.disp.value;
    bool loads_address =
        decoded->mnemonic == ZYDIS_MNEMONIC_MOV && decoded->raw.imm[0].size >= ADDRESS_BITS;
    return loads_address ? decoded->raw.imm[0].value.u : 0;
}

struct hl_instruction hl_instruction_at(const struct hl_binary *binary, uint64_t address)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    struct hl_text code = hl_binary_code(binary, address);
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&decoder, NULL, code.start, code.length, &decoded)))
        return (struct hl_instruction){address, address + 1, .kind = HL_INSTRUCTION_INVALID};
    uint64_t next = address + decoded.length;
    uint64_t target = decoded.raw.imm[0].is_relative ? next + decoded.raw.imm[0].value.s : 0;
    bool relative = decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE;
    return (struct hl_instruction){address,
                                   next,
                                   target,
                                   kind_of(&decoded),
                                   goes_on(&decoded),
                                   reference_of(&decoded, relative ? next : 0),
                                   relative};
}

struct hl_instructions hl_instructions_in(const struct hl_binary *binary, uint64_t address,
                                          uint64_t size)
{
    struct hl_instructions instructions = {0};
    size = MIN(size, hl_binary_code(binary, address).length);
    for (uint64_t next = address; next - address < size;) {
        struct hl_instruction instruction = hl_instruction_at(binary, next);
        *HL_PUSH(instructions) = instruction;
        next = instruction.next;
    }
    return instructions;
}
