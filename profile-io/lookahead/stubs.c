/* Generates the stubs, which are small functions of machine code.

   x86 has thousands of instructions, and the processor already knows what each of them does.  So
   the look-ahead emulates only the commonest.  It wraps a copy of any other in code that connects
   it to a struct hl_machine.  The stub for "adc %rcx, 16(%rsi,%rdx,8)" is, in outline:

       restore the flags from machine.flags
       mov  machine.registers[RCX](%rip), %rcx
       adc  %rcx, machine.operand(%rip)
       save the flags in machine.flags
       ret

   Only the registers that the instruction uses are loaded, and only those that it may write are
   stored.  The instruction keeps its own prefixes, opcode and immediate, but its ModRM byte is
   rewritten so that the memory operand is the machine's `operand`.  The caller puts the data there.
   What remains of the instruction without its address is its pattern, and all instructions with one
   pattern share one stub.

   A stub follows the C calling convention: it saves the callee-saved registers that it loads.  It
   never loads the thread's %rsp, so a signal can be handled at any point of it.  The machine and
   the stubs are in one mapping, so that a 32-bit displacement from %rip reaches every field.  The
   encodings are those of Intel's Software Developer's Manual, volume 2. */
#include "lookahead/stubs.h"

#include "lookahead/allowed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The machine shares no page with the stubs.  The processor takes a store near running code for
   self-modifying code, and empties its pipeline. */
enum { MACHINE_ROOM = 8192, ARENA_SIZE = 64 << 20, LONGEST_STUB = 512 };
_Static_assert(sizeof(struct hl_machine) < MACHINE_ROOM, "the stubs would overwrite the machine");

enum { MODRM_REG = 0x38, MODRM_RIP_RELATIVE = 0x05, FS_PREFIX = 0x64, DS_PREFIX = 0x3e };
enum { CALLEE_SAVED = 1 << HL_RBX | 1 << HL_RBP | 0xf << HL_R12 };

enum direction { LOAD, STORE };

/* The bytes of an instruction.  If it has a memory operand, that is rewritten to be relative to
   %rip, and its displacement, which goes between `head` and `tail`, is left out. */
struct pattern {
    uint8_t head[ZYDIS_MAX_INSTRUCTION_LENGTH], head_length;
    uint8_t tail[sizeof(uint32_t)], tail_length; /* the immediate after that displacement */
    bool has_memory;
};
_Static_assert(sizeof(struct pattern) <= sizeof(struct hl_key), "a pattern is its own key");

/* The registers that a stub must load and store, as bit sets that are indexed by enum direction. */
struct usage {
    uint32_t general[2], vectors[2], masks[2];
    bool flags, x87;
};

bool hl_stubs_init(struct hl_stubs *stubs, struct hl_error *error)
{
    *stubs = (struct hl_stubs){0};
    if (!hl_arena_init(&stubs->arena, ARENA_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, error))
        return false;
    stubs->machine = hl_arena_take(&stubs->arena, MACHINE_ROOM);
    return true;
}

void hl_stubs_free(struct hl_stubs *stubs)
{
    hl_arena_free(&stubs->arena);
    hl_numbering_free(stubs->numbers);
    free(stubs->known.items);
}

enum hl_register hl_general_register(ZydisRegister name)
{
    name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15 ? name - ZYDIS_REGISTER_RAX
                                                                    : HL_ZERO;
}

/* ---- What the instruction is, and what it uses ---- */

static struct pattern pattern_of(const struct hl_decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    struct pattern pattern = {.head_length = instruction->length};
    for (size_t i = 0; i < instruction->operand_count; i++)
        pattern.has_memory |= decoded->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY;
    if (pattern.has_memory) {
        pattern.head_length = instruction->raw.modrm.offset + 1;
        size_t tail = pattern.head_length + !!(instruction->attributes & ZYDIS_ATTRIB_HAS_SIB) +
                      instruction->raw.disp.size / 8;
        pattern.tail_length = instruction->length - tail;
        memcpy(pattern.tail, decoded->bytes + tail, pattern.tail_length);
    }
    memcpy(pattern.head, decoded->bytes, pattern.head_length);
    if (pattern.has_memory) {
        uint8_t *modrm = &pattern.head[instruction->raw.modrm.offset];
        *modrm = (*modrm & MODRM_REG) | MODRM_RIP_RELATIVE;
    }
    for (size_t i = 0; i < instruction->raw.prefix_count; i++)
        if ((pattern.head[i] & ~1) == FS_PREFIX) /* or GS */
            pattern.head[i] = DS_PREFIX;
    return pattern;
}

