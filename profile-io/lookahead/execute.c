/* The interpreter of the look-ahead.  It computes every address, moves all data to and from the
   page cache, and does the commonest arithmetic (arithmetic.h).  The rest is left to stubs.  For
   "adc %rax, (%rsi)" it copies the eight bytes at %rsi into the machine's `operand`, calls the stub
   that adds %rax to `operand` and sets the flags, and copies the result back. */
#include "lookahead/execute.h"

#include "lookahead/arithmetic.h"
#include "lookahead/stubs.h"

#include <string.h>
#include <sys/param.h>

#define INLINE static inline __attribute__((always_inline))

/* ---- Memory ---- */

static bool memory_failed(struct hl_execution *execution)
{
    bool is_full = execution->page_cache.count == HL_MAX_CACHED_PAGES;
    return hl_end_with(execution, is_full ? HL_END_FULL : HL_END_UNREADABLE);
}

static bool read_bytes(struct hl_execution *execution, uint64_t address, void *value, size_t size)
{
    return hl_page_cache_read(&execution->page_cache, address, value, size) ||
           memory_failed(execution);
}

static bool write_bytes(struct hl_execution *execution, uint64_t address, const void *value,
                        size_t size)
{
    return hl_page_cache_write(&execution->page_cache, address, value, size) ||
           memory_failed(execution);
}

/* These two move a whole word whatever the size, which saves a branch on it.  So only the low
   `size` bytes of a loaded value mean anything. */
INLINE bool load(struct hl_execution *execution, uint64_t address, unsigned size, uint64_t *value)
{
    execution->timing.has_stalled |= hl_time_access(&execution->timing, address);
    const uint8_t *copy = hl_page_cache_peek(&execution->page_cache, address, sizeof *value);
    uint64_t fetched = 0;
    if (!copy && !read_bytes(execution, address, &fetched, size))
        return false;
    memcpy(value, copy ? (const void *)copy : &fetched, sizeof *value);
    return true;
}

INLINE bool store(struct hl_execution *execution, uint64_t address, unsigned size, uint64_t value)
{
    hl_time_access(&execution->timing, address);
    uint8_t *copy = hl_page_cache_peek(&execution->page_cache, address, sizeof value);
    if (!copy)
        return write_bytes(execution, address, &(uint64_t){value}, size);
    uint64_t word;
    memcpy(&word, copy, sizeof word);
    word ^= (word ^ value) & hl_mask_of(size);
    memcpy(copy, &word, sizeof word);
    return true;
}

static bool push(struct hl_execution *execution, uint64_t value)
{
    return store(execution, execution->machine->registers[HL_RSP] -= sizeof value, sizeof value,
                 value);
}

static bool pop(struct hl_execution *execution, uint64_t *value)
{
    uint64_t top = execution->machine->registers[HL_RSP];
    execution->machine->registers[HL_RSP] += sizeof *value;
    return load(execution, top, sizeof *value, value);
}

INLINE uint64_t sum_of(const uint64_t *registers, const struct hl_insn *insn)
{
    return insn->displacement + registers[insn->base] + (registers[insn->index] << insn->shift) +
           registers[insn->segment];
}

/* What is pushed, or jumped to. */
static bool evaluate(struct hl_execution *execution, const struct hl_insn *insn, uint64_t *value)
{
    *value = sum_of(execution->machine->registers, insn);
    return !insn->size || load(execution, *value, sizeof *value, value);
}

/* ---- The rarer insns ---- */

/* Even a store reads its operand first, since a masked store leaves some of the bytes as they
   were. */
static bool run_stub(struct hl_execution *execution, const struct hl_insn *insn, uint64_t address)
{
    struct hl_machine *machine = execution->machine;
    hl_time(&execution->timing, insn->variant, 1);
    if (insn->action != HL_STUB) {
        hl_time_access(&execution->timing, address);
        if (!read_bytes(execution, address, machine->operand, insn->size))
            return false;
    }
    hl_run_stub(machine, insn->immediate);
    return insn->action != HL_STUB_MODIFIES ||
           write_bytes(execution, address, machine->operand, insn->size);
}

