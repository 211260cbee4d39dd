/* The sampler: the loop that joins the tracer, the timers and the look-ahead.

   Each thread of the command gets a timer on its own CPU time (timer.h).  When that expires, which
   is called a tick, the kernel sends the thread a SIGSTOP.  The thread is traced, so it stops and
   the signal is shown to us first.  The sampler then

   1. runs the look-ahead on the stopped thread, which gives a burst;
   2. sets the timer again, to a period that keeps the cost within the user's limit
      (sample_period.h);
   3. resumes the thread and discards the signal, so that the program never sees it; and
   4. turns the burst into branch records (bursts.h), while the thread is already running again.

   There is only one burst buffer.  That is enough, because the tracer calls the idle hook, which
   does the last step, before it waits for the next event.

   Where perf_event_open is denied, as in many containers, there are no timers.  The sampler then
   wakes by the clock, looks in /proc for the threads that are running, and interrupts those.  Such
   an interrupt can land in a system call, which tracee/restart.h hides from the program. */
#include "record/sampler.h"

#include "record/sample_period.h"
#include "record/timer.h"
#include "record/watchdog.h"
#include "tracee/proc.h"
#include "tracee/tracer.h"

#include <assert.h>
#include <elf.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <time.h>
#include <unistd.h>

struct sampler {
    struct hl_sampling *sampling;
    struct hl_lookahead *lookahead;
    struct hl_watchdog watchdog;
    struct hl_sample_period sample_period;
    const struct hl_burst *unsaved; /* saving waits until its thread runs again */
    uint64_t work_began, last_tick, next_poll;
};

struct thread_state {
    int timer;
};

static uint64_t time_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* Asks the caller what it wants of each file that has been mapped since the last call. */
static void examine_new_images(struct hl_tracer *tracer)
{
    struct hl_sampling *sampling = ((struct sampler *)tracer->data)->sampling;
    while (sampling->sampled.count < sampling->images.count) {
        const struct hl_image *image = sampling->images.items[sampling->sampled.count];
        struct hl_binary *binary = image->binary;
        enum hl_interest interest =
            binary ? sampling->interest_in(sampling->data, binary) : HL_WANT_NOTHING;
        struct hl_sampled_image *sampled = HL_PUSH(sampling->sampled);
        sampled->image = image;
        if (interest == HL_WANT_RECORDS)
            sampled->object =
                hl_recording_object(&sampling->recording, binary->path, binary->build_id);
        else if (interest == HL_WANT_NO_SAMPLING)
            hl_tracer_leave(tracer);
    }
}

/* ---- Processes and threads ---- */

static void start_process(struct hl_tracer *tracer, struct hl_thread *thread,
                          const struct hl_process *parent)
{
    struct sampler *sampler = tracer->data;
    struct hl_address_space *space = thread->process->data = HL_NEW(struct hl_address_space, 1);
    space->images = &sampler->sampling->images;
    /* After an exec, the mappings are read at once, so that the program is known even if it ends
       before its first tick.  Looking up any unknown address does that. */
    if (!parent) {
        hl_address_space_visit(space, thread->id);
        hl_address_space_find(space, 0);
        examine_new_images(tracer);
    }
}

static void end_process(struct hl_tracer *tracer, struct hl_process *process)
{
    (void)tracer;
    hl_address_space_free(process->data);
    free(process->data);
}

static void start_thread(struct hl_tracer *tracer, struct hl_thread *thread)
{
    struct sampler *sampler = tracer->data;
    struct thread_state *thread_state = thread->data = HL_NEW(struct thread_state, 1);
    thread_state->timer =
        hl_watchdog_add(&sampler->watchdog, thread->id)
            ? hl_timer_open(thread->id, hl_sample_period_first(&sampler->sample_period))
            : -1;
    sampler->sampling->polled |= thread_state->timer < 0;
}

static void stop_timer(struct hl_tracer *tracer, struct hl_thread *thread)
{
    (void)tracer;
    struct thread_state *thread_state = thread->data;
    if (thread_state->timer >= 0)
        close(thread_state->timer);
    thread_state->timer = -1;
}

static void end_thread(struct hl_tracer *tracer, struct hl_thread *thread)
{
    stop_timer(tracer, thread);
    hl_watchdog_remove(&((struct sampler *)tracer->data)->watchdog, thread->id);
    free(thread->data);
}

/* ---- Ticks ---- */

