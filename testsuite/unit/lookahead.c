/* The look-ahead foretells what a thread goes on to do, and harms nothing whatever it runs. */
#include "lookahead/lookahead.h"

#include "binary/instructions.h"
#include "lookahead/observers.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#ifdef __x86_64__

#include <elf.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

struct subject {
    pid_t process;
    int memory;
    struct hl_images images;
    struct hl_address_space space;
    struct hl_lookahead *lookahead;
};

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Its branches depend on integer, vector, string and x87 instructions. */
static _Noreturn void work(void)
{
    static char words[12][48];
    for (unsigned short seed[3] = {0};;) {
        for (size_t i = 0; i < HL_LENGTH(words); i++) {
            long double value = strtold(words[i], NULL) / 3 + sin(erand48(seed)) * 1e3;
            snprintf(words[i], sizeof *words, "%.9Lg %lx", value, nrand48(seed));
        }
        qsort(words, HL_LENGTH(words), sizeof *words, by_text);
    }
}

static struct subject *start(void)
{
    struct subject *subject = HL_NEW(struct subject, 1);
    subject->process = fork();
    if (!subject->process) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(1);
        raise(SIGSTOP);
        work();
    }
    int status;
    waitpid(subject->process, &status, 0);
    if (!WIFSTOPPED(status)) {
        free(subject);
        return NULL;
    }
    ptrace(PTRACE_SETOPTIONS, subject->process, NULL, (long)PTRACE_O_EXITKILL);
    char *path = hl_format("/proc/%d/mem", subject->process);
    subject->memory = open(path, O_RDONLY);
    free(path);
    subject->space.images = &subject->images;
    subject->lookahead = hl_lookahead_new(&(struct hl_error){0});
    return subject;
}

static void finish(struct subject *subject)
{
    kill(subject->process, SIGKILL);
    waitpid(subject->process, NULL, 0);
    hl_lookahead_free(subject->lookahead);
    hl_address_space_free(&subject->space);
    close(subject->memory);
    hl_images_free(&subject->images);
    free(subject);
}

static struct hl_thread_state state_of(const struct subject *subject)
{
    struct user_regs_struct r;
    ptrace(PTRACE_GETREGS, subject->process, NULL, &r);
    return (struct hl_thread_state){{r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8,
                                     r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15},
                                    r.rip,
                                    r.eflags,
                                    r.fs_base,
                                    {0}};
}

static const struct hl_burst *look_from(struct subject *subject, struct hl_thread_state *state)
{
    ptrace(PTRACE_GETREGSET, subject->process, NT_X86_XSTATE,
           &(struct iovec){state->xsave, sizeof state->xsave});
    hl_address_space_visit(&subject->space, subject->process, subject->memory);
    const struct hl_burst *burst =
        hl_look_ahead(subject->lookahead, &subject->space, state,
                      (struct hl_burst_limits){.cycles = HL_DEFAULT_BURST_CYCLES});
    hl_lookahead_prepare(subject->lookahead, &subject->images);
    return burst;
}

static void step(const struct subject *subject)
{
    ptrace(PTRACE_SINGLESTEP, subject->process, NULL, NULL);
    waitpid(subject->process, NULL, 0);
}

/* An observer that takes the thread through the burst, one instruction at a time. */
struct follower {
    struct subject *subject;
    const struct hl_burst_branch *branch, *end;
    size_t seen[HL_RETURNS + 1];
    HL_ARRAY(uint64_t) stack; /* the return addresses of the calls that it has stepped through */
    size_t callers_compared;
};

static void compare_branch(struct follower *follower, const struct hl_instruction *instruction,
                           const struct hl_thread_state *before, bool ends_range)
{
    const struct hl_burst_branch *branch = follower->branch++;
    assert_true(branch < follower->end);
    assert_int_equal(branch->address, instruction->address);
    assert_memory_equal(branch->registers, before->general, sizeof before->general);
    assert_int_equal(branch->kind != HL_BRANCH_NOT_TAKEN, ends_range);
    bool is_call = branch->kind == HL_DIRECT_CALL || branch->kind == HL_INDIRECT_CALL;
    assert_int_equal(is_call, instruction->kind == HL_INSTRUCTION_CALL);
    assert_int_equal(branch->kind == HL_RETURNS, instruction->kind == HL_INSTRUCTION_RETURN);
    follower->seen[branch->kind]++;
    if (is_call)
        *HL_PUSH(follower->stack) = instruction->next;
    else if (branch->kind == HL_RETURNS && follower->stack.count)
        follower->stack.count--;
}

