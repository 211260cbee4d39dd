#include "sched/chain.h"

enum file { OTHER, GENERAL, VECTOR, MASK };

/* Registers by their number in the encoding.  r15 takes a second result; xmm0 is left to the
   instructions that name it implicitly. */
static const struct pool {
    size_t size;
    uint8_t results[13], constants[2];
} pools[] = {
    [GENERAL] = {10, {0, 3, 5, 8, 9, 10, 11, 12, 13, 14}, {1, 2}},
    [VECTOR] = {13, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}, {14, 15}},
    [MASK] = {5, {1, 2, 3, 4, 5}, {6, 7}},
};
enum { SPARE_RESULT = 15, FIRST_HIGH_BYTE = 4 };

#define EACH_OPERAND(operand, decoded)                                                             \
    for (const ZydisDecodedOperand *operand = (decoded)->operands;                                 \
         operand < (decoded)->operands + (decoded)->instruction.operand_count; operand++)

static enum file file_of(ZydisRegister value)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(value);
    if (class >= ZYDIS_REGCLASS_GPR8 && class <= ZYDIS_REGCLASS_GPR64)
        return GENERAL;
    if (class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM)
        return VECTOR;
    return class == ZYDIS_REGCLASS_MASK ? MASK : OTHER;
}

/* Register `number`, of the same kind and width as `like`. */
static ZydisRegister renumber(ZydisRegister like, uint8_t number)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(like);
    bool past_high_bytes = class == ZYDIS_REGCLASS_GPR8 && number >= FIRST_HIGH_BYTE;
    return ZydisRegisterEncode(class, past_high_bytes ? number + FIRST_HIGH_BYTE : number);
}

static ZydisRegister whole(ZydisRegister value)
{
    return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, value);
}

static bool writes(const ZydisDecodedOperand *operand)
{
    return operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
}

/* What is written only sometimes is also an input. */
static bool reads(const ZydisDecodedOperand *operand)
{
    return operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE);
}

static enum file operand_file(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? file_of(operand->reg.value) : OTHER;
}

/* The short encodings for the accumulator have long ones for any register. */
static bool can_rename(const ZydisDecodedOperand *operand)
{
    return operand_file(operand) != OTHER && operand->encoding != ZYDIS_OPERAND_ENCODING_MASK &&
           (operand->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT ||
            (operand->visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT &&
             whole(operand->reg.value) == ZYDIS_REGISTER_RAX));
}

static bool touches_memory(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN;
}

static const ZydisDecodedOperand *result_of(const struct hl_disassembly *decoded)
{
    EACH_OPERAND(operand, decoded)
    if (can_rename(operand) && writes(operand))
        return operand;
    return NULL;
}

/* As mul and div do with rax. */
static bool updates_fixed_register(const struct hl_disassembly *decoded)
{
    bool reads_rax = false, writes_rax = false;
    EACH_OPERAND(operand, decoded)
    if (operand_file(operand) == GENERAL && !can_rename(operand) &&
        whole(operand->reg.value) == ZYDIS_REGISTER_RAX) {
        reads_rax |= reads(operand);
        writes_rax |= writes(operand);
    }
    return reads_rax && writes_rax;
}

static const char *operand_obstacle(const ZydisDecodedOperand *operand)
{
    bool hidden = operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && hidden)
        return "it addresses memory implicitly";
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB)
        return "it gathers or scatters";
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return NULL;
    ZydisRegister value = operand->reg.value;
    if (hidden && value == ZYDIS_REGISTER_RSP)
        return "it uses the stack";
    if (!hidden && value >= ZYDIS_REGISTER_AH && value <= ZYDIS_REGISTER_BH)
        return "it names a high byte";
    if (file_of(value) == OTHER && ZydisRegisterGetClass(value) != ZYDIS_REGCLASS_FLAGS)
        return "it uses an x87, MMX or control register";
    if (hidden && file_of(value) == GENERAL && whole(value) != ZYDIS_REGISTER_RAX &&
        whole(value) != ZYDIS_REGISTER_RCX && whole(value) != ZYDIS_REGISTER_RDX)
        return "it uses a fixed register";
    return NULL;
}

const char *hl_chain_obstacle(const struct hl_disassembly *decoded)
{
    switch (decoded->instruction.meta.category) {
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return "it transfers control";
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_IO:
    case ZYDIS_CATEGORY_RDWRFSGS:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSRET:
    case ZYDIS_CATEGORY_SYSTEM:
        return "it involves the system";
    default:
        break;
    }
    EACH_OPERAND(operand, decoded)
    if (operand_obstacle(operand))
        return operand_obstacle(operand);
    return NULL;
}

static enum hl_link choose(enum hl_link link, const char *text, const char **description)
{
    *description = text;
    return link;
}