static void note_register(struct usage *usage, const ZydisDecodedOperand *operand)
{
    ZydisRegister name = operand->reg.value;
    ZydisRegisterClass class = ZydisRegisterGetClass(name);
    enum hl_register general = hl_general_register(name);
    usage->flags |= class == ZYDIS_REGCLASS_FLAGS;
    uint32_t *sets = general != HL_ZERO                                           ? usage->general
                     : class == ZYDIS_REGCLASS_MASK                               ? usage->masks
                     : class >= ZYDIS_REGCLASS_XMM && class <= ZYDIS_REGCLASS_ZMM ? usage->vectors
                                                                                  : NULL;
    if (!sets)
        return;
    uint32_t bit = 1U << (general != HL_ZERO ? (int)general : ZydisRegisterGetId(name));
    /* A register that is only written is loaded too, since the write may be to a part of it. */
    sets[LOAD] |= bit;
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        sets[STORE] |= bit;
}

static struct usage usage_of(const struct hl_decoded *decoded)
{
    ZydisInstructionCategory category = decoded->instruction.meta.category;
    struct usage usage = {.x87 = category == ZYDIS_CATEGORY_X87_ALU ||
                                 category == ZYDIS_CATEGORY_FCMOV};
    for (size_t i = 0; i < decoded->instruction.operand_count; i++)
        if (decoded->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER)
            note_register(&usage, &decoded->operands[i]);
    return usage;
}

/* ---- Machine code ---- */

static void emit(struct hl_stubs *stubs, const void *bytes, size_t count)
{
    stubs->arena.next = mempcpy(stubs->arena.next, bytes, count);
}

