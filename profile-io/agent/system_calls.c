/* SPDX-License-Identifier: MIT-0

   The system calls that the C library shows to the agent before it makes them (follow/hooks.c).
   None of them waits, so the agent is never in the way of one that does. */
#include "agent/agent.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <sys/mman.h>

static long make_call(const struct registers *call)
{
    return system_call(call->rax, call->rdi, call->rsi, call->rdx, call->r10, call->r8, call->r9);
}

static void finish(struct registers *call, long result)
{
    call->rax = result;
    call->rcx = true;
}

static void tell(enum hl_request_kind kind, union hl_message message)
{
    ask(kind, &message);
}

void map_file(struct registers *call)
{
    long size = call->rsi, protection = call->rdx, flags = call->r10;
    call->rcx = false;
    if (call->rax != SYS_mmap || inherited.sandboxed || !(protection & PROT_EXEC) ||
        flags & (MAP_ANONYMOUS | MAP_SHARED))
        return;
    finish(call, make_call(call));
    if (call->rax > 0)
        announce_code(
            (struct hl_mapped_code){call->rax, call->rax + size, {call->r9}, (int)call->r8});
}

/* The program is told that it has no signal stack while it has ours, and gets ours back when it
   gives up its own. */
static void set_signal_stack(struct registers *call)
{
    stack_t *old = (stack_t *)call->rsi;
    finish(call, make_call(call));
    if (call->rax == 0 && old && is_our_stack(old))
        *old = (stack_t){.ss_flags = SS_DISABLE};
    if (call->rax == 0 && call->rdi && !inherited.sandboxed)
        review_stack();
}

/* Only a program that goes round its C library's sigprocmask gets here.  It may mean to wait for
   every signal, ours included. */
static void set_mask(struct registers *call)
{
    uint64_t blocked = 0;
    finish(call, make_call(call));
    CALL(rt_sigprocmask, SIG_BLOCK, NULL, &blocked, sizeof blocked);
    struct timer *timer = blocked & BIT_OF(HL_TICK_SIGNAL) ? find_timer() : NULL;
    if (timer && timer->id) {
        stop_timer(timer);
        ADD(channel.totals.unwilling, 1);
    }
}

/* The filter may apply to all threads at once, so none may be left in the handler. */
static void enter_sandbox(uint64_t filter)
{
    enum { NAPS = 1000 };
    union hl_message message = {.filter = filter};
    if (ask(HL_ASK_FILTER, &message) && message.is_spared)
        return;
    __atomic_store_n(&inherited.sandboxed, true, __ATOMIC_SEQ_CST);
    if (!owns_memory())
        return;
    stop_all_timers();
    struct timespec nap = timespec_of(NANOSECONDS / NAPS);
    for (uint32_t naps = 0, threads; naps < NAPS && (threads = LOAD(process.in_handler)); naps++)
        CALL(futex, &process.in_handler, FUTEX_WAIT_PRIVATE, threads, &nap);
}

/* libseccomp probes the kernel with calls that are bound to fail, and those are passed over. */
static void control(const struct registers *call)
{
    bool is_prctl = call->rax == SYS_prctl;
    int what = (int)call->rdi;
    if (is_prctl && what == PR_SET_DUMPABLE && !call->rsi)
        tell(HL_ASK_CREDENTIALS, (union hl_message){0});
    else if (is_prctl ? what == PR_SET_SECCOMP && call->rsi == SECCOMP_MODE_STRICT
                      : what == SECCOMP_SET_MODE_STRICT && !(int)call->rsi && !call->rdx)
        enter_sandbox(0);
    else if (what == (is_prctl ? PR_SET_SECCOMP : SECCOMP_SET_MODE_FILTER) && call->rdx)
        enter_sandbox(call->rdx);
}

void intercept(struct registers *call)
{
    call->rcx = false;
    if (call->rax == SYS_sigaltstack && inherited.handles_ticks)
        set_signal_stack(call);
    else if (call->rax == SYS_rt_sigaction && inherited.handles_ticks)
        finish(call, set_action((int)call->rdi, (const struct action *)call->rsi,
                                (struct action *)call->rdx, call->r10));
    else if (!LOAD(inherited.sandboxed))
        switch (call->rax) {
        case SYS_execve:
            tell(HL_ASK_EXEC, (union hl_message){.exec = {AT_FDCWD, call->rdi}});
            break;
        case SYS_execveat:
            tell(HL_ASK_EXEC, (union hl_message){.exec = {(int)call->rdi, call->rsi}});
            break;
        case SYS_rt_sigprocmask:
            set_mask(call);
            break;
        case SYS_prctl:
        case SYS_seccomp:
            control(call);
            break;
        case SYS_setuid:
        case SYS_setreuid:
        case SYS_setresuid:
        case SYS_setgid:
        case SYS_setregid:
        case SYS_setresgid:
            if (inherited.handles_ticks)
                tell(HL_ASK_CREDENTIALS, (union hl_message){0});
            break;
        default:
            break;
        }
}
