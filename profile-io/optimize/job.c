/* A job gets a session of its own.  A signal can then be sent to all its processes, so that no
   build goes on behind an interrupted run.  And a command that wants the terminal fails, where it
   would otherwise wait unseen. */
#include "optimize/job.h"

#include "cli/progress.h"
#include "support/input.h"
#include "tracee/proc.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_LINES = 15, SHOWN_BYTES = 4000, NOT_EXECUTABLE = 126, CANNOT_RUN = 127 };

static const struct timespec between_updates = {0, 250000000};

static sigset_t held, inherited;
static int interruption;

double hl_seconds(void)
{
    return (double)hl_time_by(CLOCK_MONOTONIC) / 1e9;
}

void hl_prepare_for_jobs(void)
{
    sigemptyset(&held);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCHLD, 0};
         *number; number++) {
        struct sigaction action;
        if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, *number);
    }
    sigprocmask(SIG_BLOCK, &held, &inherited);
}

int hl_interruption(void)
{
    return interruption;
}

__attribute__((noreturn)) static void become(const struct hl_workspace *workspace,
                                             const struct hl_job *job)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(job->drops_output ? nothing : workspace->log, STDOUT_FILENO);
    dup2(workspace->log, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    HL_EACH(setting, job->environment)
        putenv(*setting);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    if (job->function)
        _exit(job->function(job->data));
    execl("/bin/sh", "sh", "-c", job->command, NULL);
    _exit(CANNOT_RUN);
}

static void show_progress(const struct hl_job *job)
{
    static char line[128];
    if (!hl_progress_is_watched())
        return;
    size_t count = job->count ? job->count(job->data) : 0;
    if (!count)
        snprintf(line, sizeof line, "%s", job->activity);
    else if (count <= job->total)
        snprintf(line, sizeof line, "%s, %zu of %zu %s", job->activity, count, job->total,
                 job->unit);
    else
        snprintf(line, sizeof line, "%s, %zu %s", job->activity, count, job->unit);
    hl_progress_step(line);
}

/* The process may not have made its session yet. */
static void send_to_job(pid_t process, int number)
{
    if (kill(-process, number) != 0)
        kill(process, number);
}

/* A second request to end is not left to the job. */
static void pass_on(pid_t process, int number)
{
    if (number == SIGTSTP) {
        send_to_job(process, SIGSTOP);
        hl_progress_erase();
        raise(SIGSTOP);
        send_to_job(process, SIGCONT);
    } else if (number > 0 && number != SIGCHLD) {
        send_to_job(process, interruption ? SIGKILL : number);
        interruption = number;
    }
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void add_usage(struct hl_times *times, const struct rusage *usage)
{
    times->user += seconds_in(usage->ru_utime);
    times->system += seconds_in(usage->ru_stime);
}

/* A server that the job has only told to end is ours now, and its time is the job's.  Giving it a
   moment also frees its port for the next run. */
static void await_orphans(pid_t group, struct hl_times *times)
{
    const double patience = 1;
    struct rusage usage;
    pid_t orphan;
    for (double start = hl_seconds();
         (orphan = wait4(-group, NULL, WNOHANG, &usage)) >= 0 && hl_seconds() - start < patience;)
        if (orphan)
            add_usage(times, &usage);
        else
            usleep(1000);
    while (wait4(-1, NULL, WNOHANG, &usage) > 0)
        add_usage(times, &usage);
}

bool hl_job_run(struct hl_workspace *workspace, struct hl_job *job)
{
    job->status = W_EXITCODE(CANNOT_RUN, 0);
    if (interruption)
        return false;
    off_t before = lseek(workspace->log, 0, SEEK_END);
    dprintf(workspace->log, "\n--- %s: %s\n", job->activity, job->command);
    job->log_start = lseek(workspace->log, 0, SEEK_END);
    show_progress(job);
    fflush(NULL);

    double start = hl_seconds();
    pid_t process = fork();
    if (process == 0)
        become(workspace, job);
    if (process < 0)
        dprintf(workspace->log, "cannot start a process: %m\n");
    struct rusage usage = {0};
    while (process > 0 && wait4(process, &job->status, WNOHANG, &usage) == 0) {
        int number = sigtimedwait(&held, NULL, &between_updates);
        pass_on(process, number);
        if (number < 0)
            show_progress(job);
    }
    job->times = (struct hl_times){.wall = hl_seconds() - start};
    add_usage(&job->times, &usage);
    bool ok = !job->status && !interruption;
    if (process > 0) {
        if (!ok) /* It has not got as far as stopping what it started. */
            kill(-process, SIGTERM);
        await_orphans(process, &job->times);
    }
    return ok && (!job->is_routine || ftruncate(workspace->log, before) == 0);
}

bool hl_job_has_not_started(const struct hl_job *job)
{
    return job->status == W_EXITCODE(CANNOT_RUN, 0) || job->status == W_EXITCODE(NOT_EXECUTABLE, 0);
}

static void show_log(struct hl_workspace *workspace, size_t from)
{
    struct hl_input log;
    if (!hl_input_open(&log, hl_workspace_file(workspace, "log"), &(struct hl_error){0}))
        return;
    size_t start = log.size;
    for (size_t lines = 0; start > from && log.size - start < SHOWN_BYTES; start--)
        if (log.data[start - 1] == '\n' && start < log.size && ++lines == SHOWN_LINES)
            break;
    hl_progress_erase();
    if (start < log.size) {
        size_t length = log.size - start - (log.data[log.size - 1] == '\n');
        fprintf(stderr, "%.*s\n", (int)length, log.data + start);
    }
    hl_input_close(&log);
}

bool hl_job_fail(struct hl_workspace *workspace, const struct hl_job *job, const char *subject,
                 struct hl_error *error)
{
    if (interruption)
        return hl_fail(error, "interrupted");
    show_log(workspace, job->log_start);
    if (WIFSIGNALED(job->status))
        return hl_fail(error, "%s was ended by a signal (%s); see %s/log", subject,
                       strsignal(WTERMSIG(job->status)), workspace->name);
    return hl_fail(error, "%s exited with status %d; see %s/log", subject, WEXITSTATUS(job->status),
                   workspace->name);
}
