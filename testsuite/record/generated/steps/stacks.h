/* Handlers that compute, jump out or mend a fault, and stacks with no room to spare. */
#include <setjmp.h>
#include <ucontext.h>

enum { CANARY = 0xa5, CANARY_SIZE = 32768, ALTERNATE_STACK_SIZE = 65536 };

static inline bool is_canary(const unsigned char *bytes)
{
    for (int i = 0; i < CANARY_SIZE; i++)
        if (bytes[i] != CANARY)
            return false;
    return true;
}

static void *volatile handler_frame;
static volatile int flags_in_handler;

static inline void work_on_alternate_stack(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    stack_t stack;
    work(WORK_MS);
    sigaltstack(NULL, &stack);
    flags_in_handler = stack.ss_flags;
    handler_frame = __builtin_frame_address(0);
}

static inline void alternate_stack(int variety)
{
    unsigned char *bytes = malloc(CANARY_SIZE + ALTERNATE_STACK_SIZE), *base = bytes + CANARY_SIZE;
    memset(bytes, CANARY, CANARY_SIZE);
    stack_t old, current;
    struct sigaction action;
    work(WORK_MS);
    sigaltstack(&(stack_t){.ss_sp = base, .ss_size = ALTERNATE_STACK_SIZE}, &old);
    say("the alternate stack had flags %d and %zu bytes", old.ss_flags, old.ss_size);
    set_handler(SIGUSR1, work_on_alternate_stack, variety % 4 ? SA_ONSTACK : 0, &action);
    raise(SIGUSR1);
    bool was_on_it = (uintptr_t)handler_frame - (uintptr_t)base < ALTERNATE_STACK_SIZE;
    EXPECT(was_on_it == (variety % 4 != 0) && flags_in_handler == (was_on_it ? SS_ONSTACK : 0));
    sigaltstack(&old, &current);
    EXPECT(current.ss_sp == base && is_canary(bytes));
    sigaction(SIGUSR1, &action, NULL);

    memset(bytes, CANARY, CANARY_SIZE + ALTERNATE_STACK_SIZE);
    work(WORK_MS);
    EXPECT(is_canary(base + ALTERNATE_STACK_SIZE - CANARY_SIZE));
    free(bytes);
}

/* A program that has no alternate stack may ask for one in vain. */
static inline void no_alternate_stack(int variety)
{
    (void)variety;
    struct sigaction action;
    work(WORK_MS);
    set_handler(SIGUSR1, work_on_alternate_stack, SA_ONSTACK, &action);
    raise(SIGUSR1);
    say("the handler saw the stack flags %d", flags_in_handler);
    sigaction(SIGUSR1, &action, NULL);
}

static sigjmp_buf escape;

static inline void jump_out(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    siglongjmp(escape, number);
}

/* The timer may interrupt anything, such as a handler of the recorder's. */
static inline void jumps_from_handler(int variety)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = gettid();
    struct sigaction old;
    timer_t timer;
    static volatile int jumps;
    jumps = 0;
    set_handler(SIGALRM, jump_out, 0, &old);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    if (sigsetjmp(escape, true))
        jumps++;
    if (jumps < 40) {
        timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 200000 + 300 * variety}},
                      NULL);
        work(FOREVER_MS);
    }
    timer_delete(timer);
    sigaction(SIGALRM, &old, NULL);
    EXPECT(jumps == 40);
    say_mask_and_pending();
}

static char *volatile guarded_page;
static volatile int faults, traps;

static inline void mend_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    faults += info->si_addr == guarded_page ? 1 : 1000;
    mprotect(guarded_page, 1, PROT_READ | PROT_WRITE);
}

static inline void own_faults(int variety)
{
    struct sigaction old;
    int count = 8 + variety % 8;
    faults = 0;
    guarded_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    set_handler(SIGSEGV, mend_fault, 0, &old);
    for (int i = 0; i < count; i++) {
        mprotect(guarded_page, 1, PROT_NONE);
        work(1);
        *(volatile char *)guarded_page += 1;
    }
    EXPECT(faults == count && *guarded_page == count);
    sigaction(SIGSEGV, &old, NULL);
    munmap(guarded_page, 1);
}

/* A tracer's breakpoint here is met with SIGTRAP blocked. */
__attribute__((noinline, unused)) static void first_called_in_trap(void)
{
    traps++;
}

static inline void count_trap(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    first_called_in_trap();
}

static inline void own_traps(int variety)
{
    struct sigaction old;
    int count = 4 + variety % 4;
    traps = 0;
    set_handler(SIGTRAP, count_trap, 0, &old);
    for (int i = 0; i < count; i++) {
        work(1);
        __asm__ volatile("int3" ::: "memory");
        raise(SIGTRAP);
    }
    EXPECT(traps == 2 * count);
    sigaction(SIGTRAP, &old, NULL);
}

static inline void be_fiber(void)
{
    work(WORK_MS);
}

/* Each stack is smaller than the frame of a signal. */
static inline void fibers(int variety)
{
    size_t size = 512 + variety / 2 / 16 * 16;
    unsigned char *bytes = malloc(CANARY_SIZE + size);
    for (int i = 0; i < 3; i++) {
        ucontext_t scheduler, fiber;
        memset(bytes, CANARY, CANARY_SIZE);
        getcontext(&fiber);
        fiber.uc_stack = (stack_t){.ss_sp = bytes + CANARY_SIZE, .ss_size = size};
        fiber.uc_link = &scheduler;
        makecontext(&fiber, be_fiber, 0);
        swapcontext(&scheduler, &fiber);
        EXPECT(is_canary(bytes));
    }
    free(bytes);
}
