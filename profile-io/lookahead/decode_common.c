/* Decodes the few dozen opcodes that make up nearly all of compiled code.

   In a large program most bursts meet code that no burst has run before, and it has to be decoded
   while the thread waits.  A general decoder takes microseconds for an instruction when its
   tables are not in the cache, which would be most of a burst's time.  This one has no tables.  It
   knows an instruction only in its plain form, and leaves to decode_rare.c any with an unusual
   prefix, or with one of the registers %ah to %dh.  The encodings are those of Intel's Software
   Developer's Manual, volume 2. */
#include "lookahead/insns.h"

#include <string.h>

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { OPERAND_16 = 0x66, ADDRESS_32 = 0x67, FS = 0x64, CS = 0x2e, DS = 0x3e };
enum { BND = 0xf2, REP = 0xf3, ESCAPE = 0x0f };

/* With more, and a REX prefix, an instruction could be longer than any may be. */
enum { MAX_PREFIXES = 3 };

struct decoder {
    const uint8_t *next;
    struct hl_insn insn;
    uint8_t rex, word_size, segment;
    uint8_t odd_prefix; /* one that only branches and no-ops may have here, or 0 */
    bool in_memory;     /* whether ModRM named memory, and not the register insn.base */
};

static int32_t take_signed(struct decoder *decoder, size_t size)
{
    const uint8_t *bytes = decoder->next;
    decoder->next += size;
    if (size == 1)
        return (int8_t)bytes[0];
    if (size == 2)
        return (int16_t)(bytes[0] | bytes[1] << 8);
    int32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* An operand of 8 bytes has an immediate of 4. */
static int32_t take_immediate(struct decoder *decoder)
{
    return take_signed(decoder, decoder->insn.size < 4 ? decoder->insn.size : 4);
}

static void take_prefixes(struct decoder *decoder)
{
    for (int count = 0; count < MAX_PREFIXES; count++, decoder->next++) {
        uint8_t byte = *decoder->next;
        if (byte == OPERAND_16)
            decoder->word_size = 2;
        else if (byte == FS)
            decoder->segment = HL_FS_BASE;
        else if (byte == ADDRESS_32 || byte == BND || byte == REP)
            decoder->odd_prefix = decoder->odd_prefix == ADDRESS_32 ? ADDRESS_32 : byte;
        else if (byte != CS && byte != DS)
            break;
    }
    if ((*decoder->next & 0xf0) == REX)
        decoder->rex = *decoder->next++;
    if (decoder->rex & REX_W)
        decoder->word_size = 8;
}

static uint8_t register_of(const struct decoder *decoder, unsigned bits, unsigned rex_bit)
{
    return (bits & 7) | (decoder->rex & rex_bit ? 8 : 0);
}

/* Sets the insn's `reg` and its sum.  Returns the bits of `reg`, which some opcodes use as a part
   of themselves. */
static unsigned take_modrm(struct decoder *decoder)
{
    struct hl_insn *insn = &decoder->insn;
    unsigned modrm = *decoder->next++, mode = modrm >> 6, base = modrm & 7;
    insn->reg = register_of(decoder, modrm >> 3, REX_R);
    decoder->in_memory = mode != 3;
    bool has_sib = decoder->in_memory && base == HL_RSP;
    if (has_sib) {
        unsigned sib = *decoder->next++, index = register_of(decoder, sib >> 3, REX_X);
        insn->index = index == HL_RSP ? HL_ZERO : index;
        insn->shift = sib >> 6;
        base = sib & 7;
    }
    bool has_no_base = mode == 0 && base == HL_RBP;
    insn->base = !has_no_base ? register_of(decoder, base, REX_B)
                 : has_sib    ? HL_ZERO
                              : HL_BLOCK_START;
    if (mode == 1 || mode == 2 || has_no_base)
        insn->displacement = take_signed(decoder, mode == 1 ? 1 : 4);
    if (decoder->in_memory)
        insn->segment = decoder->segment;
    return modrm >> 3 & 7;
}

/* The low bit of many opcodes chooses between a byte and a word. */
static unsigned take_sized_modrm(struct decoder *decoder, unsigned opcode)
{
    decoder->insn.size = opcode & 1 ? decoder->word_size : 1;
    return take_modrm(decoder);
}

static bool is_high_byte(const struct decoder *decoder, unsigned number)
{
    return decoder->insn.size == 1 && !decoder->rex && number >= HL_RSP && number <= HL_RDI;
}

static bool names_high_byte(const struct decoder *decoder)
{
    return is_high_byte(decoder, decoder->insn.reg) ||
           (!decoder->in_memory && is_high_byte(decoder, decoder->insn.base));
}

/* For an instruction that changes ModRM's register or memory, by insn.reg or by an immediate.  A
   register becomes the insn's `reg`, and what changes it becomes the sum. */
static enum hl_action onto_modrm(struct decoder *decoder, enum hl_action on_register,
                                 enum hl_action on_memory)
{
    struct hl_insn *insn = &decoder->insn;
    if (names_high_byte(decoder))
        return HL_STOP;
    if (decoder->in_memory)
        return on_memory;
    uint8_t destination = insn->base;
    insn->base = insn->reg;
    insn->reg = destination;
    insn->displacement = insn->immediate;
    return on_register;
}

static enum hl_action operate(struct decoder *decoder, enum hl_operation operation)
{
    decoder->insn.variant = operation;
    return onto_modrm(decoder, HL_OPERATE, HL_OPERATE_ON);
}

static enum hl_action operate_on_accumulator(struct decoder *decoder, unsigned opcode,
                                             enum hl_operation operation)
{
    decoder->insn.size = opcode & 1 ? decoder->word_size : 1;
    decoder->insn.base = HL_RAX;
    decoder->insn.immediate = take_immediate(decoder);
    return operate(decoder, operation);
}

static bool uses_carry(unsigned operation)
{
    return operation > HL_OR && operation < HL_AND;
}

/* The first 64 opcodes have six forms each of eight operations. */
static enum hl_action arithmetic(struct decoder *decoder, unsigned opcode)
{
    unsigned operation = opcode >> 3, form = opcode & 6;
    if (uses_carry(operation) || form == 6)
        return HL_STOP;
    if (form == 4)
        return operate_on_accumulator(decoder, opcode, operation);
    take_sized_modrm(decoder, opcode);
    if (form == 0)
        return operate(decoder, operation);
    decoder->insn.variant = operation;
    return names_high_byte(decoder) ? HL_STOP : decoder->in_memory ? HL_OPERATE_WITH : HL_OPERATE;
}

/* The opcodes that have ModRM and an immediate. */
static enum hl_action with_immediate(struct decoder *decoder, unsigned opcode)
{
    struct hl_insn *insn = &decoder->insn;
    unsigned extension = take_sized_modrm(decoder, opcode);
    insn->reg = HL_ZERO;
    bool is_arithmetic = opcode <= 0x83;
    if (is_arithmetic ? uses_carry(extension) : extension != 0)
        return HL_STOP;
    insn->immediate = opcode == 0x83 ? take_signed(decoder, 1) : take_immediate(decoder);
    return is_arithmetic    ? operate(decoder, extension)
           : opcode >= 0xf6 ? operate(decoder, HL_TEST)
                            : onto_modrm(decoder, HL_SET, HL_STORE);
}

static enum hl_action shift(struct decoder *decoder, bool by_one)
{
    struct hl_insn *insn = &decoder->insn;
    insn->variant = take_sized_modrm(decoder, 1);
    insn->reg = insn->base;
    insn->immediate = by_one ? 1 : take_signed(decoder, 1) & (8 * insn->size - 1);
    bool is_shift = insn->variant == HL_SHIFT_LEFT || insn->variant == HL_SHIFT_RIGHT ||
                    insn->variant == HL_SHIFT_SIGNED;
    return is_shift && !decoder->in_memory && insn->size >= 4 && insn->immediate ? HL_SHIFT
                                                                                 : HL_STOP;
}

static enum hl_action extend(struct decoder *decoder, unsigned from_size, bool is_signed)
{
    struct hl_insn *insn = &decoder->insn;
    take_modrm(decoder);
    insn->size = from_size;
    insn->variant = !is_signed                ? HL_WITH_ZEROS
                    : decoder->word_size == 8 ? HL_SIGNED_TO_64
                                              : HL_SIGNED_TO_32;
    if (decoder->word_size == 2 || (!decoder->in_memory && is_high_byte(decoder, insn->base)))
        return HL_STOP;
    return decoder->in_memory ? HL_LOAD : HL_EXTEND;
}

static enum hl_action set_to_immediate(struct decoder *decoder, unsigned opcode)
{
    struct hl_insn *insn = &decoder->insn;
    insn->reg = register_of(decoder, opcode, REX_B);
    insn->size = decoder->word_size;
    insn->displacement = take_immediate(decoder);
    if (insn->size < 8)
        return HL_SET;
    insn->immediate = take_signed(decoder, 4);
    return HL_SET_WIDE;
}

static enum hl_action relative(struct decoder *decoder, enum hl_action action, size_t size)
{
    decoder->insn.base = HL_BLOCK_START;
    decoder->insn.displacement = take_signed(decoder, size);
    decoder->odd_prefix = 0; /* A linker pads a call with ADDRESS_32 where it bypasses the GOT. */
    return action;
}

static enum hl_action indirect(struct decoder *decoder)
{
    enum { CALL = 2, JUMP = 4, PUSH = 6 };
    unsigned extension = take_modrm(decoder);
    decoder->insn.size = decoder->in_memory ? 8 : 0;
    if (decoder->odd_prefix == BND)
        decoder->odd_prefix = 0;
    return extension == CALL   ? HL_CALL
           : extension == JUMP ? HL_JUMP
           : extension == PUSH ? HL_PUSH_VALUE
                               : HL_STOP;
}

/* The instructions that always work on 64 bits. */
static enum hl_action stack_or_control(struct decoder *decoder, unsigned opcode)
{
    struct hl_insn *insn = &decoder->insn;
    if (decoder->word_size == 2)
        return HL_STOP;
    switch (opcode) {
    case 0x50 ... 0x57:
        insn->base = register_of(decoder, opcode, REX_B);
        return HL_PUSH_VALUE;
    case 0x58 ... 0x5f:
        insn->reg = register_of(decoder, opcode, REX_B);
        return HL_POP_VALUE;
    case 0x68:
    case 0x6a:
        insn->displacement = take_signed(decoder, opcode == 0x68 ? 4 : 1);
        return HL_PUSH_VALUE;
    case 0x70 ... 0x7f:
        insn->variant = opcode & 0xf;
        return relative(decoder, HL_BRANCH, 1);
    case 0xc3:
        decoder->odd_prefix = 0;
        return HL_RETURN;
    case 0xc9:
        return HL_LEAVE;
    case 0xe3: /* jrcxz */
        return decoder->odd_prefix ? HL_STOP : relative(decoder, HL_BRANCH_ON_COUNT, 1);
    case 0xe8:
        return relative(decoder, HL_CALL, 4);
    case 0xe9:
    case 0xeb:
        return relative(decoder, HL_JUMP, opcode == 0xe9 ? 4 : 1);
    case 0xff:
        return indirect(decoder);
    default:
        return HL_STOP;
    }
}

static enum hl_action escaped(struct decoder *decoder, unsigned opcode)
{
    struct hl_insn *insn = &decoder->insn;
    insn->variant = opcode & 0xf;
    switch (opcode) {
    case 0x1f: /* nop */
        take_modrm(decoder);
        return HL_SKIP;
    case 0x40 ... 0x4f:
        take_sized_modrm(decoder, 1);
        return decoder->in_memory ? HL_LOAD_IF : HL_MOVE_IF;
    case 0x80 ... 0x8f:
        return decoder->word_size == 2 ? HL_STOP : relative(decoder, HL_BRANCH, 4);
    case 0x90 ... 0x9f:
        take_sized_modrm(decoder, 0);
        insn->reg = HL_ZERO;
        return onto_modrm(decoder, HL_SET_IF, HL_STOP);
    case 0xb6: /* movzx */
    case 0xb7:
    case 0xbe: /* movsx */
    case 0xbf:
        return extend(decoder, 1 + (opcode & 1), opcode >= 0xbe);
    default:
        return HL_STOP;
    }
}

/* Returns HL_STOP for an instruction that is not common. */
static enum hl_action take_instruction(struct decoder *decoder)
{
    struct hl_insn *insn = &decoder->insn;
    unsigned opcode = *decoder->next++;
    if (opcode == ESCAPE)
        return escaped(decoder, *decoder->next++);
    switch (opcode) {
    case 0x00 ... 0x3f:
        return arithmetic(decoder, opcode);
    case 0x63: /* movslq */
        return extend(decoder, 4, true);
    case 0x80: /* arithmetic */
    case 0x81:
    case 0x83:
    case 0xc6: /* mov */
    case 0xc7:
    case 0xf6: /* test */
    case 0xf7:
        return with_immediate(decoder, opcode);
    case 0x84:
    case 0x85:
        take_sized_modrm(decoder, opcode);
        return operate(decoder, HL_TEST);
    case 0x88: /* mov */
    case 0x89:
        take_sized_modrm(decoder, opcode);
        return onto_modrm(decoder, HL_SET, HL_STORE);
    case 0x8b: /* mov */
        return extend(decoder, decoder->word_size, false);
    case 0x8d: /* lea */
        take_sized_modrm(decoder, opcode);
        insn->segment = HL_ZERO;
        return decoder->in_memory ? HL_SET : HL_STOP;
    case 0x90: /* nop or pause, unless it exchanges %r8 */
        decoder->odd_prefix = 0;
        return decoder->rex & REX_B ? HL_STOP : HL_SKIP;
    case 0xa8:
    case 0xa9:
        return operate_on_accumulator(decoder, opcode, HL_TEST);
    case 0xb8 ... 0xbf:
        return set_to_immediate(decoder, opcode);
    case 0xc1:
    case 0xd1:
        return shift(decoder, opcode == 0xd1);
    default:
        return stack_or_control(decoder, opcode);
    }
}

size_t hl_decode_common(const uint8_t *bytes, struct hl_insn *insn)
{
    static const uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
    struct decoder decoder = {bytes, hl_insn_for(HL_SKIP), .word_size = 4, .segment = HL_ZERO};
    if (!memcmp(bytes, endbr64, sizeof endbr64)) {
        decoder.next += sizeof endbr64;
    } else {
        take_prefixes(&decoder);
        decoder.insn.action = take_instruction(&decoder);
    }
    *insn = decoder.insn;
    return insn->action == HL_STOP || decoder.odd_prefix ? 0 : decoder.next - bytes;
}
