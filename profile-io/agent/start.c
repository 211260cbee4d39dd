/* SPDX-License-Identifier: MIT-0

   How the agent comes to life in a process, in a forked child, and in a thread. */
#include "agent/agent.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* The recorder has mapped the whole agent as code.  A process that is joined a second time has its
   data already, and keeps it. */
static bool map_data(void)
{
    return inherited.serial ||
           (CALL(mmap, &inherited, HL_AGENT_CHANNEL - HL_AGENT_INHERITED, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1) > 0 &&
            CALL(madvise, &process, HL_PAGE_SIZE, MADV_WIPEONFORK) == 0);
}

static bool map_log(long file, long size)
{
    long log = CALL(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, HL_PAGE_SIZE);
    if (log < 0)
        return false;
    inherited.log = (struct hl_logged_call *)log;
    inherited.log_room = size / sizeof *inherited.log;
    return true;
}

/* The recorder watches for memfd_create, opens the file through /proc, and fills it.  If it
   dies before that, the file stays empty.  The lock lasts as long as any process has the mapping,
   which tells the recorder when the last one has gone. */
static bool map_channel(long file)
{
    long size = CALL(lseek, file, 0, SEEK_END);
    bool ok = size > 0 && CALL(flock, file, LOCK_SH | LOCK_NB) == 0 && map_data() &&
              (size == HL_PAGE_SIZE || map_log(file, size - HL_PAGE_SIZE)) &&
              CALL(mmap, &channel, HL_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                   file) > 0;
    CALL(close, file);
    return ok;
}

/* If the calls of several threads cross, one number goes unused. */
void register_process(void)
{
    if (LOAD(process.card.serial))
        return;
    uint32_t parent = inherited.serial, serial = ADD(channel.serials, 1);
    if (!REPLACE(process.card.serial, 0, serial))
        return;
    process.card.token = channel.token;
    inherited.serial = serial;
    inherited.generation++;
    if (!inherited.sandboxed)
        process.card.process = (int)CALL(getpid, 0);
    if (inherited.log && parent)
        log_entry((struct hl_logged_call){serial, 0, parent, inherited.calls_logged});
}

bool owns_memory(void)
{
    return CALL(getpid, 0) == process.card.process;
}

static bool is_in_call(const struct registers *registers)
{
    return registers->rcx == HL_CALL_IS_INTERRUPTIBLE || registers->rcx == HL_CALL_IS_RESTARTABLE;
}

/* A thread may be about to restart a system call, which a signal handler would spoil.  It spends
   far less than a whole kernel tick here, so two of them are a safe delay. */
static void arm_thread(const struct registers *registers, uint64_t blocked)
{
    if (!inherited.handles_ticks || !recorder_is_listening())
        return;
    register_process();
    if (blocked & BIT_OF(HL_TICK_SIGNAL))
        ADD(channel.totals.unwilling, 1);
    else
        start_timer(find_timer(), is_in_call(registers) ? 2 : 1);
}

/* A thread that was taken out of a system call must not lose a signal that would have ended that
   call.  So no handler runs during the detour.  The recorder stays until the mask is set.  Returns
   the old mask. */
static uint64_t begin_detour(const struct registers *registers)
{
    uint64_t all = UINT64_MAX, blocked = 0;
    CALL(rt_sigprocmask, SIG_BLOCK, is_in_call(registers) ? &all : NULL, &blocked, sizeof blocked);
    return blocked;
}

/* The timer of an earlier recording may still be running, and its tick would end the call. */
static void stop_old_timer(void)
{
    struct timer *timer = find_timer();
    if (timer)
        stop_timer(timer);
}

/* A signal that comes after we have looked counts as having come before the call.  No system call
   both unblocks signals and makes another, so the kernel's own restart has this gap too. */
static void end_detour(struct registers *registers, uint64_t blocked)
{
    enum { SYSCALL_LENGTH = 2 };
    if (!is_in_call(registers))
        return;
    uint64_t pending = 0;
    CALL(rt_sigpending, &pending, sizeof pending);
    for (pending &= ~blocked & ~BIT_OF(HL_TICK_SIGNAL); pending; pending &= pending - 1) {
        struct action action = {0};
        int number = __builtin_ctzl(pending) + 1;
        CALL(rt_sigaction, number, NULL, &action, sizeof action.mask);
        bool restarts =
            action.flags & SA_RESTART || (number == SIGCHLD && registers->rax != SYS_futex);
        if (is_caught(&action) && (registers->rcx == HL_CALL_IS_INTERRUPTIBLE || !restarts)) {
            registers->rax = -EINTR;
            registers->return_address += SYSCALL_LENGTH;
            break;
        }
    }
    CALL(rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
}

void arm(struct registers *registers)
{
    uint64_t blocked = begin_detour(registers);
    stop_old_timer();
    arm_thread(registers, blocked);
    end_detour(registers, blocked);
}

void start(struct registers *registers)
{
    uint64_t blocked = begin_detour(registers);
    long file = CALL(memfd_create, HL_CHANNEL_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    stop_old_timer();
    if (file >= 0 && map_channel(file)) {
        if (process.card.serial) { /* It is from an earlier recording. */
            process.card.token = channel.token;
            process.card.serial = inherited.serial = ADD(channel.serials, 1);
            process.has_tidied = false;
        }
        register_process();
        process.resumes_sleep = is_in_call(registers) && registers->rax == SYS_restart_syscall;
        announce_code((struct hl_mapped_code){.end = UINT64_MAX});
        process.resumes_sleep = false;
        if (channel.settings.kernel_tick)
            handle_ticks();
        if (!channel.settings.spares_first)
            arm_thread(registers, blocked);
    }
    end_detour(registers, blocked);
}

void cloned(void)
{
    if (inherited.sandboxed || !recorder_is_listening())
        return;
    bool is_process = CALL(gettid, 0) == CALL(getpid, 0);
    if (is_process && !process.card.serial) {
        register_process();
        if (inherited.handles_ticks)
            start_timer(inherit_timer(), 1);
    } else if (!is_process && inherited.handles_ticks && owns_memory()) {
        start_timer(NULL, 1);
    }
}
