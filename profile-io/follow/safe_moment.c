/* A thread that has no agent yet has to be stopped from outside, once.  To the kernel, that is like
   a signal: a transfer that is under way returns short, and some waits fail or start their timeout
   again.  So we wait for one of three moments.

   1. The thread sleeps in a call that the kernel resumes where it left off, such as nanosleep or
      waitpid.
   2. It has just begun to wait for input, as in epoll_wait.  Nothing has happened in that call yet,
      so making it again is the same as having made it a moment later.
   3. It is in user code.  No file in /proc says so, but a timer on the process's user time can.  It
      expires at a kernel tick that finds a thread in user code.  We wait for it on that thread's
      own processor, so that by waking we push the thread aside before its next instruction.  The
      timer cannot say which thread it found, so either no other may have run, or this one must show
      no sign of system calls.

   Each is checked once more after the thread is seized, which does not disturb it, and directly
   before the interrupt.  That leaves it about two microseconds to get into another system call,
   unless we are preempted just then.  So we take real-time priority meanwhile, where that is
   allowed.

   Some schedulers never let us in at once, so the third moment never comes.  A thread is therefore
   also stopped if it has only computed for as long as we have watched it. */
#include "follow/safe_moment.h"

#include "follow/scheduling.h"
#include "support/text.h"
#include "tracee/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In nanoseconds. */
enum {
    PATIENCE = 100000000,
    JUST_NOW = 1000000,      /* a wait that is older has not just begun */
    LOOK_AGAIN = 100000,     /* between two looks at a thread */
    LOOK_LATER = 700000,     /* likewise, while it is in an old wait for input */
    SEIZED_AT_MOST = 200000, /* before an attempt is given up */
    AT_ONCE = 5000,          /* from our timer's signal until we run */
    LONGEST_KERNEL_TICK = 10000000,
    LEAD = 130000,     /* we ask to wake one to two times this before a kernel tick */
    SWITCHING = 20000, /* from us to the thread, and back */
};

enum { LOOKS_PER_ROUND = 10 };

struct watch {
    pid_t process, thread;
    long options;
    int call, schedule, own_schedule, stat; /* descriptors in /proc */
    uint64_t seized_at;
    uint64_t first_running, first_signs, first_system_time; /* when the watch began */
    uint64_t tick_at;                                       /* when some kernel tick was, or 0 */
    bool may_schedule;
    int error; /* why it cannot be seized */
};

enum activity { BUSY, AWAITS_INPUT, SLEEPS_SOUNDLY };

struct call {
    enum activity activity;
    bool sets_mask; /* of signals, for as long as it waits */
};

static enum activity activity_in(uint64_t call, const uint64_t *arguments)
{
    switch (call) {
    case SYS_futex:
        /* The C library uses other operations, but an agent waits in this way, and must not be
           entered a second time. */
        return arguments[1] == FUTEX_WAIT && arguments[3] ? BUSY : SLEEPS_SOUNDLY;
#ifdef __x86_64__
    case SYS_poll:
#endif
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_restart_syscall:
    case SYS_rt_sigsuspend:
    case SYS_wait4:
    case SYS_waitid:
        return SLEEPS_SOUNDLY;
    case SYS_recvfrom:
    case SYS_recvmsg:
        return arguments[call == SYS_recvmsg ? 2 : 3] & MSG_WAITALL ? BUSY : AWAITS_INPUT;
#ifdef __x86_64__
    case SYS_epoll_wait:
    case SYS_select:
    case SYS_pause:
#endif
    case SYS_read:
    case SYS_readv:
    case SYS_epoll_pwait:
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_accept:
    case SYS_accept4:
    case SYS_rt_sigtimedwait:
        return AWAITS_INPUT;
    default:
        return BUSY;
    }
}

static bool sets_mask(uint64_t call, const uint64_t *arguments)
{
    return call == SYS_rt_sigsuspend || (call == SYS_ppoll && arguments[3]) ||
           (call == SYS_epoll_pwait && arguments[4]) || (call == SYS_pselect6 && arguments[5]);
}

/* The file has the call's number and its arguments, or the word "running". */
static struct call call_from(int descriptor)
{
    char line[256];
    ssize_t length = pread(descriptor, line, sizeof line, 0);
    struct hl_text text = {line, length > 0 ? length : 0};
    uint64_t call, arguments[6];
    bool is_in_call = hl_text_take_decimal(&text, &call);
    for (size_t i = 0; i < HL_LENGTH(arguments); i++)
        is_in_call = is_in_call && hl_text_take_prefix(&text, " 0x") &&
                     hl_text_take_hex(&text, &arguments[i]);
    return is_in_call ? (struct call){activity_in(call, arguments), sets_mask(call, arguments)}
                      : (struct call){.activity = BUSY};
}