static void follow_range(struct follower *follower, const struct hl_burst_range *range,
                         size_t index)
{
    struct subject *subject = follower->subject;
    uint64_t address = 0;
    for (bool is_first = true; address != range->last; is_first = false) {
        struct hl_thread_state before = state_of(subject);
        address = before.address - hl_address_space_find(&subject->space, before.address).bias;
        assert_in_range(address, range->first.address,
                        is_first ? range->first.address : range->last);
        step(subject);
        struct hl_instruction instruction = hl_instruction_at(range->first.image->binary, address);
        if (instruction.kind == HL_INSTRUCTION_JUMP || instruction.kind == HL_INSTRUCTION_CALL ||
            instruction.kind == HL_INSTRUCTION_RETURN) {
            compare_branch(follower, &instruction, &before, address == range->last);
            assert_int_equal(follower->branch[-1].range, index);
        }
    }
}

static void follow(void *data, const struct hl_burst *burst)
{
    struct follower *follower = data;
    for (size_t i = 0; i < burst->caller_count && i < follower->stack.count; i++) {
        assert_int_equal(burst->callers[i].address,
                         follower->stack.items[follower->stack.count - 1 - i]);
        follower->callers_compared++;
    }
    follower->branch = burst->branches.items;
    follower->end = follower->branch + burst->branches.count;
    for (size_t i = 0; i < burst->count && burst->items[i].end != HL_ENDS_BURST; i++)
        follow_range(follower, &burst->items[i], i);
    if (burst->end == HL_END_COMPLETE)
        return;
    /* Get past whatever ended it, and forget the calls, which that may have changed. */
    step(follower->subject);
    follower->stack.count = 0;
}

static void count_complete(void *data, const struct hl_burst *burst)
{
    *(size_t *)data += burst->end == HL_END_COMPLETE;
}

static void single_steps_take_the_foretold_path(void **state)
{
    (void)state;
    struct subject *subject = start();
    if (!subject) {
        skip();
        return;
    }
    struct follower follower = {.subject = subject};
    struct hl_observers observers = {0};
    size_t complete = 0, bursts = 120;
    hl_observers_add(&observers, follow, &follower);
    hl_observers_add(&observers, count_complete, &complete);
    for (size_t i = 0; i < bursts; i++) {
        struct hl_thread_state thread = state_of(subject);
        hl_observers_show(&observers, look_from(subject, &thread));
    }
    assert_in_range(complete, bursts * 3 / 4, bursts);
    for (size_t kind = 0; kind < HL_LENGTH(follower.seen); kind++)
        assert_true(follower.seen[kind] > 0);
    assert_true(follower.callers_compared > 2 * bursts);
    free(follower.stack.items);
    hl_observers_free(&observers);
    finish(subject);
}

/* Starting in the middle of instructions gives all sorts of code, and the registers point at a page
   that both processes have at one address. */
static void stray_code_writes_nowhere(void **state)
{
    (void)state;
    static const char zeros[1 << 16];
    char *shared =
        mmap(NULL, sizeof zeros, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct subject *subject = start();
    if (!subject) {
        skip();
        return;
    }
    struct hl_thread_state thread = state_of(subject);
    hl_address_space_visit(&subject->space, subject->process, subject->memory);
    struct hl_region libc = hl_address_space_find(&subject->space, thread.address);
    unsigned short seed[3] = {0};
    size_t instructions = 0, tries = 10000;
    for (size_t i = 0; i < tries; i++) {
        for (size_t j = 0; j < HL_LENGTH(thread.general); j++)
            thread.general[j] = (uintptr_t)shared + (size_t)nrand48(seed) % sizeof zeros;
        thread.general[HL_RCX] = (size_t)nrand48(seed) % 64;
        thread.address = libc.start + (size_t)nrand48(seed) % (libc.end - libc.start);
        instructions += look_from(subject, &thread)->instructions;
    }
    assert_true(instructions > 5 * tries);
    assert_memory_equal(shared, zeros, sizeof zeros);
    finish(subject);
}

#else

static void single_steps_take_the_foretold_path(void **state)
{
    (void)state;
    skip();
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_steps_take_the_foretold_path),
#ifdef __x86_64__
        cmocka_unit_test(stray_code_writes_nowhere),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
