/* Where a burst ends, and why.  The look-ahead is put to functions of this very process. */
#include "lookahead/lookahead.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#ifdef __x86_64__

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* A routine gets its arguments in %rdi and %rsi, and returns to a system call. */
#define ROUTINE(name, code)                                                                        \
    extern const char name[];                                                                      \
    __asm__(".pushsection .text\n" #name ": " code "; ret\n.popsection")

ROUTINE(finish, "syscall");
ROUTINE(pad_call, ".byte 0x67; call 1f; inc %rax; ret; 1: mov $41, %eax");
ROUTINE(count_down, "mov %rdi, %rcx; 1: jrcxz 2f; pause; inc %rax; dec %rcx; jmp 1b; 2: rdtsc;"
                    "mov %rcx, %rax");
ROUTINE(flip_bit, "btc %rsi, (%rdi); setc %al; bt %rsi, (%rdi); setc %ah");
ROUTINE(smear, "mov %rsi, %rcx; mov %rdi, %rsi; inc %rdi; rep movsb; movzbl -1(%rdi), %eax");
ROUTINE(fill, "mov %rsi, %rcx; mov $0x01020304, %eax; rep stosl; mov -6(%rdi), %eax");
ROUTINE(save_vectors, "movq %rsi, %xmm1; fxsave (%rdi); pxor %xmm1, %xmm1; fxrstor (%rdi);"
                      "movq %xmm1, %rax");
ROUTINE(divide, "mov $42, %eax; div %rdi");
ROUTINE(load, "test %rdi, %rdi; js 1f; mov (%rdi), %rax; 1:");
ROUTINE(tail_call, "call 1f; ret; 1: jmp *%rsi");
ROUTINE(identify, "cpuid");
ROUTINE(leak_stack, "movq %rsp, %xmm0");
ROUTINE(spin, "1: add $1, %rax; jmp 1b");
ROUTINE(stride, "1: mov (%rdi), %rax; add %rsi, %rdi; jmp 1b");
ROUTINE(gamble,
        "1: imul $1103515245, %edi, %edi; add $12345, %edi; test %esi, %edi; jz 1b; jmp 1b");
ROUTINE(read_clock, "push %rdi; push %rdi; mov %rsi, %rax; mov %rsp, %rsi; call *%rax; pop %rax;"
                    "pop %rdi");

static struct hl_images images;
static struct hl_address_space space = {.images = &images};
static struct hl_lookahead *lookahead;
static const struct hl_burst_limits plenty = {.cycles = 100000};

/* cmocka sets its own handlers for faults as each test starts, so this cannot be a fixture. */
static void start(void)
{
    lookahead = hl_lookahead_new(&(struct hl_error){0});
    assert_non_null(lookahead);
}

static const struct hl_burst *run_within(struct hl_burst_limits limits, const char *routine,
                                         uintptr_t first, uintptr_t second)
{
    static alignas(16) const char *stack[4096];
    const char **top = &stack[HL_LENGTH(stack) - 1];
    *top = finish;
    struct hl_thread_state state = {
        .general = {[HL_RSP] = (uintptr_t)top, [HL_RDI] = first, [HL_RSI] = second},
        .address = (uintptr_t)routine,
        .fs_base = (uintptr_t)__builtin_thread_pointer()};
    hl_address_space_visit(&space, getpid(), open("/proc/self/mem", O_RDONLY));
    const struct hl_burst *burst = hl_look_ahead(lookahead, &space, &state, limits);
    close(space.memory);
    return burst;
}

static enum hl_burst_end end_of(const char *routine, uintptr_t argument)
{
    return run_within(plenty, routine, argument, 0)->end;
}

static uint64_t result_of(const char *routine, uintptr_t first, uintptr_t second)
{
    const struct hl_burst *burst = run_within(plenty, routine, first, second);
    assert_int_equal(burst->end, HL_END_SYSTEM_CALL);
    assert_int_equal(burst->weight, 1);
    return burst->branches.items[burst->branches.count - 1].registers[HL_RAX];
}

static void unusual_instructions_are_followed(void **state)
{
    (void)state;
    start();
    static alignas(64) uint8_t bytes[1 << 15] = {7, [100] = 4};
    assert_int_equal(result_of(pad_call, 0, 0), 42);
    assert_int_equal(result_of(count_down, 3, 0), 0);
    assert_int_equal(run_within(plenty, count_down, 3, 0)->count, 3 + 3);
    assert_int_equal(result_of(flip_bit, (uintptr_t)bytes, 802), 0x001);
    assert_int_equal(result_of(flip_bit, (uintptr_t)&bytes[200], -797), 0x100);
    assert_int_equal(result_of(smear, (uintptr_t)bytes, 20000), 7);
    assert_int_equal(result_of(fill, (uintptr_t)bytes, 5001), 0x03040102);
    assert_int_equal(result_of(save_vectors, (uintptr_t)bytes, 42), 42);
    assert_int_equal(bytes[1], 0);
    hl_lookahead_free(lookahead);
}

static void the_time_is_read_through_the_vdso(void **state)
{
    (void)state;
    if (!getauxval(AT_SYSINFO_EHDR)) {
        skip();
        return;
    }
    start();
    void *libc = dlopen("libc.so.6", RTLD_LAZY); /* whose functions a sanitizer has not wrapped */
    uintptr_t by_call = (uintptr_t)dlsym(libc, "clock_gettime");
    time_t before = time(NULL);
    assert_in_range(result_of(read_clock, CLOCK_REALTIME, by_call), before, before + 60);
    assert_in_range(result_of(tail_call, 0, (uintptr_t)dlsym(libc, "time")), before, before + 60);
    assert_int_equal(run_within(plenty, read_clock, CLOCK_THREAD_CPUTIME_ID, by_call)->end,
                     HL_END_NO_FILE);
    dlclose(libc);
    hl_lookahead_free(lookahead);
}

static void each_early_end_has_its_reason(void **state)
{
    (void)state;
    start();
    size_t size = 1 << 20;
    char *memory = mmap(NULL, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(end_of(divide, 0), HL_END_FAULT);
    assert_int_equal(end_of(identify, 0), HL_END_INSTRUCTION);
    assert_int_equal(end_of(leak_stack, 0), HL_END_INSTRUCTION);
    assert_int_equal(run_within(plenty, tail_call, 0, (uintptr_t)memory)->end, HL_END_NO_FILE);
    assert_int_equal(end_of(spin, 0), HL_END_FULL);
    assert_int_equal(run_within(plenty, stride, (uintptr_t)memory, 1024)->end, HL_END_FULL);
    assert_int_equal(run_within(plenty, fill, (uintptr_t)memory, UINT64_MAX)->end, HL_END_COMPLETE);
    const struct hl_burst *burst = run_within(plenty, load, 8, 0);
    assert_int_equal(burst->end, HL_END_UNREADABLE);
    assert_int_equal(burst->count + burst->branches.count, 0);
    for (int end = 0; end < HL_BURST_ENDS; end++)
        assert_non_null(hl_burst_end_phrase(end));
    munmap(memory, size);
    hl_lookahead_free(lookahead);
}

static void *fault_twice(void *faults)
{
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &others, NULL);
    for (int i = 0; i < 2; i++)
        *(int *)faults += end_of(divide, 0) == HL_END_FAULT;
    return NULL;
}

static void any_thread_survives_faults(void **state)
{
    (void)state;
    start();
    pthread_t thread;
    int faults = 0;
    assert_int_equal(pthread_create(&thread, NULL, fault_twice, &faults), 0);
    pthread_join(thread, NULL);
    assert_int_equal(faults, 2);
    assert_int_equal(result_of(divide, 6, 0), 7);
    hl_lookahead_free(lookahead);
}

static void bursts_that_are_cut_count_for_more(void **state)
{
    (void)state;
    start();
    struct hl_burst_limits limits = {.cycles = 60};
    size_t whole = run_within(limits, spin, 0, 0)->count, weighted = 0, bursts = 100;
    limits.deadline = 1;
    for (size_t i = 0; i < bursts; i++) {
        const struct hl_burst *burst = run_within(limits, spin, 0, 0);
        assert_int_equal(burst->end, HL_END_DEADLINE);
        assert_in_range(burst->count, 1, whole / 2);
        weighted += burst->count * burst->weight;
    }
    assert_in_range(weighted, whole * (bursts - 2), whole * (bursts + 2));
    hl_lookahead_free(lookahead);
}

static size_t instructions_in(uint32_t cycles, const char *routine, uintptr_t first,
                              uintptr_t second)
{
    const struct hl_burst *burst =
        run_within((struct hl_burst_limits){.cycles = cycles}, routine, first, second);
    assert_int_equal(burst->end, HL_END_COMPLETE);
    return burst->instructions;
}

static void slow_code_gets_shorter_bursts(void **state)
{
    (void)state;
    start();
    static char memory[1 << 18];
    assert_int_equal(instructions_in(1500, spin, 0, 0), 3 * instructions_in(500, spin, 0, 0));
    assert_true(instructions_in(1000, gamble, 1, 1) >
                2 * instructions_in(1000, gamble, 1, 1 << 30));
    size_t missing = instructions_in(1000, stride, (uintptr_t)memory, 192);
    assert_true(instructions_in(1000, stride, (uintptr_t)memory, 0) > 10 * missing);
    /* What the first burst read is still in the model's cache. */
    assert_true(instructions_in(1000, stride, (uintptr_t)memory, 192) > missing * 3 / 2);
    hl_lookahead_free(lookahead);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unusual_instructions_are_followed),
        cmocka_unit_test(the_time_is_read_through_the_vdso),
        cmocka_unit_test(each_early_end_has_its_reason),
        cmocka_unit_test(any_thread_survives_faults),
        cmocka_unit_test(bursts_that_are_cut_count_for_more),
        cmocka_unit_test(slow_code_gets_shorter_bursts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void bursts_end(void **state)
{
    (void)state;
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bursts_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
