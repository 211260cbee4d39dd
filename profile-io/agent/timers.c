/* SPDX-License-Identifier: MIT-0

   Gives each thread a timer on its own user time, and a stack for the timer's signal.

   The kernel charges a thread for user time at its periodic tick, if that finds the thread in user
   code, and looks at the timer only then.  So the signal is always taken between two of the
   program's instructions, and never in a system call.

   Each such kernel tick becomes a tick of ours with the same chance, whatever came before.  That
   cannot fall into step with a loop of the program, and it treats a thread's first moments like any
   others: a hundred threads that live for 20 ms get as many ticks as one that lives for 2 s.

   The agent lends the thread a signal stack, because a fiber's stack may have no room for the
   kernel's frame.

   Nothing tells the agent that a thread has ended.  Instead, each new thread examines a few of the
   old timers, and takes over the first whose thread is gone. */
#include "agent/agent.h"

#include <errno.h>
#include <sys/mman.h>

/* Stacks are mapped in batches, above one guard page and below the page with their timers.  Only
   the pages that are used take memory. */
enum { STACK_SIZE = 32 << 10, LARGEST_BATCH = 64 };
_Static_assert(LARGEST_BATCH * sizeof(struct timer) <= HL_PAGE_SIZE, "the timers fit a page");

/* A signal stack of the program's must hold the kernel's frame and ours.  A roomy one is taken to
   hold a handler of the program's as well. */
enum { SMALLEST_STACK = 8192, ROOMY_STACK = 32 << 10 };

enum { TIMERS_EXAMINED = 4, GENERATION_SHIFT = 32 };

/* Its odd size tells a lent stack from any of the program's. */
enum { LENT_SIZE = STACK_SIZE - 1 };

bool is_our_stack(const stack_t *stack)
{
    return stack->ss_size == LENT_SIZE;
}

/* The kernel refuses this while the stack pointer is on the stack. */
void return_stack(uintptr_t other_stack_pointer)
{
    long result = SYS_sigaltstack;
    __asm__ volatile("xchg %%rsp, %%rdx; syscall; xchg %%rsp, %%rdx"
                     : "+a"(result)
                     : "D"(&(stack_t){.ss_flags = SS_DISABLE}), "S"(NULL), "d"(other_stack_pointer)
                     : "rcx", "r11", "memory");
}

/* The kernel's number for the clock of a thread's user time. */
static clockid_t user_clock_of(uint32_t thread)
{
    enum { OF_THREAD = 4, USER_TIME = 1 };
    return (clockid_t)(~thread << 3 | OF_THREAD | USER_TIME);
}

static uint64_t own_name(void)
{
    return (uint64_t)inherited.generation << GENERATION_SHIFT | CALL(gettid, 0);
}

void stop_timer(struct timer *timer)
{
    int id = __atomic_exchange_n(&timer->id, 0, __ATOMIC_SEQ_CST);
    if (id && LOAD(timer->owner) >> GENERATION_SHIFT == inherited.generation) {
        CALL(timer_delete, id - 1);
        ADD(process.card.timers, -1);
    }
}

/* After a fork, the parent's timers are still listed but do not exist. */
static bool take_over(struct timer *timer, uint64_t name)
{
    uint64_t owner = LOAD(timer->owner);
    bool is_parents = owner >> GENERATION_SHIFT != inherited.generation;
    if (!is_parents && owner &&
        CALL(clock_gettime, user_clock_of(owner), &(struct timespec){0}) != -EINVAL)
        return false;
    if (!REPLACE(timer->owner, owner, name))
        return false;
    if (is_parents)
        timer->id = 0;
    stop_timer(timer);
    return true;
}

/* Returns a list of new timers, which is as long as the process has had threads. */
static struct timer *map_batch(void)
{
    uint32_t count = LOAD(inherited.timer_count);
    if (count >= channel.settings.most_timers)
        return NULL;
    count = count < 1 ? 1 : count > LARGEST_BATCH ? LARGEST_BATCH : count;
    long guard = CALL(mmap, NULL, count * STACK_SIZE + 2 * HL_PAGE_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1);
    if (guard < 0)
        return NULL;
    CALL(mprotect, guard, HL_PAGE_SIZE, PROT_NONE);
    char *stacks = (char *)guard + HL_PAGE_SIZE;
    struct timer *timers = (struct timer *)(stacks + (size_t)count * STACK_SIZE);
    for (size_t i = 0; i < count; i++) {
        timers[i].stack = stacks + i * STACK_SIZE;
        timers[i].next = i + 1 < count ? &timers[i + 1] : NULL;
    }
    return timers;
}

