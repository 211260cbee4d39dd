/* Injection takes three steps, each of which ends with one change of the thread's registers.

   1. The thread maps some pages for the agent.  The code for that is written over the last bytes of
      the vDSO, which hold no instructions.  It ends by restoring the registers and jumping back.
      The thread gets that far only if we have died.
   2. We copy the agent into those pages, and make the thread call it, as if from where it stopped.
   3. The agent makes the channel's file.  We open that, and detach.

   If the thread was stopped in a system call, the agent returns to that call's instruction. */
#include "follow/injection.h"

#ifdef __x86_64__

#include "follow/agent_image.h"
#include "follow/programs.h"
#include "follow/safe_moment.h"
#include "follow/seccomp.h"
#include "tracee/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPTIONS = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC };
enum { SYSTEM_CALL_BIT = 0x80, SYSTEM_CALL_STOP = SIGTRAP | SYSTEM_CALL_BIT };
enum { LONG_MODE_SEGMENT = 0x33, SYSCALL_LENGTH = 2, BORROWED_BYTES = 128 };

/* A signal handler may run before the exec, but not for ever. */
enum { CALLS_BEFORE_EXEC = 100 };

/* The kernel's own results for a call that is to be made again. */
enum { ERESTARTSYS = 512, ERESTARTNOINTR, ERESTARTNOHAND, ERESTART_RESTARTBLOCK = 516 };

struct hl_stopped {
    struct user_regs_struct registers; /* as the thread was found */
    int memory;
    struct hl_input maps;
};

static bool fail(struct hl_injection *injection, enum hl_loss loss)
{
    injection->loss = loss;
    return false;
}

/* ---- Stops ---- */

static bool is_signal_stop(const siginfo_t *change)
{
    return change->si_code == CLD_TRAPPED && change->si_status < SYSTEM_CALL_BIT;
}

/* Returns the stop's status, or 0 if the thread has ended.  A stop for a signal is only looked at.
   Collecting it would make the kernel drop the signal if we died. */
static int await_stop(struct hl_injection *injection)
{
    siginfo_t change = {0};
    waitid(P_ALL, 0, &change, WEXITED | WNOWAIT | __WALL | __WNOTHREAD);
    pid_t thread = change.si_pid;
    injection->signal = is_signal_stop(&change) ? change.si_status : 0;
    int status = injection->signal ? W_STOPCODE(injection->signal) : 0;
    if (thread && !injection->signal)
        thread = waitpid(-1, &status, __WALL | __WNOTHREAD);
    if (thread > 0 && !WIFSTOPPED(status))
        hl_launch_observe(injection->launch, thread, status);
    injection->thread = thread > 0 && WIFSTOPPED(status) ? thread : 0;
    injection->is_at_interrupt = status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) == SIGTRAP;
    injection->has_execed |= status >> 16 == PTRACE_EVENT_EXEC;
    return injection->thread ? status : 0;
}

static bool is_job_control(int status)
{
    return status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
}

/* Runs the thread to the next start or end of a system call.  False if job control stops it first,
   or a signal that is not to be passed on. */
static bool step(struct hl_injection *injection, bool passes_signals,
                 struct __ptrace_syscall_info *call)
{
    for (;;) {
        ptrace(PTRACE_SYSCALL, injection->thread, NULL, (long)injection->signal);
        int status = await_stop(injection);
        if (!status || is_job_control(status) || (injection->signal && !passes_signals))
            return false;
        if (WSTOPSIG(status) == SYSTEM_CALL_STOP)
            return ptrace(PTRACE_GET_SYSCALL_INFO, injection->thread, sizeof *call, call) > 0;
    }
}

/* Runs the thread through its next system call, which must have that number.  A new program has no
   handlers yet, so that a signal cannot lead it elsewhere. */
static bool run_call(struct hl_injection *injection, uint64_t number, int64_t *result)
{
    struct __ptrace_syscall_info call;
    if (!step(injection, injection->has_execed, &call) || call.op != PTRACE_SYSCALL_INFO_ENTRY ||
        call.entry.nr != number || !step(injection, false, &call))
        return false;
    *result = call.exit.rval;
    return true;
}

static void set_registers(const struct hl_injection *injection,
                          const struct user_regs_struct *registers)
{
    ptrace(PTRACE_SETREGS, injection->thread, NULL, registers);
}

/* Some waits fail with EINTR after any stop, even for a signal that is ignored.  They are told to
   start again instead, as the others do, unless a handler runs. */
