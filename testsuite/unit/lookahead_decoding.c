/* The look-ahead's own decoder and arithmetic agree with Zydis and with the processor. */
#include "lookahead/execute.h"
#include "lookahead/stubs.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct outcome {
    uint64_t registers[HL_GENERAL_REGISTERS];
    uint8_t memory[2 * sizeof(uint64_t)];
    unsigned flags;
};

static unsigned short seed[3];

static size_t below(size_t limit)
{
    return (size_t)nrand48(seed) % limit;
}

/* Often one at which some size carries or overflows. */
static uint64_t random_value(void)
{
    uint64_t any = (uint64_t)jrand48(seed) << 32 ^ (uint64_t)jrand48(seed);
    return below(2) ? any : (UINT64_C(1) << ((8 << below(4)) - 1) << below(2)) - below(2);
}

static void random_instruction(uint8_t *bytes)
{
    static const uint8_t prefixes[] = {0x66, 0x66, 0x67, 0x64, 0x65, 0x2e, 0x3e, 0xf2, 0xf3, 0xf0};
    for (size_t i = 0; i < HL_LONGEST_INSTRUCTION; i++)
        bytes[i] = below(256);
    for (size_t i = 0; i < 5 && !below(4); i++)
        *bytes++ = prefixes[below(sizeof prefixes)];
    if (below(2))
        *bytes++ = 0x40 + below(16);
    if (!below(4))
        *bytes = 0x0f;
}

static uint64_t address_of(const struct hl_insn *insn, const uint64_t *registers)
{
    return insn->displacement + registers[insn->base] + (registers[insn->index] << insn->shift) +
           registers[insn->segment];
}

/* A memory operand is moved to `start->memory`, by way of the segment. */
static struct outcome outcome_of(struct hl_execution *execution, struct hl_insn insn,
                                 bool uses_memory, const struct outcome *start)
{
    struct hl_machine *machine = execution->machine;
    memcpy(machine->registers, start->registers, sizeof start->registers);
    machine->flags = start->flags;
    if (uses_memory) {
        insn.segment = HL_FS_BASE;
        machine->registers[HL_FS_BASE] +=
            (uintptr_t)start->memory - address_of(&insn, machine->registers);
    }
    hl_page_cache_reset(&execution->page_cache, execution->page_cache.space);
    assert_true(hl_execute(execution, &insn, &insn + 1));
    struct outcome outcome = {.flags = machine->flags};
    memcpy(outcome.registers, machine->registers, sizeof outcome.registers);
    assert_true(hl_page_cache_read(&execution->page_cache, (uintptr_t)start->memory, outcome.memory,
                                   sizeof outcome.memory));
    return outcome;
}

static void compare(struct hl_execution *execution, struct hl_insn own, struct hl_insn by_stub)
{
    unsigned flags = HL_OVERFLOW | HL_CARRY | HL_PARITY | HL_ZERO_FLAG | HL_SIGN;
    struct outcome start = {.flags = below(1 << 16) & flags};
    for (size_t i = 0; i < HL_GENERAL_REGISTERS; i++)
        start.registers[i] = random_value();
    memcpy(start.memory, (uint64_t[]){random_value(), random_value()}, sizeof start.memory);
    bool uses_memory = by_stub.action != HL_STUB;
    if (uses_memory) {
        uint64_t *registers = execution->machine->registers;
        registers[HL_BLOCK_START] = random_value();
        assert_int_equal(address_of(&own, registers), address_of(&by_stub, registers));
    }
    struct outcome ours = outcome_of(execution, own, uses_memory, &start);
    struct outcome theirs = outcome_of(execution, by_stub, uses_memory, &start);
    if (own.action == HL_SHIFT && own.immediate > 1)
        flags &= ~HL_OVERFLOW;
    assert_memory_equal(ours.registers, theirs.registers, sizeof ours.registers);
    assert_memory_equal(ours.memory, theirs.memory, sizeof ours.memory);
    assert_int_equal(ours.flags & flags, theirs.flags & flags);
}

static void random_instructions_do_as_on_the_processor(void **state)
{
    (void)state;
    if (!hl_machine_vector_size()) {
        skip();
        return;
    }
    struct hl_stubs stubs;
    assert_true(hl_stubs_init(&stubs, &(struct hl_error){0}));
    static struct hl_execution execution;
    struct hl_address_space space = {0};
    hl_address_space_visit(&space, getpid(), open("/proc/self/mem", O_RDONLY));
    static struct hl_burst burst;
    static struct hl_burst_select selects[HL_BURST_RANGES];
    burst.selects.items = selects;
    execution.burst = &burst;
    execution.machine = stubs.machine;
    execution.page_cache.space = &space;

    size_t compared[HL_STOP] = {0};
    for (int tries = 0; tries < 200000; tries++) {
        uint8_t bytes[HL_LONGEST_INSTRUCTION];
        struct hl_insn own, by_stub;
        random_instruction(bytes);
        size_t length = hl_decode_common(bytes, &own);
        if (!length)
            continue;
        assert_int_equal(length, hl_decode_rare(bytes, &stubs, &by_stub));
        if (by_stub.action >= HL_STUB && by_stub.action <= HL_STUB_MODIFIES) {
            compare(&execution, own, by_stub);
            compared[own.action]++;
        }
    }
    for (size_t action = HL_SET; action <= HL_MOVE_IF; action++)
        assert_true(compared[action] > 50);
    close(space.memory);
    hl_address_space_free(&space);
    hl_stubs_free(&stubs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_instructions_do_as_on_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