#define EMIT(stubs, ...)                                                                           \
    emit(stubs, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void emit_displacement(struct hl_stubs *stubs, const void *field, size_t bytes_after)
{
    int32_t distance =
        (int32_t)((const uint8_t *)field - (stubs->arena.next + sizeof distance + bytes_after));
    emit(stubs, &distance, sizeof distance);
}

/* Ends an instruction whose operands are a register and a field of the machine. */
static void emit_operands(struct hl_stubs *stubs, unsigned number, const void *field)
{
    EMIT(stubs, (number << 3 & MODRM_REG) | MODRM_RIP_RELATIVE);
    emit_displacement(stubs, field, 0);
}

static void move_general(struct hl_stubs *stubs, enum direction direction, unsigned number,
                         const uint64_t *field)
{
    EMIT(stubs, number & 8 ? 0x4c : 0x48, direction == LOAD ? 0x8b : 0x89); /* mov */
    emit_operands(stubs, number, field);
}

static void move_vector(struct hl_stubs *stubs, enum direction direction, unsigned number,
                        unsigned size)
{
    uint8_t low = number & 8 ? 0 : 0x80, below_16 = number & 16 ? 0 : 0x10;
    if (size == HL_VECTOR_SIZE)
        EMIT(stubs, 0x62, low | below_16 | 0x61, 0x7c, 0x48);
    else if (size == HL_VECTOR_SIZE / 2)
        EMIT(stubs, 0xc5, low | 0x7c);
    else
        EMIT(stubs, low ? 0x40 : 0x44, 0x0f);
    EMIT(stubs, direction == LOAD ? 0x10 : 0x11); /* movups */
    emit_operands(stubs, number, stubs->machine->vectors[number]);
}

static void move_registers(struct hl_stubs *stubs, enum direction direction,
                           const struct usage *usage, unsigned vector_size)
{
    struct hl_machine *machine = stubs->machine;
    for (unsigned i = 0; i < HL_VECTORS; i++) {
        if (usage->general[direction] >> i & 1)
            move_general(stubs, direction, i, &machine->registers[i]);
        if (usage->vectors[direction] >> i & 1)
            move_vector(stubs, direction, i, vector_size);
        if (usage->masks[direction] >> i & 1) {
            EMIT(stubs, 0xc4, 0xe1, 0xf8, direction == LOAD ? 0x90 : 0x91); /* kmovq */
            emit_operands(stubs, i, &machine->masks[i]);
        }
    }
}

static void emit_entry(struct hl_stubs *stubs, const struct usage *usage)
{
    for (unsigned i = 0; i < HL_GENERAL_REGISTERS; i++)
        if ((usage->general[LOAD] & CALLEE_SAVED) >> i & 1)
            EMIT(stubs, 0x40 | i >> 3, 0x50 | (i & 7)); /* push */
    if (usage->x87) {
        EMIT(stubs, 0x48, 0x0f, 0xae); /* fxrstor64 */
        emit_operands(stubs, 1, stubs->machine->x87);
    }
    if (usage->flags) {
        EMIT(stubs, 0x0f, 0xb7); /* movzwl */
        emit_operands(stubs, HL_RAX, &stubs->machine->flags);
        EMIT(stubs, 0x04, 0x7f, 0x9e); /* add $127, %al; sahf */
    }
}

static void emit_exit(struct hl_stubs *stubs, const struct usage *usage)
{
    if (usage->flags) {
        EMIT(stubs, 0x9f, 0x0f, 0x90, 0xc0, 0x66, 0x89); /* lahf; seto %al; movw */
        emit_operands(stubs, HL_RAX, &stubs->machine->flags);
    }
    if (usage->x87) {
        EMIT(stubs, 0x48, 0x0f, 0xae); /* fxsave64 */
        emit_operands(stubs, 0, stubs->machine->x87);
        EMIT(stubs, 0xdb, 0xe3); /* fninit */
    }
    for (unsigned i = HL_GENERAL_REGISTERS; i--;)
        if ((usage->general[LOAD] & CALLEE_SAVED) >> i & 1)
            EMIT(stubs, 0x40 | i >> 3, 0x58 | (i & 7)); /* pop */
    EMIT(stubs, 0xc3);
}

static int32_t emit_stub(struct hl_stubs *stubs, const struct hl_decoded *decoded,
                         const struct pattern *pattern)
{
    const uint8_t *stub = stubs->arena.next;
    struct usage usage = usage_of(decoded);
    /* An SSE instruction leaves the upper part of a wider register alone, so 16 bytes are enough.
       AVX and AVX-512 clear that part, so the whole register has to be stored. */
    bool is_legacy = decoded->instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    unsigned vector_size = is_legacy ? HL_VECTOR_SIZE / 4 : hl_machine_vector_size();

    emit_entry(stubs, &usage);
    move_registers(stubs, LOAD, &usage, vector_size);
    emit(stubs, pattern->head, pattern->head_length);
    if (pattern->has_memory)
        emit_displacement(stubs, stubs->machine->operand, pattern->tail_length);
    emit(stubs, pattern->tail, pattern->tail_length);
    move_registers(stubs, STORE, &usage, vector_size);
    if (usage.vectors[LOAD] && !is_legacy)
        EMIT(stubs, 0xc5, 0xf8, 0x77); /* vzeroupper */
    emit_exit(stubs, &usage);
    assert(stubs->arena.next - stub <= LONGEST_STUB);
    return (int32_t)(stub - (const uint8_t *)stubs->machine);
}

int32_t hl_stub_for(struct hl_stubs *stubs, const struct hl_decoded *decoded)
{
    if (!hl_only_computes(decoded))
        return 0;
    struct pattern pattern = pattern_of(decoded);
    struct hl_key key = {0};
    memcpy(&key, &pattern, sizeof pattern);
    size_t number = hl_number(&stubs->numbers, key);
    if (number == stubs->known.count)
        *HL_PUSH(stubs->known) = stubs->arena.end - stubs->arena.next < LONGEST_STUB
                                     ? 0
                                     : emit_stub(stubs, decoded, &pattern);
    return stubs->known.items[number];
}
