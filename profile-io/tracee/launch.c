/* Starts the command, and stands in for it towards the shell.

   The child waits on a socket before it calls exec, so that a tracer can attach first.  The same
   socket brings back errno if exec fails.

   We have no signal handler.  Every signal is blocked, and one loop takes them in turn and passes
   them on (relay.c), reaps children, and stops when the command has (job_control.c).  The command
   stays in our process group, so the terminal and the other members of a pipeline treat it as they
   would without us.  Nothing ties its life to ours. */
#include "tracee/launch.h"

#include "tracee/job_control.h"
#include "tracee/relay.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

/* So that a flood of signals cannot keep us from reaping, or from returning in time. */
enum { SIGNALS_AT_ONCE = NSIG };

/* ---- Starting ---- */

void hl_launch_open(struct hl_launch *launch)
{
    if (launch->is_open)
        return;
    launch->is_open = true;
    launch->parent = getppid();
    hl_inheritance_save(&launch->inheritance);

    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    launch->signals = signalfd(-1, &all, SFD_CLOEXEC);
    signal(SIGCHLD, SIG_DFL);         /* Ignoring it would lose the status. */
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* Orphans become ours, so we can tell that some are left. */

    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&launch->tracing, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

static _Noreturn void become_command(const struct hl_launch *launch, char *const *command,
                                     int channel)
{
    hl_inheritance_restore(&launch->inheritance);
    char go;
    if (read(channel, &go, 1) != 1)
        _exit(STATUS_NOT_EXECUTABLE);
    hl_inheritance_restore_mask(&launch->inheritance);
    execvp(command[0], command);
    int reason = errno;
    send(channel, &reason, sizeof reason, MSG_NOSIGNAL);
    _exit(reason == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE);
}

bool hl_launch_prepare(struct hl_launch *launch, char *const *command, struct hl_error *error)
{
    hl_launch_open(launch);
    int channel[2];
    if (launch->signals < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return hl_fail_errno(error, "cannot run %s", command[0]);
    pid_t process = fork();
    if (process == 0) {
        close(channel[0]);
        become_command(launch, command, channel[1]);
    }
    close(channel[1]);
    if (process < 0) {
        close(channel[0]);
        return hl_fail_errno(error, "cannot run %s", command[0]);
    }

    launch->program = command[0];
    launch->process = process;
    launch->channel = channel[0];
    launch->status = 0;
    launch->not_started = launch->left_others = launch->stop_was_sent = launch->had_terminal =
        false;
    launch->ended = false;
    hl_witnesses_start(&launch->witnesses, process, command);
    return true;
}

/* Returns false if some may still be pending. */
static bool relay_signals(struct hl_launch *launch)
{
    for (int i = 0; i < SIGNALS_AT_ONCE; i++)
        if (!hl_relay_next_signal(launch))
            return true;
    return false;
}

void hl_launch_release(struct hl_launch *launch)
{
    /* A signal that came before the witnesses may have reached the child too.  The child still has
       it blocked, so the two copies merge. */
    relay_signals(launch);
    if (!launch->runs_again)
        hl_inheritance_close_files(&launch->inheritance, launch->output);
    send(launch->channel, "", 1, MSG_NOSIGNAL);
}

/* ---- Waiting ---- */

void hl_launch_begin_tracing(struct hl_launch *launch)
{
    pthread_rwlock_rdlock(&launch->tracing);
}

void hl_launch_end_tracing(struct hl_launch *launch)
{
    pthread_rwlock_unlock(&launch->tracing);
}

void hl_launch_observe(struct hl_launch *launch, pid_t process, int status)
{
    if (process == launch->process && !launch->ended &&
        (WIFEXITED(status) || WIFSIGNALED(status))) {
        launch->status = status;
        launch->ended = true;
    }
}

static void follow_children(struct hl_launch *launch)
{
    pthread_rwlock_wrlock(&launch->tracing);
    int status;
    pid_t process;
    while ((process = waitpid(-1, &status, WNOHANG)) > 0)
        hl_launch_observe(launch, process, status);
    if (launch->ended)
        launch->left_others = process == 0;
    else
        hl_job_follow_stop(launch);
    pthread_rwlock_unlock(&launch->tracing);
}

static bool wait_until(struct hl_launch *launch, bool (*is_over)(const struct hl_launch *),
                       int timeout_ms)
{
    for (int64_t deadline = hl_milliseconds() + timeout_ms;;) {
        if (relay_signals(launch))
            hl_witnesses_tidy(&launch->witnesses);
        follow_children(launch);
        int64_t left = deadline - hl_milliseconds();
        if (is_over(launch))
            return true;
        if (timeout_ms >= 0 && left <= 0)
            return false;

        int nap = timeout_ms < 0 ? -1 : (int)left;
        if (launch->witnesses.sightings.count && (nap < 0 || nap > HL_TIDY_MILLISECONDS))
            nap = HL_TIDY_MILLISECONDS;
        struct pollfd sources[] = {{launch->signals, POLLIN, 0},
                                   {launch->witnesses.channels[HL_IN_GROUP], POLLIN, 0},
                                   {launch->witnesses.channels[HL_OUTSIDE_GROUP], POLLIN, 0}};
        poll(sources, HL_LENGTH(sources), nap);
    }
}

static bool has_ended(const struct hl_launch *launch)
{
    return launch->ended;
}

bool hl_launch_wait(struct hl_launch *launch, int timeout_ms)
{
    if (!wait_until(launch, has_ended, timeout_ms))
        return false;
    hl_job_reclaim_terminal(launch);
    hl_witnesses_stop(&launch->witnesses);
    /* The signal that ended the command may have come to us a moment later, and a thread may have
       reaped the command after we last looked. */
    relay_signals(launch);
    follow_children(launch);
    return true;
}

static bool is_done_with_others(const struct hl_launch *launch)
{
    return launch->ended && (!launch->left_others || launch->asked_to_end);
}

bool hl_launch_wait_for_others(struct hl_launch *launch, int timeout_ms)
{
    return wait_until(launch, is_done_with_others, timeout_ms);
}

/* ---- Ending ---- */

bool hl_launch_finish(struct hl_launch *launch, struct hl_error *error)
{
    shutdown(launch->channel, SHUT_WR); /* ends a process that was never released */
    hl_launch_wait(launch, -1);
    int reason;
    launch->not_started =
        recv(launch->channel, &reason, sizeof reason, MSG_DONTWAIT) == sizeof reason;
    close(launch->channel);
    if (!launch->not_started)
        return true;
    errno = reason;
    return hl_fail_errno(error, "cannot run %s", launch->program);
}

void hl_launch_close(struct hl_launch *launch)
{
    if (!launch->is_open)
        return;
    launch->is_open = false;
    if (launch->ended)
        relay_signals(launch);
    if (launch->signals >= 0)
        close(launch->signals);
    pthread_sigmask(SIG_SETMASK, &launch->inheritance.mask, NULL);
    hl_inheritance_free(&launch->inheritance);
}

void hl_launch_die_of(int number)
{
    prctl(PR_SET_DUMPABLE, 0); /* RLIMIT_CORE does not hold for dumps that go to a program. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, number);
    pthread_sigmask(SIG_UNBLOCK, &just_this, NULL);
    raise(number);
}
