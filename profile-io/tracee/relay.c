/* Whoever started us takes our process for the command's.  A signal that we get is one of these:

   - Our own business, such as news of a child, or SIGPIPE from one of our writes.
   - One that the command got too, because it went to our process group or to every process.  The
     witnesses tell (witness.h).
   - One that the command sent to its parent.  It goes on to ours.
   - One that was meant for the command.  It is passed on. */
#include "tracee/relay.h"

#include "tracee/job_control.h"

#include <sys/syscall.h>
#include <unistd.h>

/* A service manager signals the main process first and the others soon after, and `timeout` does
   the same with its group.  So a request to end is held back this long, in case more follows. */
enum { PATIENCE_MILLISECONDS = 100 };

static bool asks_to_end(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

static bool asks_to_stop(int number)
{
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static bool is_from_process(const siginfo_t *info)
{
    return info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL;
}

static bool is_own_business(const struct hl_launch *launch, const siginfo_t *info)
{
    if (!is_from_process(info))
        return info->si_signo == SIGCHLD || info->si_signo == SIGXCPU;
    pid_t waker = launch->witnesses.processes[HL_OUTSIDE_GROUP];
    return info->si_pid == getpid() || (waker > 0 && info->si_pid == waker);
}

static bool take_signal(const sigset_t *set, siginfo_t *info)
{
    return sigtimedwait(set, info, &(struct timespec){0}) > 0;
}

/* A queued signal keeps its value and its sender.  The kernel lets nobody forge the other kinds. */
static void send_copy(pid_t process, const siginfo_t *info)
{
    if (info->si_code != SI_QUEUE ||
        syscall(SYS_rt_sigqueueinfo, process, info->si_signo, info) != 0)
        kill(process, info->si_signo);
}

/* A command that has left a group which it would not have led does not get that group's signals.
   But a request to end may have been sent to us as well, and have merged with the group's. */
static void pass_on_to_other_group(const struct hl_launch *launch, const siginfo_t *info)
{
    if (hl_job_is_split(launch))
        kill(-launch->process, info->si_signo);
    else if (is_from_process(info) && (asks_to_end(info->si_signo) || info->si_signo == SIGCONT))
        send_copy(launch->process, info);
}

/* Without a witness, the best guess is that only the terminal signals the group. */
static unsigned who_else_got(struct hl_launch *launch, const siginfo_t *info, int patience,
                             bool shares_group)
{
    if (launch->witnesses.channels[HL_IN_GROUP] < 0)
        return info->si_code == SI_KERNEL ? 1U << HL_IN_GROUP : 0;
    return hl_witnesses_saw(&launch->witnesses, info, patience, shares_group);
}

/* The sightings that were just used up may have been of later signals, whose copies are still
   pending for us.  They merge with this one, as they might have in the command.  Returns true if it
   took a signal of another sender instead, and leaves that in `info`. */
static bool merge_repeats(struct hl_launch *launch, siginfo_t *info)
{
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, info->si_signo);
    for (siginfo_t first = *info; first.si_signo < SIGRTMIN && take_signal(&just_this, info);) {
        if (info->si_code != first.si_code || info->si_pid != first.si_pid)
            return true;
        hl_witnesses_saw(&launch->witnesses, info, 0, true);
    }
    return false;
}

/* SIGCONT and the stop signals discard each other, also in a witness that has yet to report. */
static bool is_overtaken(int number)
{
    sigset_t pending;
    sigpending(&pending);
    if (asks_to_stop(number))
        return sigismember(&pending, SIGCONT);
    return number == SIGCONT && (sigismember(&pending, SIGTSTP) || sigismember(&pending, SIGTTIN) ||
                                 sigismember(&pending, SIGTTOU));
}

/* Returns whether others got the signal too. */
static bool pass_on(struct hl_launch *launch, const siginfo_t *info)
{
    bool shares_group = getpgid(launch->process) == getpgrp();
    bool from_command = is_from_process(info) && info->si_pid == launch->process;
    bool may_spread = asks_to_end(info->si_signo) && is_from_process(info) && !from_command;
    unsigned places =
        who_else_got(launch, info, may_spread ? PATIENCE_MILLISECONDS : 0, shares_group);
    if (info->si_signo == SIGCONT)
        hl_job_return_terminal(launch);

    if (launch->ended || places & 1U << HL_OUTSIDE_GROUP || is_overtaken(info->si_signo))
        return places;
    if (places && !shares_group)
        pass_on_to_other_group(launch, info);
    else if (!places && !from_command)
        send_copy(launch->process, info);
    else if (!places && launch->parent > 0 && getppid() == launch->parent)
        send_copy(launch->parent, info);
    return places;
}

/* Returns true if it has left another signal in `info`. */
static bool handle(struct hl_launch *launch, siginfo_t *info)
{
    int number = info->si_signo;
    if (is_own_business(launch, info))
        return false;
    if (number == SIGCONT || asks_to_stop(number))
        launch->stop_was_sent = number != SIGCONT && is_from_process(info);
    if (asks_to_end(number) && !sigismember(&launch->inheritance.ignored, number))
        launch->asked_to_end = true;
    if (!launch->ended)
        return pass_on(launch, info) && merge_repeats(launch, info);
    if (asks_to_stop(number) && !sigismember(&launch->inheritance.ignored, number))
        hl_job_stop(number);
    return false;
}

bool hl_relay_next_signal(struct hl_launch *launch)
{
    sigset_t all;
    sigfillset(&all);
    siginfo_t info;
    if (!take_signal(&all, &info))
        return false;
    while (handle(launch, &info))
        continue;
    return true;
}