static bool test_bit(struct hl_execution *execution, const struct hl_insn *insn, uint64_t string)
{
    struct hl_machine *machine = execution->machine;
    int64_t number =
        (int64_t)hl_extended(machine->registers[insn->reg], insn->size, HL_SIGNED_TO_64);
    uint64_t address = string + (number >> 3), bit = 1U << (number & 7), byte;
    if (!load(execution, address, 1, &byte))
        return false;
    machine->flags = (machine->flags & ~HL_CARRY) | (byte & bit ? HL_CARRY : 0);
    const uint64_t results[] = {[HL_KEEP_BIT] = byte,
                                [HL_SET_BIT] = byte | bit,
                                [HL_CLEAR_BIT] = byte & ~bit,
                                [HL_FLIP_BIT] = byte ^ bit};
    return store(execution, address, 1, results[insn->variant]);
}

/* Moves a cache line at a time, unless a copy would then miss its own stores.  A string that
   outlasts the burst need not be moved at all. */
static bool run_string(struct hl_execution *execution, const struct hl_insn *insn)
{
    uint64_t *registers = execution->machine->registers;
    bool repeats = insn->variant, copies = insn->action == HL_COPY_STRING;
    size_t left = repeats ? MIN(registers[HL_RCX], UINT32_MAX) * insn->size : insn->size;
    hl_time(&execution->timing, HL_STRING, repeats);
    hl_time(&execution->timing, HL_STRING_LINE, left / HL_LINE_SIZE);
    if (hl_time_is_up(&execution->timing))
        return hl_end_with(execution, HL_END_COMPLETE);

    uint8_t line[HL_LINE_SIZE];
    for (size_t i = 0; i < sizeof line; i++)
        line[i] = registers[HL_RAX] >> 8 * (i & (insn->size - 1));
    size_t step =
        copies && registers[HL_RDI] - registers[HL_RSI] < sizeof line ? insn->size : sizeof line;
    for (size_t part; (part = MIN(left, step)); left -= part) {
        if (hl_is_late(&execution->deadline, execution->page_cache.count))
            return hl_end_with(execution, HL_END_DEADLINE);
        if ((copies && !read_bytes(execution, registers[HL_RSI], line, part)) ||
            !write_bytes(execution, registers[HL_RDI], line, part))
            return false;
        registers[HL_RSI] += copies ? part : 0;
        registers[HL_RDI] += part;
    }
    if (repeats)
        registers[HL_RCX] = 0;
    return true;
}

/* The dynamic linker saves the vector registers while it binds a symbol.  Its own code changes only
   their SSE parts, which are at the same place in every layout of the area. */
static bool move_vectors(struct hl_execution *execution, const struct hl_insn *insn, uint64_t area)
{
    enum { FIRST_XMM = 160, XMM_SIZE = 16, XMM_COUNT = 16 };
    for (size_t i = 0; i < XMM_COUNT; i++) {
        uint64_t address = area + FIRST_XMM + i * XMM_SIZE;
        uint8_t *vector = execution->machine->vectors[i];
        if (!(insn->action == HL_SAVE_VECTORS ? write_bytes(execution, address, vector, XMM_SIZE)
                                              : read_bytes(execution, address, vector, XMM_SIZE)))
            return false;
    }
    return true;
}

/* ---- Blocks ---- */

INLINE void operate_on_register(struct hl_machine *machine, const struct hl_insn *insn,
                                uint64_t right)
{
    uint64_t left = machine->registers[insn->reg];
    uint64_t result = hl_operate(insn->variant, left, right, insn->size, &machine->flags);
    uint64_t changes = (uint64_t)hl_only_sets_flags(insn->variant) - 1;
    machine->registers[insn->reg] ^= (left ^ hl_written(left, result, insn->size)) & changes;
}

INLINE void move_if(struct hl_execution *execution, const struct hl_insn *insn, uint64_t value)
{
    struct hl_burst *burst = execution->burst;
    uint64_t *reg = &execution->machine->registers[insn->reg];
    bool moves = hl_holds(insn->variant, execution->machine->flags);
    *reg = hl_written(*reg, moves ? value : *reg, insn->size);
    if (burst->selects.count < HL_BURST_RANGES)
        burst->selects.items[burst->selects.count++] =
            (struct hl_burst_select){execution->block_address + insn->immediate, burst->count,
                                     burst->branches.count, moves, execution->timing.has_stalled};
}

