/* We never stop because a stop signal reached us.  The command may handle or ignore that signal,
   and a shell that saw the job stop too early would continue it before it has stopped.  We stop
   when waitid says that the command has, and by the same signal. */
#include "tracee/job_control.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_terminal(void)
{
    return open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool has_terminal(pid_t group)
{
    int terminal = open_terminal();
    if (terminal < 0)
        return false;
    bool in_foreground = tcgetpgrp(terminal) == group;
    close(terminal);
    return in_foreground;
}

/* This works from the background too, since SIGTTOU is blocked. */
static bool move_terminal(pid_t from, pid_t to)
{
    int terminal = open_terminal();
    if (terminal < 0)
        return false;
    bool moved = tcgetpgrp(terminal) == from && tcsetpgrp(terminal, to) == 0;
    close(terminal);
    return moved;
}

bool hl_job_is_split(const struct hl_launch *launch)
{
    return getpgrp() == getpid() && getpgid(launch->process) == launch->process;
}

void hl_job_return_terminal(const struct hl_launch *launch)
{
    if (launch->had_terminal && hl_job_is_split(launch))
        move_terminal(getpgrp(), launch->process);
}

void hl_job_reclaim_terminal(const struct hl_launch *launch)
{
    if (getpgrp() == getpid())
        move_terminal(launch->process, getpgrp());
}

/* 0 if the command is not stopped.  The report is left in place, so that it lasts just as long as
   the stop.  Waiting for news of the stop's end would not do: a process that is continued and at
   once killed reports nothing until it is dead. */
static int stop_signal_of(pid_t command)
{
    siginfo_t info = {0};
    waitid(P_PID, (id_t)command, &info, WSTOPPED | WNOHANG | WNOWAIT);
    return info.si_pid ? info.si_status : 0;
}

/* The signal is raised while it is blocked, and only then is the command checked once more.  A
   SIGCONT that comes after the check discards the signal, so we cannot oversleep it.  SIGSTOP
   cannot be blocked; if we oversleep there, the witness wakes us. */
static void stop_unless_gone_on(int number, pid_t command)
{
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, number);
    sighandler_t action = signal(number, SIG_DFL);
    if (number != SIGSTOP || stop_signal_of(command))
        raise(number);
    if (command && !stop_signal_of(command)) {
        sigtimedwait(&just_this, NULL, &(struct timespec){0});
    } else {
        pthread_sigmask(SIG_UNBLOCK, &just_this, NULL);
        pthread_sigmask(SIG_BLOCK, &just_this, NULL);
    }
    if (action == SIG_IGN)
        signal(number, action);
}

void hl_job_stop(int number)
{
    stop_unless_gone_on(number, 0);
}

static bool is_continue_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGCONT);
}

void hl_job_follow_stop(struct hl_launch *launch)
{
    int number = stop_signal_of(launch->process);
    if (!number)
        return;
    if (hl_job_is_split(launch)) {
        /* In a plain run it would have been in the foreground, and would not have stopped. */
        bool needs_terminal = (number == SIGTTIN || number == SIGTTOU) && !launch->stop_was_sent;
        if (needs_terminal && move_terminal(getpgrp(), launch->process)) {
            kill(-launch->process, SIGCONT);
            return;
        }
        launch->had_terminal |= has_terminal(launch->process);
    }
    hl_witnesses_watch(&launch->witnesses, true);
    if (!is_continue_pending()) /* a stop signal would discard it before it is passed on */
        stop_unless_gone_on(number, launch->process);
    hl_witnesses_watch(&launch->witnesses, false);
}
