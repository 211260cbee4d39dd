/* SPDX-License-Identifier: MIT-0

   The handler of ticks.  The kernel has saved the thread's registers on the signal stack, so the
   handler only has to say where they are, and keep the thread still while the recorder looks.

   A real-time thread is not made to wait.  That would cost it its place in the queue, or its
   deadline. */
#include "agent/agent.h"

#include <asm/prctl.h>
#include <linux/sched.h>
#include <ucontext.h>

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

/* The signal stack in `context` is the one that the thread has once the handler returns. */
static void withdraw(struct timer *timer, ucontext_t *context)
{
    stop_timer(timer);
    if (REPLACE(process.has_tidied, false, true))
        stop_timers_of_ended_threads();
    if (is_our_stack(&context->uc_stack)) {
        return_stack(context->uc_mcontext.gregs[REG_RSP] - HL_RED_ZONE);
        context->uc_stack = (stack_t){.ss_flags = SS_DISABLE};
    }
    if (!LOAD(process.card.timers))
        release_handlers();
}

static bool is_real_time(void)
{
    long policy = CALL(sched_getscheduler, 0) & ~SCHED_RESET_ON_FORK;
    return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}

static void offer_sample(struct timer *timer, ucontext_t *context)
{
    uint64_t began = time_by(CLOCK_MONOTONIC), cpu_time = time_by(CLOCK_THREAD_CPUTIME_ID);
    union hl_message message = {.tick = {.context = (uintptr_t)context, .time = began}};
    CALL(arch_prctl, ARCH_GET_FS, &message.tick.fs_base);
    CALL(getcpu, &message.tick.processor);
    if (!LOAD(channel.busy))
        ask_for_tick(&message);
    count_tick(timer, cpu_time, time_by(CLOCK_MONOTONIC) - began);
}

static void pass_over(struct timer *timer)
{
    channel.has_real_time = true;
    ADD(channel.totals.real_time, 1);
    timer->cpu_time = 0;
    restart_timer(timer);
}

void take_tick(struct timer *timer, ucontext_t *context)
{
    ADD(process.in_handler, 1);
    if (!LOAD(inherited.sandboxed)) {
        if (!recorder_is_listening())
            withdraw(timer, context);
        else if (is_real_time())
            pass_over(timer);
        else
            offer_sample(timer, context);
    }
    ADD(process.in_handler, -1);
}
