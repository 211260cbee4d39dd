/* A filter is a program in classic BPF, which jumps only forwards.  It is run here for each of the
   agent's system calls, with the number known and the arguments unknown.  A test of an unknown
   value is followed both ways, and the filter passes if no way ends in a signal, a kill or a wait.
 */
#include "follow/seccomp.h"

#include "tracee/proc.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const long agent_calls[] = {
#ifdef __x86_64__
    SYS_arch_prctl,
#endif
    SYS_clock_gettime,
    SYS_close,
    SYS_flock,
    SYS_futex,
    SYS_getcpu,
    SYS_getpid,
    SYS_gettid,
    SYS_lseek,
    SYS_madvise,
    SYS_memfd_create,
    SYS_mmap,
    SYS_mprotect,
    SYS_rt_sigaction,
    SYS_rt_sigpending,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sched_getscheduler,
    SYS_sched_yield,
    SYS_sigaltstack,
    SYS_tgkill,
    SYS_timer_create,
    SYS_timer_delete,
    SYS_timer_settime,
};

/* What the accumulator can hold at one step. */
struct value {
    enum { UNREACHED, KNOWN, UNKNOWN } kind;
    uint32_t number;
};

static const struct value unknown = {UNKNOWN, 0};

static void reach(struct value *values, size_t count, size_t step, struct value value)
{
    struct value *old = &values[step < count ? step : count];
    *old = old->kind == UNREACHED || (old->kind == value.kind && old->number == value.number)
               ? value
               : unknown;
}

/* The agent copes with an error from any call that returns. */
static bool is_harmless(uint32_t verdict, long call)
{
    uint32_t action = verdict & SECCOMP_RET_ACTION_FULL;
    return action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG ||
           (action == SECCOMP_RET_ERRNO && verdict & SECCOMP_RET_DATA && call != SYS_rt_sigreturn);
}

static struct value after(struct sock_filter step, struct value before, long call)
{
    if (step.code == (BPF_LD | BPF_W | BPF_ABS) && step.k == offsetof(struct seccomp_data, nr))
        return (struct value){KNOWN, call};
    if (step.code == (BPF_LD | BPF_W | BPF_ABS) && step.k == offsetof(struct seccomp_data, arch))
        return (struct value){KNOWN, AUDIT_ARCH_X86_64};
    if (step.code == (BPF_ALU | BPF_AND | BPF_K) && before.kind == KNOWN)
        return (struct value){KNOWN, before.number & step.k};
    return unknown;
}

static bool holds(struct sock_filter test, uint32_t number)
{
    unsigned operation = BPF_OP(test.code);
    return operation == BPF_JEQ   ? number == test.k
           : operation == BPF_JGT ? number > test.k
           : operation == BPF_JGE ? number >= test.k
                                  : number & test.k;
}

static bool spares_call(const struct sock_filter *steps, size_t count, long call)
{
    struct value *values = HL_NEW(struct value, count + 1);
    bool spared = true;
    values[0] = unknown;
    for (size_t i = 0; i < count; i++) {
        struct sock_filter step = steps[i];
        struct value value = values[i];
        bool is_decided = value.kind == KNOWN && BPF_SRC(step.code) == BPF_K;
        if (value.kind == UNREACHED)
            continue;
        if (BPF_CLASS(step.code) == BPF_RET) {
            spared &= BPF_RVAL(step.code) == BPF_K && is_harmless(step.k, call);
        } else if (BPF_CLASS(step.code) != BPF_JMP) {
            reach(values, count, i + 1, after(step, value, call));
        } else if (BPF_OP(step.code) == BPF_JA) {
            reach(values, count, i + 1 + step.k, value);
        } else {
            if (!is_decided || holds(step, value.number))
                reach(values, count, i + 1 + step.jt, value);
            if (!is_decided || !holds(step, value.number))
                reach(values, count, i + 1 + step.jf, value);
        }
    }
    spared &= values[count].kind == UNREACHED;
    free(values);
    return spared;
}

bool hl_filter_spares_agent(const struct sock_filter *steps, size_t count)
{
    for (size_t i = 0; i < HL_LENGTH(agent_calls); i++)
        if (!spares_call(steps, count, agent_calls[i]))
            return false;
    return true;
}

bool hl_new_filter_spares_agent(int memory, uint64_t address)
{
    struct sock_fprog filter;
    struct sock_filter steps[BPF_MAXINSNS];
    return address && hl_read_memory(memory, address, &filter, sizeof filter) &&
           filter.len <= BPF_MAXINSNS &&
           hl_read_memory(memory, (uintptr_t)filter.filter, steps, filter.len * sizeof *steps) &&
           hl_filter_spares_agent(steps, filter.len);
}

/* No process can read its own filters.  So a child tries each call, with arguments that make it
   fail, and we see whether the child survives.  It sends no signal when it ends. */
static bool own_filters_spare(const long *calls, size_t count)
{
    if (prctl(PR_GET_SECCOMP) <= 0)
        return true;
    pid_t child = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        for (size_t i = 0; i < count; i++)
            if (calls[i] != SYS_rt_sigreturn)
                syscall(calls[i], -1L, 0L, 0L, 0L, -1L, -1L);
        _exit(0);
    }
    int status;
    return child > 0 && waitpid(child, &status, __WALL) == child && status == 0;
}

bool hl_own_filters_spare_agent(void)
{
    return own_filters_spare(agent_calls, HL_LENGTH(agent_calls));
}

bool hl_own_filters_spare_scheduling(void)
{
    static const long calls[] = {SYS_sched_getattr, SYS_sched_setattr, SYS_sched_setaffinity};
    return own_filters_spare(calls, HL_LENGTH(calls));
}

bool hl_filters_spare_agent(pid_t thread)
{
    struct hl_task_status status = hl_task_status(thread);
    struct sock_filter steps[BPF_MAXINSNS];
    long count = 0, read = 0;
    while (status.has_seccomp &&
           (count = ptrace(PTRACE_SECCOMP_GET_FILTER, thread, read, steps)) > 0 &&
           hl_filter_spares_agent(steps, count))
        read++;
    if (read || count > 0)
        return count < 0;
    return !status.has_seccomp ||
           (status.filters && status.filters == hl_task_status(getpid()).filters);
}
