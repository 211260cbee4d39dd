/* SPDX-License-Identifier: MIT-0

   Keeps the program's signal handlers and ours out of each other's way.

   - The program's handlers must not run on top of a tick, so the signals that it catches wait for
   the tick to end.  No other signal is blocked.  The kernel drops an ignored signal only if it is
   not blocked, and would otherwise wake another thread for it.
   - A handler with SA_ONSTACK would be given the stack that we have lent the thread.  So a stub
   stands in for it, which first moves the kernel's frame to where it would have been without us.
   - A tick must not run on top of a handler that is on a small signal stack of the program's.  Once
     there is such a stack, those handlers block our signal.
   - The C library has its own use for our signal, and may install a handler for it at any time.
   That one is remembered, and gets every signal that is not from a timer of ours.

   The program is told of none of this, and the last thread to drop its timer undoes the middle two.
 */
#include "agent/agent.h"

#include <ucontext.h>

enum { HAS_RESTORER = 0x04000000, XSAVE_ALIGNMENT = 64 };

/* glibc installs its handler for pthread_cancel directly before it sends this. */
enum { CANCEL_SIGNAL = 32 };

#define SET_BIT(set, signal) __atomic_fetch_or(&(set), BIT_OF(signal), __ATOMIC_SEQ_CST)
#define CLEAR_BIT(set, signal) __atomic_fetch_and(&(set), ~BIT_OF(signal), __ATOMIC_SEQ_CST)

bool is_caught(const struct action *action)
{
    return (uintptr_t)action->handler > (uintptr_t)SIG_IGN;
}

static struct action action_of(int number)
{
    struct action action = {0};
    CALL(rt_sigaction, number, NULL, &action, sizeof action.mask);
    return action;
}

static bool install(int number, struct action action)
{
    return CALL(rt_sigaction, number, &action, NULL, sizeof action.mask) == 0;
}

/* ---- Standing in ---- */

/* `frame` is where the stub's return address is.  A program may also call the stub as a function,
   and then `context` can be anything. */
struct redirection move_frame(int number, char *frame, ucontext_t *context)
{
    struct redirection result = {0, inherited.handlers[number - 1]};
    if ((char *)context != frame + sizeof(void *) || !is_our_stack(&context->uc_stack))
        return result;
    uintptr_t bottom = (uintptr_t)context->uc_stack.ss_sp, top = bottom + context->uc_stack.ss_size;
    uintptr_t interrupted = context->uc_mcontext.gregs[REG_RSP];
    if (interrupted - bottom < top - bottom)
        return result;
    result.distance = (long)(interrupted - HL_RED_ZONE - top) & -XSAVE_ALIGNMENT;
    context->uc_mcontext.fpregs = (void *)((char *)context->uc_mcontext.fpregs + result.distance);
    for (volatile uint64_t *word = (uint64_t *)frame; (uintptr_t)word < top; word++)
        *(volatile uint64_t *)((uintptr_t)word + result.distance) = *word;
    return result;
}

static struct action as_program_set_it(int number, struct action action)
{
    if (action.handler != stand_in)
        return action;
    action.handler = inherited.handlers[number - 1];
    if (LOAD(inherited.shielded) & BIT_OF(number))
        action.mask &= ~BIT_OF(HL_TICK_SIGNAL);
    return action;
}

/* A handler with SA_NODEFER may leave by a longjmp that restores no mask, and so gets no shield.
   Returns whether the set of caught signals has changed. */
static bool adopt(int number)
{
    struct action action = as_program_set_it(number, action_of(number));
    bool caught = is_caught(&action);
    if (caught && action.flags & SA_ONSTACK) {
        inherited.handlers[number - 1] = action.handler;
        action.handler = stand_in;
        if (LOAD(inherited.has_small_stack) && !(action.flags & SA_NODEFER) &&
            !(action.mask & BIT_OF(HL_TICK_SIGNAL))) {
            action.mask |= BIT_OF(HL_TICK_SIGNAL);
            SET_BIT(inherited.shielded, number);
        } else {
            CLEAR_BIT(inherited.shielded, number);
        }
        install(number, action);
    }
    uint64_t before =
        caught ? SET_BIT(inherited.caught, number) : CLEAR_BIT(inherited.caught, number);
    return !!(before & BIT_OF(number)) != caught;
}

void release_handlers(void)
{
    for (int number = 1; number <= SIGNALS; number++) {
        struct action action = action_of(number);
        if (action.handler == stand_in)
            install(number, as_program_set_it(number, action));
    }
}

/* ---- Our own signal ---- */

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER) {
        take_tick(info->si_ptr, context);
    } else if (is_caught(&inherited.own_action)) {
        inherited.own_action.handler(number, info, context);
    } else if (!inherited.own_action.handler) {
        install(number, inherited.own_action);
        CALL(tgkill, CALL(getpid, 0), CALL(gettid, 0), number);
    }
}

static void install_handler(void)
{
    struct action action = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART | HAS_RESTORER,
                            return_from_signal, LOAD(inherited.caught) | BIT_OF(CANCEL_SIGNAL)};
    if (is_caught(&inherited.own_action))
        action.mask |= inherited.own_action.mask;
    inherited.handles_ticks = install(HL_TICK_SIGNAL, action);
}

void handle_ticks(void)
{
    for (int number = 1; number <= SIGNALS; number++)
        if (number != HL_TICK_SIGNAL)
            adopt(number);
    struct action own = action_of(HL_TICK_SIGNAL);
    if (own.handler != on_signal)
        inherited.own_action = own;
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

/* The kernel checks the pointers, except for our own signal, which only the C library sets.  In a
   sandbox we make no call but the program's own. */
long set_action(int number, const struct action *action, struct action *old, long mask_size)
{
    bool may_act = !LOAD(inherited.sandboxed);
    if (may_act && number == HL_TICK_SIGNAL && mask_size == sizeof action->mask && owns_memory())
        return set_own_action(action, old);
    long result = CALL(rt_sigaction, number, action, old, mask_size);
    if (result == 0 && old)
        *old = as_program_set_it(number, *old);
    if (result == 0 && action && may_act && owns_memory() && adopt(number))
        install_handler();
    return result;
}
