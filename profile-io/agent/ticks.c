/* SPDX-License-Identifier: MIT-0

   The handler of ticks.  The kernel has saved the thread's registers on the signal stack, so the
   handler only has to say where they are, and keep the thread still while the recorder looks.

   The C library has its own use for the signal, and may install a handler for it at any time.  That
   one is remembered, and gets every signal that is not from a timer of ours.

   The program's handlers must not run on top of this one, so their signals wait for it to end.  No
   other signal is blocked.  The kernel drops an ignored signal only if it is not blocked, and would
   otherwise wake another thread for it. */
#include "agent/agent.h"

#include <asm/prctl.h>
#include <errno.h>
#include <ucontext.h>

enum { HAS_RESTORER = 0x04000000, SIGNALS = 64 };

__attribute__((visibility("hidden"))) void return_from_signal(void);

static bool is_caught(const struct action *action)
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
    uint64_t words[HL_REQUEST_WORDS] = {(uintptr_t)context, 0, began};
    CALL(arch_prctl, ARCH_GET_FS, &words[1]);
    if (!LOAD(channel.busy))
        ask_briefly(HL_ASK_TICK, words, channel.settings.longest_wait);
    bool is_on_our_stack =
        (uintptr_t)timer - context->uc_mcontext.gregs[REG_RSP] <= signal_stack_of(timer).ss_size;
    if (context->uc_stack.ss_flags == SS_DISABLE && !is_on_our_stack)
        context->uc_stack = signal_stack_of(timer);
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
                            return_from_signal, LOAD(inherited.caught)};
    if (is_caught(&inherited.own_action))
        action.mask |= inherited.own_action.mask;
    inherited.handles_ticks =
        CALL(rt_sigaction, HL_TICK_SIGNAL, &action, NULL, sizeof action.mask) == 0;
}

void handle_ticks(void)
{
    uint64_t caught = 0;
    for (int number = 1; number <= SIGNALS; number++) {
        struct action action = {0};
        CALL(rt_sigaction, number, NULL, &action, sizeof action.mask);
        caught |= (uint64_t)is_caught(&action) << (number - 1);
        if (number == HL_TICK_SIGNAL && action.handler != on_signal)
            inherited.own_action = action;
    }
    inherited.caught = caught;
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

/* `action` is read only after the kernel has accepted it, except for our own signal, which only the
   C library sets. */
long set_action(int number, const struct action *action, struct action *old, long mask_size)
{
    if (number == HL_TICK_SIGNAL && mask_size == sizeof action->mask && owns_memory())
        return set_own_action(action, old);
    long result = CALL(rt_sigaction, number, action, old, mask_size);
    if (result != 0 || !action)
        return result;
    uint64_t bit = UINT64_C(1) << (number - 1);
    if (is_caught(action) != !!(LOAD(inherited.caught) & bit) && owns_memory()) {
        __atomic_xor_fetch(&inherited.caught, bit, __ATOMIC_SEQ_CST);
        install_handler();
    }
    return result;
}