enum hl_link hl_chain_link(const struct hl_disassembly *decoded, const char **description)
{
    const ZydisDecodedOperand *result = result_of(decoded);
    enum file file = result ? operand_file(result) : GENERAL;
    bool loads = false, stores = false, has_input = false, crosses = false;
    EACH_OPERAND(operand, decoded)
    {
        if (touches_memory(operand)) {
            *(writes(operand) ? &stores : &loads) = true;
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            has_input |= file_of(operand->mem.base) || file_of(operand->mem.index);
        } else if (can_rename(operand) && reads(operand)) {
            has_input = true;
            crosses |= operand_file(operand) != file;
        }
    }
    if (stores)
        return choose(HL_UNLINKED, "no chain: the result is in memory", description);
    if (crosses || (loads && file != GENERAL))
        return choose(HL_UNLINKED, "no chain: input and result are in different register files",
                      description);
    if (loads && result) /* GCC's figure includes the load, so ours has to */
        return choose(HL_LINK_ADDRESS, "through the address", description);
    if (!loads && ((result && has_input) || updates_fixed_register(decoded)))
        return choose(HL_LINK_REGISTER, "through a register", description);
    const ZydisAccessedFlags *flags = decoded->instruction.cpu_flags;
    if (!loads && has_input && (flags->modified | flags->set_0) & ZYDIS_CPUFLAG_CF)
        return choose(HL_LINK_FLAGS, "through the flags", description);
    return choose(HL_UNLINKED, "no chain: the result cannot be made an input", description);
}

bool hl_chain_can_unlink(const struct hl_disassembly *decoded)
{
    const ZydisAccessedFlags *flags = decoded->instruction.cpu_flags;
    size_t updated = 0;
    EACH_OPERAND(operand, decoded)
    updated += can_rename(operand) && reads(operand) && writes(operand);
    return updated < 2 && !(flags->tested & flags->modified) && !updates_fixed_register(decoded);
}

/* The registers for one copy's inputs, in turn. */
struct inputs {
    bool link_is_due;
    size_t constants_used;
};

static void rename_input(ZydisRegister *value, struct inputs *inputs)
{
    if (file_of(*value) == OTHER)
        return;
    const struct pool *pool = &pools[file_of(*value)];
    *value = renumber(*value, inputs->link_is_due ? pool->results[0]
                                                  : pool->constants[inputs->constants_used++ % 2]);
    inputs->link_is_due = false;
}

/* Never with an index, which costs some CPUs a cycle. */
static void aim_at_slot(ZydisEncoderOperand *operand, enum hl_link link, size_t position,
                        const void *memory)
{
    bool absolute = link == HL_LINK_ADDRESS;
    operand->mem.base = absolute ? ZYDIS_REGISTER_RAX : ZYDIS_REGISTER_RSI;
    operand->mem.index = ZYDIS_REGISTER_NONE;
    operand->mem.scale = 0;
    operand->mem.displacement = (int64_t)(position % HL_MEMORY_SLOTS * HL_MEMORY_SLOT_SIZE) +
                                (absolute ? (intptr_t)memory : 0);
}

bool hl_chain_copy(const struct hl_disassembly *decoded, enum hl_link link, size_t position,
                   const void *memory, ZydisEncoderRequest *request)
{
    if (!ZYAN_SUCCESS(ZydisEncoderDecodedInstructionToEncoderRequest(
            &decoded->instruction, decoded->operands, decoded->instruction.operand_count_visible,
            request)))
        return false;
    request->prefixes &= ZYDIS_ATTRIB_HAS_LOCK;
    request->address_size_hint = ZYDIS_ADDRESS_SIZE_HINT_NONE;

    /* Only one input may be the result, or `xor a, a` and its kin would break the chain. */
    const ZydisDecodedOperand *result = result_of(decoded);
    bool is_linked = (result && reads(result)) || updates_fixed_register(decoded);
    struct inputs inputs = {link == HL_LINK_FLAGS || (link == HL_LINK_REGISTER && !is_linked), 0};
    for (size_t i = 0; i < request->operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        ZydisEncoderOperand *copy = &request->operands[i];
        if (touches_memory(operand)) {
            aim_at_slot(copy, link, position, memory);
        } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            rename_input(&copy->mem.base, &inputs);
            rename_input(&copy->mem.index, &inputs);
        } else if (operand == result) {
            const struct pool *pool = &pools[operand_file(result)];
            copy->reg.value =
                renumber(copy->reg.value, pool->results[link ? 0 : position % pool->size]);
        } else if (can_rename(operand) && writes(operand)) {
            copy->reg.value = renumber(copy->reg.value, SPARE_RESULT);
        } else if (can_rename(operand)) {
            rename_input(&copy->reg.value, &inputs);
        }
    }
    return true;
}
