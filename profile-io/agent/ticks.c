/* SPDX-License-Identifier: MIT-0

   The handler of ticks.  The kernel has saved the thread's registers on the signal stack, so the
   handler only has to say where they are, and keep the thread still while the recorder looks.

   The C library has its own use for the signal, and may install a handler for it at any time.  That
   one is remembered, and gets every signal that is not from a timer of ours.

   The program's handlers must not run on top of this one, so their signals wait for it to end.  No
   other signal is blocked.  The kernel drops an ignored signal only if it is not blocked, and would
   otherwise wake another thread for it.

   Nor may a tick run on top of a handler that is on the program's own signal stack, which may have
   no room for both.  So such handlers block our signal, though the program is not told. */
#include "agent/agent.h"

#include <asm/prctl.h>
#include <errno.h>
#include <ucontext.h>

enum { HAS_RESTORER = 0x04000000, SIGNALS = 64 };

/* glibc installs its handler for pthread_cancel directly before it sends this. */
enum { CANCEL_SIGNAL = 32 };

__attribute__((visibility("hidden"))) void return_from_signal(void);

bool is_caught(const struct action *action)
{
    return (uintptr_t)action->handler > (uintptr_t)SIG_IGN;
}

/* The first tick of a thread that is older than its timer would get all its past. */
static void count_tick(struct timer *timer, uint64_t cpu_time, uint64_t held)
{
    struct hl_tick_totals *totals = &channel.totals;
    uint64_t step = held / HL_HOLD_STEP;
    ADD(totals->holds[step < HL_HOLD_STEPS ? step : HL_HOLD_STEPS - 1], 1);
    ADD(totals->ticks, 1);
    ADD(totals->user_time, timer->delay);
    ADD(totals->cpu_time, timer->cpu_time ? cpu_time - timer->cpu_time : timer->delay);
    restart_timer(timer);
    timer->cpu_time = time_by(CLOCK_THREAD_CPUTIME_ID);
    ADD(totals->agent_time, timer->cpu_time - cpu_time);
}

/* The signal stack in `context` is the one that the thread has once the handler returns.  It has
   none if a handler of the program's left ours by longjmp. */
static void take_tick(struct timer *timer, ucontext_t *context)
{
    if (!recorder_is_listening()) {
        stop_timer(timer);
        if (REPLACE(process.has_tidied, false, true))
            stop_timers_of_ended_threads();
        if (is_our_stack(&context->uc_stack))
            context->uc_stack = (stack_t){.ss_flags = SS_DISABLE};
        return;
    }
    uint64_t began = time_by(CLOCK_MONOTONIC), cpu_time = time_by(CLOCK_THREAD_CPUTIME_ID);
    union hl_message message = {.tick = {.context = (uintptr_t)context, .time = began}};
    CALL(arch_prctl, ARCH_GET_FS, &message.tick.fs_base);
    CALL(getcpu, &message.tick.processor);
    if (!LOAD(channel.busy))
        ask_for_tick(&message);
    if ((context->uc_stack.ss_flags == SS_DISABLE || is_our_stack(&context->uc_stack)) &&
        !is_running_on(timer, context->uc_mcontext.gregs[REG_RSP]))
        context->uc_stack = stack_to_lend(timer);
    count_tick(timer, cpu_time, time_by(CLOCK_MONOTONIC) - began);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER) {
        ADD(process.in_handler, 1);
        if (!LOAD(inherited.sandboxed))
            take_tick(info->si_ptr, context);
        ADD(process.in_handler, -1);
    } else if (is_caught(&inherited.own_action)) {
        inherited.own_action.handler(number, info, context);
    } else if (!inherited.own_action.handler) {
        CALL(rt_sigaction, number, &inherited.own_action, NULL, sizeof inherited.caught);
        CALL(tgkill, CALL(getpid, 0), CALL(gettid, 0), number);
    }
}

static void install_handler(void)
{
    struct action action = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART | HAS_RESTORER,
                            return_from_signal, LOAD(inherited.caught) | BIT_OF(CANCEL_SIGNAL)};
    if (is_caught(&inherited.own_action))
        action.mask |= inherited.own_action.mask;
    inherited.handles_ticks =
        CALL(rt_sigaction, HL_TICK_SIGNAL, &action, NULL, sizeof action.mask) == 0;
}

/* A handler with SA_NODEFER may leave by a longjmp that restores no mask, and is left as it is.
   Returns whether the set of caught signals has changed. */
static bool note_action(int number, struct action action)
{
    uint64_t bit = BIT_OF(number), before;
    bool is_on_stack = is_caught(&action) && action.flags & SA_ONSTACK;
    if (is_on_stack)
        __atomic_fetch_or(&inherited.caught_on_stack, bit, __ATOMIC_SEQ_CST);
    if (is_on_stack && !(action.flags & SA_NODEFER) && !(action.mask & BIT_OF(HL_TICK_SIGNAL))) {
        action.mask |= BIT_OF(HL_TICK_SIGNAL);
        __atomic_fetch_or(&inherited.shielded, bit, __ATOMIC_SEQ_CST);
        CALL(rt_sigaction, number, &action, NULL, sizeof action.mask);
    }
    if (is_caught(&action))
        before = __atomic_fetch_or(&inherited.caught, bit, __ATOMIC_SEQ_CST);
    else
        before = __atomic_fetch_and(&inherited.caught, ~bit, __ATOMIC_SEQ_CST);
    return !!(before & bit) != is_caught(&action);
}

void handle_ticks(void)
{
    for (int number = 1; number <= SIGNALS; number++) {
        struct action action = {0};
        CALL(rt_sigaction, number, NULL, &action, sizeof action.mask);
        if (number != HL_TICK_SIGNAL)
            note_action(number, action);
        else if (action.handler != on_signal)
            inherited.own_action = action;
    }
    install_handler();
}

static long set_own_action(const struct action *action, struct action *old)
{
    struct action former = inherited.own_action;
    if (action) {
        inherited.own_action = *action;
        install_handler();
    }
    if (old)
        *old = former;
    return 0;
}

/* The kernel checks the pointers, except for our own signal, which only the C library sets. */
long set_action(int number, const struct action *action, struct action *old, long mask_size)
{
    if (number == HL_TICK_SIGNAL && mask_size == sizeof action->mask && owns_memory())
        return set_own_action(action, old);
    long result = CALL(rt_sigaction, number, action, old, mask_size);
    if (result != 0)
        return result;
    if (old && LOAD(inherited.shielded) & BIT_OF(number))
        old->mask &= ~BIT_OF(HL_TICK_SIGNAL);
    struct action actual = {0};
    if (!action || !owns_memory() || CALL(rt_sigaction, number, NULL, &actual, mask_size) != 0)
        return 0;
    __atomic_fetch_and(&inherited.shielded, ~BIT_OF(number), __ATOMIC_SEQ_CST);
    if (note_action(number, actual))
        install_handler();
    if (actual.flags & SA_ONSTACK)
        review_stack();
    return 0;
}