static bool look_at_thread(struct hl_injection *injection)
{
    struct hl_stopped *stopped = injection->stopped = HL_NEW(struct hl_stopped, 1);
    struct user_regs_struct *registers = &stopped->registers;
    stopped->memory = -1;
    if (ptrace(PTRACE_GETREGS, injection->thread, NULL, registers) != 0)
        return false;
    if (registers->cs != LONG_MODE_SEGMENT)
        return fail(injection, HL_LOSS_FOREIGN);
    if ((long)registers->orig_rax >= 0 && (long)registers->rax == -EINTR) {
        registers->rax = -(long)ERESTARTNOHAND;
        set_registers(injection, registers);
    }
    stopped->memory = hl_proc_descriptor(injection->thread, "mem", O_RDWR);
    if (stopped->memory < 0 || !hl_proc_open(&stopped->maps, injection->thread, "maps"))
        return fail(injection, errno == EACCES ? HL_LOSS_HIDDEN : HL_LOSS_RESOURCES);
    return true;
}

bool hl_stop_waiting_thread(struct hl_injection *injection)
{
    if (ptrace(PTRACE_SEIZE, injection->thread, NULL, OPTIONS) != 0) {
        injection->thread = 0;
        return fail(injection, errno == ESRCH ? HL_NO_LOSS : HL_LOSS_FORBIDDEN);
    }
    ptrace(PTRACE_INTERRUPT, injection->thread, NULL, NULL);
    int status = await_stop(injection);
    return status && (!is_job_control(status) || fail(injection, HL_LOSS_STOPPED));
}

static bool gains_privileges(pid_t thread, const struct __ptrace_syscall_info *call)
{
    bool has_directory = call->entry.nr == SYS_execveat;
    int memory = hl_proc_descriptor(thread, "mem", O_RDONLY);
    struct hl_exec exec =
        hl_foresee_exec(thread, memory, has_directory ? (int)call->entry.args[0] : AT_FDCWD,
                        call->entry.args[has_directory]);
    close(memory);
    return exec.would_lose_privileges;
}

bool hl_run_to_new_program(struct hl_injection *injection, bool is_searching_path)
{
    struct __ptrace_syscall_info call;
    bool is_in_exec = false;
    for (int calls = 0; calls < CALLS_BEFORE_EXEC && step(injection, true, &call);) {
        if (injection->has_execed)
            return look_at_thread(injection);
        if (is_in_exec && !is_searching_path)
            return false;
        is_in_exec = call.op == PTRACE_SYSCALL_INFO_ENTRY &&
                     (call.entry.nr == SYS_execve || call.entry.nr == SYS_execveat);
        calls += !is_searching_path;
        if (is_in_exec && gains_privileges(injection->thread, &call))
            return fail(injection, HL_LOSS_PRIVILEGED);
    }
    return fail(injection, HL_LOSS_NO_MOMENT);
}

/* The kernel restarts a restartable sequence only if it finds the thread inside, and it would find
   this one in the agent. */
static bool may_be_in_sequence(const struct hl_injection *injection)
{
    enum { CURRENT_SEQUENCE = 8 }; /* in struct rseq */
    struct __ptrace_rseq_configuration area;
    uint64_t sequence;
    return (long)injection->stopped->registers.orig_rax < 0 &&
           ptrace(PTRACE_GET_RSEQ_CONFIGURATION, injection->thread, sizeof area, &area) > 0 &&
           hl_read_memory(injection->stopped->memory, area.rseq_abi_pointer + CURRENT_SEQUENCE,
                          &sequence, sizeof sequence) &&
           sequence;
}

bool hl_stop_running_thread(struct hl_injection *injection, pid_t process, bool may_schedule)
{
    enum hl_loss refusal = hl_task_status(injection->thread).has_shadow_stack ? HL_LOSS_SHADOW_STACK
                           : hl_is_real_time(injection->thread)               ? HL_LOSS_REAL_TIME
                                                                              : HL_NO_LOSS;
    if (refusal) {
        injection->thread = 0;
        return fail(injection, refusal);
    }
    if (!hl_interrupt_safely(process, injection->thread, OPTIONS, may_schedule)) {
        bool is_forbidden = errno == EPERM && hl_task_status(injection->thread).state != 'Z';
        injection->thread = 0;
        return fail(injection, is_forbidden ? HL_LOSS_FORBIDDEN : HL_LOSS_NO_MOMENT);
    }
    int status = await_stop(injection);
    if (!status || injection->has_execed || is_job_control(status))
        return fail(injection, HL_LOSS_NO_MOMENT);
    if (!look_at_thread(injection))
        return false;
    if (injection->signal || may_be_in_sequence(injection))
        return fail(injection, HL_LOSS_NO_MOMENT);
    return hl_filters_spare_agent(injection->thread) || fail(injection, HL_LOSS_SANDBOXED);
}