/* If two threads map a batch at once, the rest of one goes unused. */
static struct timer *take_spare(void)
{
    struct timer *timer;
    while ((timer = LOAD(inherited.spares)))
        if (REPLACE(inherited.spares, timer, LOAD(timer->next)))
            return timer;
    timer = map_batch();
    if (timer)
        REPLACE(inherited.spares, NULL, timer->next);
    return timer;
}

static struct timer *take_timer(uint64_t name)
{
    for (unsigned i = 0; i < TIMERS_EXAMINED && i < LOAD(inherited.timer_count); i++) {
        struct timer *timer = LOAD(inherited.next_to_examine);
        timer = timer ? timer : LOAD(inherited.timers);
        inherited.next_to_examine = timer->next;
        if (take_over(timer, name))
            return timer;
    }
    struct timer *timer = take_spare();
    if (!timer)
        return NULL;
    timer->owner = name;
    do
        timer->next = LOAD(inherited.timers);
    while (!REPLACE(inherited.timers, timer->next, timer));
    ADD(inherited.timer_count, 1);
    return timer;
}

struct timer *find_timer(void)
{
    uint64_t name = own_name();
    struct timer *timer = LOAD(inherited.timers);
    while (timer && timer->owner != name)
        timer = timer->next;
    return timer;
}

/* A forked child has the signal stack of the thread that forked. */
struct timer *inherit_timer(void)
{
    stack_t current = {0};
    CALL(sigaltstack, NULL, &current);
    struct timer *timer = is_our_stack(&current) ? LOAD(inherited.timers) : NULL;
    while (timer && timer->stack != current.ss_sp)
        timer = timer->next;
    return timer && take_over(timer, own_name()) ? timer : NULL;
}

/* This is SplitMix64. */
static uint32_t random_number(struct timer *timer)
{
    uint64_t bits = timer->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    return (bits ^ bits >> 27) * 0x94d049bb133111eb >> 32;
}

static void set_timer(struct timer *timer, unsigned ticks)
{
    enum { MOST_TICKS = 1 << 16 };
    struct hl_tick_settings settings = channel.settings;
    while (random_number(timer) > settings.chance && ticks < MOST_TICKS)
        ticks++;
    timer->delay = (uint64_t)ticks * settings.kernel_tick;
    struct itimerspec once = {.it_value = timespec_of(timer->delay - settings.kernel_tick / 2)};
    CALL(timer_settime, LOAD(timer->id) - 1, 0, &once, NULL);
}

void restart_timer(struct timer *timer)
{
    set_timer(timer, 1);
}

static bool provide_stack(const struct timer *timer)
{
    stack_t current = {0}, ours = {timer->stack, 0, LENT_SIZE};
    CALL(sigaltstack, NULL, &current);
    if (current.ss_flags & SS_DISABLE || is_our_stack(&current))
        return CALL(sigaltstack, &ours, NULL) == 0;
    if (current.ss_size < ROOMY_STACK && REPLACE(inherited.has_small_stack, false, true))
        handle_ticks();
    return current.ss_size >= SMALLEST_STACK;
}

void review_stack(void)
{
    struct timer *timer = find_timer();
    if (timer && timer->id && !provide_stack(timer)) {
        stop_timer(timer);
        ADD(channel.totals.unwilling, 1);
    }
}

void start_timer(struct timer *timer, unsigned least_ticks)
{
    uint64_t name = own_name();
    timer = timer ? timer : take_timer(name);
    if (timer)
        stop_timer(timer);
    if (timer && !provide_stack(timer)) {
        ADD(channel.totals.unwilling, 1);
        return;
    }
    struct sigevent event = {.sigev_value.sival_ptr = timer,
                             .sigev_signo = HL_TICK_SIGNAL,
                             .sigev_notify = SIGEV_THREAD_ID,
                             ._sigev_un._tid = (int)name};
    int id = 0;
    if (!timer || CALL(timer_create, user_clock_of(name), &event, &id) != 0) {
        ADD(channel.totals.without_timer, 1);
        return;
    }
    ADD(process.card.timers, 1);
    timer->id = id + 1;
    timer->cpu_time = 0;
    timer->random = channel.token + ((uint64_t)process.card.serial << GENERATION_SHIFT) + name;
    ADD(channel.totals.threads, 1);
    set_timer(timer, least_ticks);
}

void stop_all_timers(void)
{
    for (struct timer *timer = LOAD(inherited.timers); timer; timer = timer->next)
        stop_timer(timer);
}

void stop_timers_of_ended_threads(void)
{
    uint64_t name = own_name();
    for (struct timer *timer = LOAD(inherited.timers); timer; timer = timer->next)
        if (LOAD(timer->id) && take_over(timer, name))
            timer->owner = 0;
}