/* A stop brings back the mask from before the call, which might let in a signal that it holds off.
 */
static enum activity activity_of(pid_t thread, int descriptor)
{
    struct call call = call_from(descriptor);
    return call.sets_mask && hl_task_status(thread).blocked ? BUSY : call.activity;
}

bool hl_sleeps_soundly(pid_t thread)
{
    int descriptor = hl_proc_descriptor(thread, "syscall", O_RDONLY);
    bool sleeps = activity_of(thread, descriptor) == SLEEPS_SOUNDLY;
    close(descriptor);
    return sleeps;
}

static bool seize(struct watch *watch)
{
    if (!watch->seized_at && ptrace(PTRACE_SEIZE, watch->thread, NULL, watch->options) != 0)
        watch->error = errno;
    else if (!watch->seized_at)
        watch->seized_at = hl_time_by(CLOCK_MONOTONIC);
    return watch->seized_at;
}

static bool interrupt(const struct watch *watch)
{
    return ptrace(PTRACE_INTERRUPT, watch->thread, NULL, NULL) == 0;
}

static bool must_give_up(const struct watch *watch)
{
    return watch->error ||
           (watch->seized_at && hl_time_by(CLOCK_MONOTONIC) - watch->seized_at > SEIZED_AT_MOST);
}

/* ---- Asleep ---- */

/* A wait has just begun if the thread has run since our last look, and that was just now. */
static bool catch_asleep(struct watch *watch)
{
    uint64_t looked = hl_time_by(CLOCK_MONOTONIC), awake = 0;
    uint64_t running = hl_schedule_from(watch->schedule).running;
    for (int looks = 0; (looks < LOOKS_PER_ROUND || watch->seized_at) && !must_give_up(watch);
         looks++) {
        uint64_t now = hl_time_by(CLOCK_MONOTONIC), before = running;
        running = hl_schedule_from(watch->schedule).running;
        awake = running != before ? looked : awake;
        looked = now;
        bool has_just_run = now - awake < JUST_NOW;
        enum activity enough = has_just_run ? AWAITS_INPUT : SLEEPS_SOUNDLY;
        enum activity activity = activity_of(watch->thread, watch->call);
        if (activity >= enough && seize(watch) && call_from(watch->call).activity >= enough)
            return interrupt(watch);
        if (!watch->seized_at)
            nanosleep(&(struct timespec){0, activity == AWAITS_INPUT ? LOOK_LATER : LOOK_AGAIN},
                      NULL);
    }
    return false;
}

/* ---- In user code ---- */

static uint64_t system_time_of(pid_t process)
{
    uint64_t user = hl_time_by(hl_cpu_clock_of(process, HL_USER_TICKS));
    return hl_time_by(hl_cpu_clock_of(process, HL_USER_AND_SYSTEM_TICKS)) - user;
}

/* Grows whenever the thread waits, reads or writes. */
static uint64_t signs_of_system_calls(pid_t thread)
{
    char text[512];
    int descriptor = hl_proc_descriptor(thread, "io", O_RDONLY);
    ssize_t length = read(descriptor, text, sizeof text);
    close(descriptor);
    uint64_t sum = hl_task_status(thread).waits, number;
    for (struct hl_text rest = {text, length > 0 ? length : 0}, name;
         hl_text_take_until(&rest, ": ", &name) && hl_text_take_decimal(&rest, &number);)
        sum += number;
    return sum;
}

static bool has_only_computed(const struct watch *watch)
{
    return hl_schedule_from(watch->schedule).running - watch->first_running > PATIENCE / 5 &&
           system_time_of(watch->process) == watch->first_system_time &&
           signs_of_system_calls(watch->thread) == watch->first_signs;
}

/* A thread that often waits never keeps its processor from one kernel tick to the next.  So once we
   know when the ticks are, we sleep until just before one.  The lead varies, since machines differ
   in how late a sleep ends.  Returns how long to wait for the tick. */
static long approach_tick(const struct watch *watch)
{
    if (!watch->tick_at)
        return LONGEST_KERNEL_TICK;
    struct timespec period;
    clock_getres(CLOCK_MONOTONIC_COARSE, &period);
    uint64_t now = hl_time_by(CLOCK_MONOTONIC), lead = LEAD + now % LEAD;
    uint64_t since = now + lead - watch->tick_at;
    nanosleep(&(struct timespec){0, period.tv_nsec - (long)since % period.tv_nsec}, NULL);
    return 3L * LEAD;
}

static bool await_user_tick(timer_t timer, long patience)
{
    sigset_t expiry;
    sigemptyset(&expiry);
    sigaddset(&expiry, SIGRTMIN);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    if (sigtimedwait(&expiry, NULL, &(struct timespec){0, patience}) == SIGRTMIN)
        return true;
    timer_settime(timer, 0, &(struct itimerspec){0}, NULL);
    sigtimedwait(&expiry, NULL, &(struct timespec){0});
    return false;
}