/* For a thread that is let go where it was found.  It is first led back into its system call, since
   a SIGCHLD on the way there would end that (see HL_CALL_IS_RESTARTABLE). */
static void resume_call(struct hl_injection *injection)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, injection->thread, NULL, &registers) != 0 ||
        (long)registers.orig_rax < 0 || registers.orig_rax == SYS_futex ||
        (long)registers.rax != -ERESTARTSYS)
        return;
    if (injection->is_at_interrupt)
        step(injection, false, &(struct __ptrace_syscall_info){0});
    if (injection->signal == SIGCHLD) {
        registers.rax = -(long)ERESTARTNOINTR;
        set_registers(injection, &registers);
    }
}

void hl_injection_end(struct hl_injection *injection)
{
    if (injection->thread)
        resume_call(injection);
    /* A thread that has been killed cannot be detached.  Its parent hears of it once we have. */
    if (injection->thread &&
        ptrace(PTRACE_DETACH, injection->thread, NULL, (long)injection->signal))
        await_stop(injection);
    if (injection->stopped) {
        close(injection->stopped->memory);
        hl_input_close(&injection->stopped->maps);
    }
    free(injection->stopped);
}

/* ---- Detours ---- */

/* The registers with which the thread would have gone on, had the kernel restarted its call. */
static struct user_regs_struct way_back(const struct hl_stopped *stopped)
{
    struct user_regs_struct registers = stopped->registers;
    long error = -(long)registers.rax;
    if ((long)registers.orig_rax >= 0 && error >= ERESTARTSYS && error <= ERESTART_RESTARTBLOCK) {
        registers.rax = error == ERESTART_RESTARTBLOCK ? SYS_restart_syscall : registers.orig_rax;
        registers.rip -= SYSCALL_LENGTH;
        if (error != ERESTARTNOINTR)
            registers.rcx =
                error == ERESTARTSYS ? HL_CALL_IS_RESTARTABLE : HL_CALL_IS_INTERRUPTIBLE;
    }
    registers.orig_rax = -1;
    return registers;
}

static bool call_agent(struct hl_injection *injection, uint64_t entry)
{
    struct user_regs_struct registers = way_back(injection->stopped);
    registers.rsp -= HL_RED_ZONE + sizeof registers.rip;
    if (!hl_write_memory(injection->stopped->memory, registers.rsp, &registers.rip,
                         sizeof registers.rip))
        return false;
    registers.rip = entry;
    set_registers(injection, &registers);
    return true;
}

/* The agent's first system call keeps handlers off.  If a signal comes before that, the thread is
   put back where it was. */
static bool see_agent_begin(struct hl_injection *injection)
{
    if (run_call(injection, SYS_rt_sigprocmask, &(int64_t){0}))
        return true;
    set_registers(injection, &injection->stopped->registers);
    return fail(injection, HL_LOSS_NO_MOMENT);
}

/* Makes a system call, and then goes on with `registers`. */
static void emit_detour(uint8_t *code, struct user_regs_struct registers)
{
    static const uint8_t call[] = {0x0f, 0x05}, jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    const struct {
        unsigned number;
        uint64_t value;
    } restored[] = {{0, registers.rax}, {1, registers.rcx},  {2, registers.rdx},
                    {6, registers.rsi}, {7, registers.rdi},  {8, registers.r8},
                    {9, registers.r9},  {10, registers.r10}, {11, registers.r11}};
    code = mempcpy(code, call, sizeof call);
    for (size_t i = 0; i < HL_LENGTH(restored); i++) {
        *code++ = 0x48 | restored[i].number >> 3; /* movabs */
        *code++ = 0xb8 | (restored[i].number & 7);
        code = mempcpy(code, &restored[i].value, sizeof restored[i].value);
    }
    code = mempcpy(code, jump_to_next_word, sizeof jump_to_next_word);
    memcpy(code, &registers.rip, sizeof registers.rip);
}

static struct hl_text maps_of(const struct hl_injection *injection)
{
    return (struct hl_text){injection->stopped->maps.data, injection->stopped->maps.size};
}

static uint64_t end_of_vdso(struct hl_text maps)
{
    for (struct hl_maps_line line; hl_take_maps_line(&maps, &line);)
        if (hl_text_is(line.path, "[vdso]"))
            return line.end;
    return 0;
}