static bool read_state(pid_t thread, struct hl_thread_state *state)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &r) != 0 || (long)r.orig_rax >= 0)
        return false;
    *state = (struct hl_thread_state){{r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8,
                                       r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15},
                                      r.rip,
                                      r.eflags,
                                      r.fs_base,
                                      {0}};
    return ptrace(PTRACE_GETREGSET, thread, NT_X86_XSTATE,
                  &(struct iovec){state->xsave, sizeof state->xsave}) == 0;
}

static void take_burst(struct hl_tracer *tracer, struct hl_thread *thread)
{
    struct sampler *sampler = tracer->data;
    struct hl_thread_state state;
    if (tracer->leaving || !read_state(thread->id, &state))
        return;
    hl_address_space_visit(thread->process->data, thread->id);
    assert(!sampler->unsaved);
    sampler->work_began = time_by(CLOCK_THREAD_CPUTIME_ID);
    sampler->unsaved = hl_look_ahead(sampler->lookahead, thread->process->data, &state);
}

static void save_burst(struct hl_tracer *tracer)
{
    struct sampler *sampler = tracer->data;
    struct hl_sampling *sampling = sampler->sampling;
    if (!sampler->unsaved)
        return;
    examine_new_images(tracer);
    hl_add_burst(sampling->sampled.items, sampler->unsaved);
    sampling->ticks++;
    sampling->empty_bursts += sampler->unsaved->count < 2;
    sampler->unsaved = NULL;

    uint64_t now = time_by(CLOCK_MONOTONIC);
    hl_sample_period_observe(&sampler->sample_period,
                             time_by(CLOCK_THREAD_CPUTIME_ID) - sampler->work_began,
                             now - sampler->last_tick);
    sampler->last_tick = now;
}

static bool take_tick(struct hl_tracer *tracer, struct hl_thread *thread, const siginfo_t *info)
{
    if (!hl_is_tick(info))
        return false;
    take_burst(tracer, thread);
    hl_timer_set(((struct thread_state *)thread->data)->timer,
                 hl_sample_period_next(&((struct sampler *)tracer->data)->sample_period));
    return true;
}

/* Interrupts the running threads that have no timer, if it is time to.  Returns the time to the
   next poll, which also pays for the cost of this one. */
static uint64_t poll_threads(struct hl_tracer *tracer)
{
    struct sampler *sampler = tracer->data;
    uint64_t now = time_by(CLOCK_MONOTONIC);
    if (now < sampler->next_poll)
        return sampler->next_poll - now;
    uint64_t began = time_by(CLOCK_THREAD_CPUTIME_ID);
    for (struct hl_thread *thread = tracer->threads; thread; thread = thread->hh.next)
        if (thread->process && ((struct thread_state *)thread->data)->timer < 0 &&
            hl_task_status(thread->id).state == 'R')
            hl_tracer_interrupt(thread);
    double work = (double)(time_by(CLOCK_THREAD_CPUTIME_ID) - began);
    uint64_t pause = hl_sample_period_next(&sampler->sample_period) +
                     (uint64_t)(work / sampler->sample_period.share);
    sampler->next_poll = now + pause;
    return pause;
}

static uint64_t between_events(struct hl_tracer *tracer)
{
    save_burst(tracer);
    return ((struct sampler *)tracer->data)->sampling->polled ? poll_threads(tracer) : 0;
}

/* Each thread's timer takes a file descriptor.  The command has been forked already, so it keeps
   its own limit. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

bool hl_sample(struct hl_sampling *sampling, struct hl_launch *launch, struct hl_error *error)
{
    static const struct hl_tracer_hooks hooks = {
        .process_started = start_process,
        .thread_started = start_thread,
        .take_signal = take_tick,
        .interrupted = take_burst,
        .idle = between_events,
        .leaving = stop_timer,
        .thread_ended = end_thread,
        .process_ended = end_process,
    };
    struct sampler sampler = {sampling, hl_lookahead_new(error), hl_watchdog_start(),
                              hl_sample_period_for(sampling->share),
                              .last_tick = time_by(CLOCK_MONOTONIC)};
    struct hl_tracer tracer = {.hooks = &hooks, .data = &sampler};
    bool ok = sampler.lookahead && hl_tracer_attach(&tracer, launch, error);
    hl_launch_release(launch);
    allow_many_files();
    hl_tracer_run(&tracer, launch);
    save_burst(&tracer);
    hl_watchdog_stop(&sampler.watchdog);
    if (sampler.lookahead)
        hl_lookahead_free(sampler.lookahead);
    return ok;
}

void hl_sampling_free(struct hl_sampling *sampling)
{
    free(sampling->sampled.items);
    hl_images_free(&sampling->images);
    hl_recording_free(&sampling->recording);
}