INLINE bool run_plain_insn(struct hl_execution *execution, struct hl_machine *machine,
                           const struct hl_insn *insn)
{
    uint64_t *reg = &machine->registers[insn->reg], sum = sum_of(machine->registers, insn), value;
    switch (insn->action) {
    case HL_SET:
        *reg = hl_written(*reg, sum, insn->size);
        return true;
    case HL_SET_WIDE:
        *reg = (uint64_t)insn->immediate << 32 | (uint32_t)insn->displacement;
        return true;
    case HL_EXTEND:
        *reg = hl_extended(sum, insn->size, insn->variant);
        return true;
    case HL_LOAD:
        if (!load(execution, sum, insn->size, &value))
            return false;
        *reg = hl_extended(value, insn->size, insn->variant);
        return true;
    case HL_STORE:
        return store(execution, sum, insn->size, *reg + insn->immediate);
    case HL_OPERATE:
        operate_on_register(machine, insn, sum);
        return true;
    case HL_OPERATE_WITH:
        if (!load(execution, sum, insn->size, &value))
            return false;
        operate_on_register(machine, insn, value);
        return true;
    case HL_OPERATE_ON:
        if (!load(execution, sum, insn->size, &value))
            return false;
        value =
            hl_operate(insn->variant, value, *reg + insn->immediate, insn->size, &machine->flags);
        return hl_only_sets_flags(insn->variant) || store(execution, sum, insn->size, value);
    case HL_SHIFT:
        *reg = hl_shifted(insn->variant, *reg, insn->immediate, insn->size, &machine->flags);
        return true;
    case HL_SET_IF:
        *reg = hl_written(*reg, hl_holds(insn->variant, machine->flags), 1);
        return true;
    case HL_MOVE_IF:
        move_if(execution, insn, sum);
        return true;
    case HL_LOAD_IF:
        if (!load(execution, sum, insn->size, &value))
            return false;
        move_if(execution, insn, value);
        return true;
    case HL_PUSH_VALUE:
        return evaluate(execution, insn, &value) && push(execution, value);
    case HL_POP_VALUE:
        return pop(execution, reg);
    case HL_LEAVE:
        machine->registers[HL_RSP] = machine->registers[HL_RBP];
        return pop(execution, &machine->registers[HL_RBP]);
    case HL_STUB:
    case HL_STUB_READS:
    case HL_STUB_MODIFIES:
        return run_stub(execution, insn, sum);
    case HL_TEST_BIT:
        return test_bit(execution, insn, sum);
    case HL_COPY_STRING:
    case HL_FILL_STRING:
        return run_string(execution, insn);
    case HL_SAVE_VECTORS:
    case HL_RESTORE_VECTORS:
        return move_vectors(execution, insn, sum);
    default:
        return true;
    }
}

bool hl_execute(struct hl_execution *execution, const struct hl_insn *insn,
                const struct hl_insn *end)
{
    struct hl_machine *machine = execution->machine;
    for (; insn < end; insn++)
        if (!run_plain_insn(execution, machine, insn))
            return false;
    return true;
}

bool hl_execute_branch(struct hl_execution *execution, const struct hl_insn *insn,
                       enum hl_branch_kind *kind)
{
    struct hl_machine *machine = execution->machine;
    uint64_t next = machine->address;
    bool is_direct = insn->base == HL_BLOCK_START && !insn->size;
    switch (insn->action) {
    case HL_BRANCH:
    case HL_BRANCH_ON_COUNT: {
        bool is_taken = insn->action == HL_BRANCH ? hl_holds(insn->variant, machine->flags)
                                                  : !machine->registers[HL_RCX];
        *kind = is_taken ? HL_BRANCH_TAKEN : HL_BRANCH_NOT_TAKEN;
        machine->address = is_taken ? sum_of(machine->registers, insn) : next;
        return true;
    }
    case HL_JUMP:
        *kind = is_direct ? HL_DIRECT_JUMP : HL_INDIRECT_JUMP;
        return evaluate(execution, insn, &machine->address);
    case HL_CALL:
        *kind = is_direct ? HL_DIRECT_CALL : HL_INDIRECT_CALL;
        return evaluate(execution, insn, &machine->address) && push(execution, next);
    case HL_RETURN:
        *kind = HL_RETURNS;
        return pop(execution, &machine->address);
    case HL_SYSTEM_CALL:
        return hl_end_with(execution, HL_END_SYSTEM_CALL);
    default:
        return hl_end_with(execution, HL_END_INSTRUCTION);
    }
}
