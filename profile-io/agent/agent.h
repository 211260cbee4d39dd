/* SPDX-License-Identifier: MIT-0

   The agent: the part of the recorder that runs inside the recorded program.

   A tracer cannot stay unnoticed.  Any stop from outside may land in a system call and cut it
   short, and the kernel wakes a traced thread even for signals that it ignores.  So the program is
   not traced while it runs.  Its threads come to the recorder by themselves, from their own code:

   - at a tick of their CPU time, to be sampled (ticks.c, timers.c, handlers.c);
   - at the first call of a function, to log it (first_calls.c); and
   - at the few system calls that start a thread, a process or a program, map code, or could reveal
     or trip the agent (system_calls.c).

   They talk to the recorder through a page of shared memory, the channel (requests.c).  No wait is
   endless, and once the recorder has left or died, each thread deletes its timer at its next tick.

   The agent decodes nothing and reads none of the program's data.  It has no thread, descriptor or
   environment variable of its own, and uses neither the C library, the heap, thread-local storage
   nor a vector register.  It is linked as a flat image without relocations (agent.ld). */
#ifndef HOTLINE_AGENT_AGENT_H
#define HOTLINE_AGENT_AGENT_H

#include "tracee/agent_abi.h"

#include <signal.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

#pragma GCC visibility push(hidden)

enum { SIGNALS = 64 };

/* What an entry point has pushed.  Changes to it take effect on return. */
struct registers {
    long rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, flags;
    uintptr_t return_address;
};

/* The kernel's struct sigaction, which is not the C library's. */
struct action {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

/* A thread's timer and signal stack.  These are never freed, but go to new threads. */
struct timer {
    struct timer *next;
    char *stack;
    uint64_t owner; /* the generation, and in the low half the thread */
    int id;         /* the kernel's plus one, or 0 if it is not running */
    uint64_t random;
    uint64_t delay;    /* of user time, from the last tick to the next */
    uint64_t cpu_time; /* the thread's, at its last tick */
};

extern struct {
    bool sandboxed; /* a seccomp filter may kill for any system call of ours */
    bool handles_ticks;
    uint32_t generation;        /* one more in a forked child */
    uint32_t serial;            /* as on the card, but still the parent's just after a fork */
    struct hl_logged_call *log; /* NULL unless first calls are traced */
    uint64_t log_room;
    uint32_t calls_logged;
    uint32_t timer_count;
    struct timer *timers, *next_to_examine;
    struct timer *spares;     /* that no thread has had yet */
    struct action own_action; /* for HL_TICK_SIGNAL, as the program believes it to be */
    uint64_t caught;          /* the signals for which the program has handlers */
    uint64_t shielded;        /* those whose mask we have added to */
    bool has_small_stack;     /* some thread has had a signal stack with no room for two handlers */
    void (*handlers[SIGNALS])(int, siginfo_t *, void *); /* for which `stand_in` is installed */
} inherited;

extern struct {
    struct hl_identity_card card;
    uint32_t in_handler; /* how many threads are */
    bool has_tidied;     /* since the recorder left */
    bool resumes_sleep;  /* the thread in `start` returns to restart_syscall */
} process;

extern struct hl_channel_page channel;

/* Returns minus the error number on failure. */
static inline long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

/* follow/seccomp.c lists every call that is made in this way. */
#define CALL(name, ...) CALL_WITH(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_WITH(number, a, b, c, d, e, f, ...)                                                   \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

#define BIT_OF(signal) (UINT64_C(1) << ((signal)-1))
#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_SEQ_CST)
#define ADD(variable, amount) __atomic_add_fetch(&(variable), amount, __ATOMIC_SEQ_CST)
#define REPLACE(variable, old, new) __sync_bool_compare_and_swap(&(variable), old, new)

enum { NANOSECONDS = 1000000000 };

static inline uint64_t time_by(clockid_t clock)
{
    struct timespec now = {0};
    CALL(clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
}

static inline struct timespec timespec_of(uint64_t time)
{
    return (struct timespec){(time_t)(time / NANOSECONDS), (long)(time % NANOSECONDS)};
}

/* ---- What the entry points call ---- */

void start(struct registers *registers);
void arm(struct registers *registers);
void intercept(struct registers *call);
void map_file(struct registers *call);
void cloned(void);
void first_call(const struct registers *registers);

/* ---- start.c ---- */

/* Gives a forked process its own card.  Does nothing if it has one. */
void register_process(void);

/* False in a child of vfork, which has its parent's memory but not its timers or handlers. */
bool owns_memory(void);

/* ---- requests.c ---- */

bool recorder_is_listening(void);

/* Each waits for the answer, which replaces `message`.  The first waits only briefly, and the
   second returns false if there is none. */
void ask_for_tick(union hl_message *message);
bool ask(enum hl_request_kind kind, union hl_message *message);

/* Tells the recorder of mapped code, and prepares it for patching if the recorder wants that. */
void announce_code(struct hl_mapped_code code);

/* ---- first_calls.c ---- */

void log_entry(struct hl_logged_call entry);

/* ---- timers.c ---- */

/* These are about the calling thread.  The first returns NULL if it has never had a timer. */
struct timer *find_timer(void);
void start_timer(struct timer *timer, unsigned least_ticks); /* NULL takes a free one */
void restart_timer(struct timer *timer);
struct timer *inherit_timer(void);

void stop_timer(struct timer *timer);
void stop_all_timers(void);
void stop_timers_of_ended_threads(void);

bool is_our_stack(const stack_t *stack);

/* Ends the loan, from a handler that is running on the lent stack. */
void return_stack(uintptr_t other_stack_pointer);

/* Call it when the thread's signal stack may have changed. */
void review_stack(void);

/* ---- ticks.c ---- */

void take_tick(struct timer *timer, ucontext_t *context);

/* ---- handlers.c, and its part of entries.S ---- */

void handle_ticks(void);
void release_handlers(void);
bool is_caught(const struct action *action);

void return_from_signal(void);
void stand_in(int number, siginfo_t *info, void *context);

/* How far the frame has been moved, if at all, and the program's handler. */
struct redirection {
    long distance;
    void (*handler)(int, siginfo_t *, void *);
};
struct redirection move_frame(int number, char *frame, ucontext_t *context);

/* Stands in for rt_sigaction. */
long set_action(int number, const struct action *action, struct action *old, long mask_size);

#pragma GCC visibility pop

#endif
