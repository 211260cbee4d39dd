#include "follow/losses.h"

#include "support/text.h"
#include "tracee/proc.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_ALLOWED "ptrace is not allowed here: "

static const char *const causes[HL_LOSS_KINDS] = {
    [HL_LOSS_SANDBOXED] = "its seccomp filter might kill it for the system calls of recording "
                          "(timer_create, futex and a few others); run it without the filter, or "
                          "give hotline CAP_SYS_ADMIN to read one that was there before",
    [HL_LOSS_UNWRITABLE] = "the kernel lets nobody write code through /proc/PID/mem "
                           "(proc_mem.force_override), or it has no vDSO",
    [HL_LOSS_NO_ROOM] = "its C library has no room for hooks that can be set while several threads "
                        "run; start it under hotline record",
    [HL_LOSS_TAKEN] = "another hotline is recording it",
    [HL_LOSS_OTHER_VERSION] = "another version of Hotline has recorded it; use that, or restart it",
    [HL_LOSS_SHADOW_STACK] = "it uses a shadow stack; start it under hotline record",
    [HL_LOSS_REAL_TIME] = "a real-time thread cannot be held without harm",
    [HL_LOSS_RESOURCES] = "it or hotline ran out of memory, descriptors, threads or file size; "
                          "see ulimit",
    [HL_LOSS_NO_MOMENT] = "a busy thread was never at a point where a stop would go unnoticed; "
                          "record for longer, or start it under hotline record",
    [HL_LOSS_STOPPED] = "a signal stopped it just as it started a program",
    [HL_LOSS_PRIVILEGED] = "a set-user-ID program would lose its privileges; join it with --pid, "
                           "as root",
    [HL_LOSS_FOREIGN] = "it is not an x86-64 program",
};

static uint64_t yama_scope(void)
{
    struct hl_input input;
    uint64_t scope = 0;
    if (hl_input_open(&input, "/proc/sys/kernel/yama/ptrace_scope", &(struct hl_error){0})) {
        hl_text_take_decimal(&(struct hl_text){input.data, input.size}, &scope);
        hl_input_close(&input);
    }
    return scope;
}

/* The files of a process that is not dumpable belong to root. */
static bool is_dumpable(pid_t task, uid_t user)
{
    struct stat status;
    char *path = hl_format("/proc/%d/mem", task);
    bool is_own = stat(path, &status) != 0 || status.st_uid == user;
    free(path);
    return is_own;
}

/* The kernel has one error for all of these; see "Ptrace access mode checking" in ptrace(2). */
static char *explain_permission(pid_t task)
{
    enum { YAMA_FORBIDS_ALL = 3 };
    struct hl_task_status its = hl_task_status(task);
    bool is_capable = hl_task_status(getpid()).capabilities >> CAP_SYS_PTRACE & 1;
    uint64_t scope = yama_scope();
    if (ptrace(PTRACE_PEEKUSER, 0, NULL, NULL) < 0 && errno != ESRCH)
        return hl_format(NOT_ALLOWED "a seccomp filter denies it to hotline");
    if (its.tracer)
        return hl_format(NOT_ALLOWED "process %d (%s) is tracing it already", its.tracer,
                         hl_task_status(its.tracer).name);
    if (!is_capable && (its.user != getuid() || !is_dumpable(task, its.user)))
        return hl_format(NOT_ALLOWED "it %s, so hotline needs CAP_SYS_PTRACE (run as root; in a "
                                     "container, add --cap-add SYS_PTRACE)",
                         its.user != getuid() ? "runs as another user" : "is not dumpable");
    if (scope >= YAMA_FORBIDS_ALL || (scope && !is_capable))
        return hl_format(NOT_ALLOWED "kernel.yama.ptrace_scope is %d; set it to 0%s", (int)scope,
                         scope < YAMA_FORBIDS_ALL ? ", or give hotline CAP_SYS_PTRACE"
                                                  : " at boot");
    return hl_format(NOT_ALLOWED "%s", is_capable
                                           ? "a security module such as SELinux or AppArmor "
                                             "forbids it"
                                           : "hotline needs CAP_SYS_PTRACE for this process");
}

char *hl_explain_loss(enum hl_loss loss, pid_t task)
{
    return causes[loss] ? hl_format("%s", causes[loss]) : explain_permission(task);
}

void hl_losses_add(struct hl_losses *losses, enum hl_loss loss, pid_t task)
{
    if (loss == HL_NO_LOSS)
        return;
    struct hl_task_status status = hl_task_status(task);
    pid_t process = status.process ? status.process : task;
    if (hl_number(&losses->seen, (struct hl_key){{loss, process}}) < losses->count)
        return;
    losses->count++;
    struct hl_loss_tally *tally = &losses->kinds[loss];
    if (!tally->processes++) {
        tally->first = hl_format("process %d (%s)", process, *status.name ? status.name : "ended");
        tally->cause = hl_explain_loss(loss, task);
    }
}

void hl_losses_free(struct hl_losses *losses)
{
    for (size_t i = 0; i < HL_LOSS_KINDS; i++) {
        free(losses->kinds[i].first);
        free(losses->kinds[i].cause);
    }
    hl_numbering_free(losses->seen);
}