/* Leaves the thread at the agent's start and returns its address, or leaves it as it was found. */
static uint64_t map_agent(struct hl_injection *injection, uint64_t near)
{
    const struct hl_stopped *stopped = injection->stopped;
    struct hl_text image = hl_agent_image();
    uint8_t borrowed[BORROWED_BYTES], detour[BORROWED_BYTES] = {0};
    uint64_t place = end_of_vdso(maps_of(injection)) - BORROWED_BYTES;
    struct user_regs_struct registers = way_back(stopped);
    emit_detour(detour, registers);
    if (!hl_read_memory(stopped->memory, place, borrowed, sizeof borrowed) ||
        !hl_write_memory(stopped->memory, place, detour, sizeof detour))
        return fail(injection, HL_LOSS_UNWRITABLE);

    registers.rip = place;
    registers.rax = SYS_mmap;
    registers.rdi = hl_free_address_near(maps_of(injection), near, HL_AGENT_SIZE);
    registers.rsi = HL_AGENT_SIZE;
    registers.rdx = PROT_READ | PROT_EXEC;
    registers.r10 = MAP_PRIVATE | MAP_ANONYMOUS;
    registers.r8 = -1;
    registers.r9 = 0;
    set_registers(injection, &registers);
    int64_t agent = 0;
    if (!run_call(injection, SYS_mmap, &agent) || agent < 0 ||
        !hl_write_memory(stopped->memory, agent, image.start, image.length) ||
        !call_agent(injection, agent + hl_agent_entries().start)) {
        set_registers(injection, &stopped->registers);
        injection->loss = agent ? HL_LOSS_RESOURCES : HL_LOSS_NO_MOMENT;
        agent = 0;
    }
    hl_write_memory(stopped->memory, place, borrowed, sizeof borrowed);
    return agent;
}

static bool can_use_agent(struct hl_injection *injection, uint64_t agent)
{
    int memory = injection->stopped->memory;
    char is_sandboxed;
    if (!hl_is_our_agent(memory, agent))
        return fail(injection, HL_LOSS_OTHER_VERSION);
    return (hl_read_memory(memory, agent + HL_AGENT_INHERITED, &is_sandboxed,
                           sizeof is_sandboxed) &&
            !is_sandboxed) ||
           fail(injection, HL_LOSS_SANDBOXED);
}

static bool reuse_agent(struct hl_injection *injection, uint64_t agent)
{
    int memory = injection->stopped->memory;
    uint32_t recorder;
    if (!can_use_agent(injection, agent))
        return false;
    if (!hl_read_memory(memory, agent + HL_AGENT_CHANNEL, &recorder, sizeof recorder) ||
        recorder & FUTEX_TID_MASK)
        return fail(injection, HL_LOSS_TAKEN);
    return call_agent(injection, agent + hl_agent_entries().start) ||
           fail(injection, HL_LOSS_NO_MOMENT);
}

bool hl_start_agent(struct hl_injection *injection, struct hl_channel *channel, uint64_t near,
                    struct hl_tick_settings settings)
{
    channel->agent = hl_find_agent(maps_of(injection));
    if (channel->agent ? !reuse_agent(injection, channel->agent)
                       : !(channel->agent = map_agent(injection, near)))
        return false;
    int64_t descriptor;
    if (!see_agent_begin(injection) || !run_call(injection, SYS_memfd_create, &descriptor))
        return fail(injection, HL_LOSS_NO_MOMENT);
    return (descriptor >= 0 &&
            hl_channel_open(channel, injection->thread, (int)descriptor, settings)) ||
           fail(injection, HL_LOSS_RESOURCES);
}

bool hl_arm_thread(struct hl_injection *injection)
{
    uint64_t agent = hl_find_agent(maps_of(injection));
    return agent && can_use_agent(injection, agent) &&
           call_agent(injection, agent + hl_agent_entries().arm) && see_agent_begin(injection);
}

#else /* hl_follower_start has refused, so none of these is reached. */

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool hl_stop_waiting_thread(struct hl_injection *injection)
{
    abort();
}
bool hl_run_to_new_program(struct hl_injection *injection, bool is_searching_path)
{
    abort();
}
bool hl_stop_running_thread(struct hl_injection *injection, pid_t process, bool may_schedule)
{
    abort();
}
bool hl_start_agent(struct hl_injection *injection, struct hl_channel *channel, uint64_t near,
                    struct hl_tick_settings settings)
{
    abort();
}
bool hl_arm_thread(struct hl_injection *injection)
{
    abort();
}
void hl_injection_end(struct hl_injection *injection)
{
    abort();
}

#endif
