/* What /proc says of a process or a thread; see proc(5). */
#ifndef HOTLINE_TRACEE_PROC_H
#define HOTLINE_TRACEE_PROC_H

#include "support/input.h"
#include "support/memory.h"

#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/* Reads /proc/ID/NAME.  False if the task has gone, or hides from us. */
bool hl_proc_open(struct hl_input *input, pid_t id, const char *name);

/* The same file as a descriptor, or -1. */
int hl_proc_descriptor(pid_t id, const char *name, int flags);

struct hl_task_status {
    char state; /* 'R' is running or ready to, 'Z' has ended; 0 if it has gone */
    char name[16];
    pid_t process, tracer;
    uint64_t threads;
    uint64_t waits; /* how often it has given up the processor of its own accord */
    pid_t inner_id; /* what it calls itself, in its own PID namespace */
    uid_t user;     /* effective, like the group */
    gid_t group;
    uint64_t capabilities;                          /* the effective ones */
    uint64_t blocked, pending, pending_for_process; /* sets of signals */
    bool has_seccomp, has_shadow_stack;
    uint64_t filters; /* of seccomp */
};

struct hl_task_status hl_task_status(pid_t id);

/* How the scheduler has treated a thread.  Times are in nanoseconds. */
struct hl_schedule {
    uint64_t running, waiting; /* on a processor, and for one */
    uint64_t turns;
};

/* From a descriptor of its file "schedstat".  All zeros if the thread has gone. */
struct hl_schedule hl_schedule_from(int descriptor);

/* From a descriptor of a thread's file "stat": the processor on which it is running or waits to; -1
   if it does neither. */
int hl_processor_from(int descriptor);

/* The main thread, unless that has ended before the others: /proc has no memory or files for it
 * then. */
pid_t hl_live_thread_of(pid_t process);
bool hl_has_ended(pid_t process);

bool hl_is_real_time(pid_t thread);

/* In clock ticks since the boot; 0 if it has gone. */
uint64_t hl_start_time_of(pid_t process);

/* The clocks of a whole process.  The first two advance only at the kernel's tick. */
enum hl_cpu_clock { HL_USER_AND_SYSTEM_TICKS, HL_USER_TICKS, HL_CPU_TIME };
clockid_t hl_cpu_clock_of(pid_t process, enum hl_cpu_clock kind);

/* In nanoseconds; 0 if the clock's process has gone. */
uint64_t hl_time_by(clockid_t clock);

typedef HL_ARRAY(pid_t) hl_ids;

/* The caller frees the items of these.  The second starts with `roots`, and has no id twice. */
hl_ids hl_threads_of(pid_t process);
hl_ids hl_family_of(hl_ids roots);

/* For a descriptor of the file "mem".  False unless all of it was copied. */
bool hl_read_memory(int memory, uint64_t address, void *copy, size_t size);
bool hl_write_memory(int memory, uint64_t address, const void *bytes, size_t size);

#endif