/* The thread was in user code at the tick if it had the processor all the while that we slept, and
   no thread was charged system time.  It still is if we ran at once, and it has had no turn since.

   But if another thread of the process ran too, that one may have woken us, from another processor.
   This takes long enough for ours to get into a system call. */
static bool catch_in_user_code(struct watch *watch, timer_t timer)
{
    int processor = hl_processor_from(watch->stat);
    if (processor < 0 || !watch->may_schedule || !hl_move_to_processor(processor))
        return false;
    long patience = approach_tick(watch);
    clockid_t all_threads = hl_cpu_clock_of(watch->process, HL_CPU_TIME);
    struct hl_schedule own = hl_schedule_from(watch->own_schedule);
    uint64_t system_time = system_time_of(watch->process), cpu_time = hl_time_by(all_threads);
    struct hl_schedule before = hl_schedule_from(watch->schedule);
    uint64_t began = hl_time_by(CLOCK_MONOTONIC);
    if (!await_user_tick(timer, patience))
        return false;
    uint64_t slept = hl_time_by(CLOCK_MONOTONIC) - began;
    struct hl_schedule after = hl_schedule_from(watch->schedule);
    if (hl_schedule_from(watch->own_schedule).waiting - own.waiting >= AT_ONCE)
        return false;
    if (!watch->tick_at)
        watch->tick_at = began + slept;
    uint64_t ran = after.running - before.running;
    bool had_processor = after.turns == before.turns + 1 && ran + SWITCHING > slept - slept / 8 &&
                         hl_processor_from(watch->stat) == processor;
    bool ran_alone = hl_time_by(all_threads) - cpu_time == ran;
    return had_processor && system_time_of(watch->process) == system_time &&
           (ran_alone || has_only_computed(watch)) && seize(watch) &&
           hl_schedule_from(watch->schedule).turns == after.turns && interrupt(watch);
}

/* ---- Waiting for a moment ---- */

/* A seized thread is woken and stopped even by a signal that it ignores.  An interrupt then does no
   more harm, and lets the caller mend the wait.  A signal to the process is for its leader. */
static bool is_stopping_anyway(const struct watch *watch)
{
    struct hl_task_status status = hl_task_status(watch->thread);
    if (watch->thread == watch->process)
        status.pending |= status.pending_for_process;
    return status.pending & ~status.blocked || hl_task_status(watch->thread).state == 't';
}

static bool catch_thread(struct watch *watch, timer_t timer)
{
    uint64_t began = hl_time_by(CLOCK_MONOTONIC);
    watch->first_system_time = system_time_of(watch->process);
    watch->first_signs = signs_of_system_calls(watch->thread);
    watch->first_running = hl_schedule_from(watch->schedule).running;
    while (hl_time_by(CLOCK_MONOTONIC) - began < PATIENCE) {
        if (catch_asleep(watch) || (!must_give_up(watch) && catch_in_user_code(watch, timer)))
            return true;
        if (watch->seized_at || watch->error)
            return watch->seized_at && is_stopping_anyway(watch) && interrupt(watch);
    }
    return has_only_computed(watch) && seize(watch) && interrupt(watch);
}

bool hl_interrupt_safely(pid_t process, pid_t thread, long ptrace_options, bool may_schedule)
{
    struct watch watch = {process,
                          thread,
                          ptrace_options,
                          hl_proc_descriptor(thread, "syscall", O_RDONLY),
                          hl_proc_descriptor(thread, "schedstat", O_RDONLY),
                          hl_proc_descriptor(gettid(), "schedstat", O_RDONLY),
                          .stat = hl_proc_descriptor(thread, "stat", O_RDONLY)};
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN, ._sigev_un._tid = gettid()};
    cpu_set_t processors;
    timer_t timer;
    bool caught = false;
    watch.may_schedule = may_schedule && sched_getaffinity(0, sizeof processors, &processors) == 0;
    if (timer_create(hl_cpu_clock_of(process, HL_USER_TICKS), &event, &timer) == 0) {
        struct hl_scheduling former =
            may_schedule ? hl_forbid_preemption() : (struct hl_scheduling){0};
        caught = catch_thread(&watch, timer);
        hl_set_scheduling(former);
        timer_delete(timer);
        if (watch.may_schedule)
            sched_setaffinity(0, sizeof processors, &processors);
    }
    close(watch.call);
    close(watch.schedule);
    close(watch.own_schedule);
    close(watch.stat);
    errno = watch.error ? watch.error : EAGAIN;
    return caught;
}
