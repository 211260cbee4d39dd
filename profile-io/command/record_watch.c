#include "command/record_watch.h"

#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, CHECK_FOR_END = 200 * MILLISECOND };

static uint64_t cpu_time_in(const struct rusage *usage)
{
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * UINT64_C(1000000000) +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * UINT64_C(1000);
}

/* The ticks and the surveys each miss some of the program's time.  The kernel's count is whole, but
   only for children that have ended. */
static void measure(struct watch *watch)
{
    struct sampled_run *run = watch->run;
    struct hl_sampling *sampling = &run->sampling;
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    bool is_whole =
        run->running->launch.ended && !run->running->launch.left_others && !watch->every;
    run->cost = hl_sampling_cost(sampling);
    run->program_time =
        (double)(is_whole ? cpu_time_in(&children)
                          : MAX(sampling->counts.agents.cpu_time, sampling->surveyed_time));
    sampling->recording.effort = (struct hl_effort){
        .samples = sampling->counts.samples,
        .wall_microseconds = (hl_time_by(CLOCK_MONOTONIC) - sampling->counts.began) / 1000,
        .cpu_microseconds = (uint64_t)run->program_time / 1000,
        .ended = time(NULL)};
}

/* ---- Windows ---- */

/* Whoever collects the windows may have removed the older ones. */
char *next_window_path(const char *path)
{
    const char *name = basename(path);
    char *folder = hl_format("%.*s.", (int)(name - path), path);
    DIR *directory = opendir(folder);
    uint64_t last = 0, number;
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        struct hl_text text = hl_text_of(entry->d_name);
        if (hl_text_take_prefix(&text, name) && hl_text_take_prefix(&text, ".") &&
            hl_text_to_decimal(text, &number))
            last = MAX(last, number);
    }
    if (directory)
        closedir(directory);
    free(folder);
    return hl_format("%s.%04" PRIu64, path, last + 1);
}

/* Converting takes long, and ticks must not wait for it.  So a child converts its copy of the
   samples. Nobody else reaps children meanwhile. */
static void end_window(struct watch *watch)
{
    struct hl_sampling *sampling = &watch->run->sampling;
    pthread_mutex_lock(&sampling->follower.lock);
    measure(watch);
    pid_t child = fork();
    if (child == 0)
        _exit(watch->save_window(watch) ? HL_EXIT_OK : hl_report(&watch->run->running->error));
    if (child > 0)
        hl_sampling_restart(sampling);
    pthread_mutex_unlock(&sampling->follower.lock);

    int status;
    struct rusage usage;
    if (child > 0 && wait4(child, &status, 0, &usage) == child) {
        watch->windows_saved += status == 0;
        sampling->helpers_time += cpu_time_in(&usage);
    }
}

/* ---- Waiting ---- */

static void start_clock(struct watch *watch)
{
    uint64_t now = hl_time_by(CLOCK_MONOTONIC);
    watch->end = watch->duration ? now + watch->duration : 0;
    watch->window_end = watch->every ? now + watch->every : 0;
}

/* `wait` returns true when there is nothing more to wait for.  Returns false if the time is up
   first. */
static bool sample_until(struct watch *watch, bool (*wait)(struct watch *watch, int milliseconds))
{
    for (;;) {
        uint64_t pause = hl_sampling_tend(&watch->run->sampling), now = hl_time_by(CLOCK_MONOTONIC);
        if (watch->end && now >= watch->end)
            return false;
        if (watch->window_end && now >= watch->window_end) {
            end_window(watch);
            while (watch->window_end <= now)
                watch->window_end += watch->every;
        }
        pause = watch->end ? MIN(pause, watch->end - now) : pause;
        pause = watch->window_end ? MIN(pause, watch->window_end - now) : pause;
        if (wait(watch, (int)howmany(pause, MILLISECOND)))
            return true;
    }
}

static void stop_watching(struct watch *watch)
{
    hl_sampling_stop(&watch->run->sampling);
    measure(watch);
}

/* ---- A command ---- */

static bool wait_for_command(struct watch *watch, int milliseconds)
{
    return hl_launch_wait(&watch->run->running->launch, milliseconds);
}

static bool wait_for_orphans(struct watch *watch, int milliseconds)
{
    return hl_launch_wait_for_others(&watch->run->running->launch, milliseconds);
}

static bool is_enough(struct watch *watch)
{
    pthread_mutex_t *lock = &watch->run->sampling.follower.lock;
    pthread_mutex_lock(lock);
    bool is = watch->wants_more && !watch->wants_more(watch->data);
    pthread_mutex_unlock(lock);
    return is;
}

bool watch_command(struct watch *watch)
{
    struct running *running = watch->run->running;
    struct hl_launch *launch = &running->launch;
    if (!running_prepare(running))
        return false;
    if (start_sampling(watch->run, (hl_ids){0}) && watch->observe)
        hl_observers_add(&watch->run->sampling.observers, watch->observe, watch->data);
    start_clock(watch);
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    bool ok = true;
    for (uint64_t runs = 1; ok; runs++) {
        launch->runs_again = runs < watch->repeats;
        hl_follow_launch(&watch->run->sampling.follower);
        if (!sample_until(watch, wait_for_command) ||
            (watch->follows && !sample_until(watch, wait_for_orphans)) || is_enough(watch) ||
            !launch->runs_again || launch->status || launch->asked_to_end)
            break;
        if (input_start >= 0)
            lseek(STDIN_FILENO, input_start, SEEK_SET);
        ok = hl_launch_finish(launch, &running->error) &&
             hl_launch_prepare(launch, running->command, &running->error);
    }
    stop_watching(watch);
    return ok;
}

/* ---- Running processes ---- */

/* Ctrl-Z must not stop us while we have a thread of theirs stopped. */
static bool wait_for_processes(struct watch *watch, int milliseconds)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, 0}; *number;
         number++) {
        struct sigaction action;
        if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, *number);
    }
    long pause = MIN((long)milliseconds * MILLISECOND, CHECK_FOR_END);
    int number = sigtimedwait(&signals, NULL, &(struct timespec){0, pause});
    if (number == SIGTSTP) {
        pthread_rwlock_t *tracing = &watch->run->running->launch.tracing;
        pthread_rwlock_wrlock(tracing);
        raise(SIGSTOP);
        pthread_rwlock_unlock(tracing);
    }
    return (number > 0 && number != SIGTSTP) ||
           hl_follower_is_alone(&watch->run->sampling.follower);
}

/* Turns a thread's id into its process's. */
static bool check_process(pid_t *id, struct hl_error *error)
{
    struct hl_task_status status = hl_task_status(*id);
    if (hl_has_ended(*id))
        return hl_fail(error, "there is no process %d", *id);
    if (status.process == getpid())
        return hl_fail(error, "process %d is hotline itself", *id);
    int memory = hl_proc_descriptor(hl_live_thread_of(*id), "mem", O_RDWR);
    if (memory < 0 && errno != ESRCH) {
        char *cause = hl_explain_loss(HL_LOSS_HIDDEN, *id);
        hl_fail(error, "cannot join process %d (%s): %s", *id, status.name, cause);
        free(cause);
        return false;
    }
    close(memory);
    *id = status.process;
    return true;
}

bool watch_processes(struct watch *watch)
{
    struct running *running = watch->run->running;
    HL_EACH(process, watch->processes)
        if (!check_process(process, &running->error))
            return false;
    hl_launch_open(&running->launch);
    start_clock(watch);
    if (start_sampling(watch->run, watch->processes))
        sample_until(watch, wait_for_processes);
    stop_watching(watch);
    return true;
}
