/* SPDX-License-Identifier: MIT-0

   The contract between the recorder and its agent, the few pages of code that it puts into each
   process (agent/agent.h).  Both come from one build, so none of this is a stored format. */
#ifndef HOTLINE_TRACEE_AGENT_ABI_H
#define HOTLINE_TRACEE_AGENT_ABI_H

#include <stdbool.h>
#include <stdint.h>

/* The agent's parts, as offsets from its start. */
enum {
    HL_PAGE_SIZE = 4096,
    HL_AGENT_STUBS = 3 * HL_PAGE_SIZE,     /* after its code: the stubs of follow/hooks.c */
    HL_AGENT_INHERITED = 4 * HL_PAGE_SIZE, /* data that a forked child gets; `sandboxed` is first */
    HL_AGENT_PROCESS = 5 * HL_PAGE_SIZE,   /* data that is all zeros in a forked child */
    HL_AGENT_CHANNEL = 6 * HL_PAGE_SIZE,   /* shared with the recorder, and with those children */
    HL_AGENT_SIZE = 7 * HL_PAGE_SIZE,
};

/* The name of the channel's file. */
#define HL_CHANNEL_NAME "hotline-channel"

/* The agent's code starts with the offsets of its entry points.  Each is called with the stack
   pointer moved past the red zone, moves it back as it returns, and keeps all registers. */
struct hl_agent_entries {
    uint32_t start;      /* makes a channel, and starts this thread's timer */
    uint32_t arm;        /* starts the timer of a thread that is older than the channel */
    uint32_t intercept;  /* before a system call; sets %rcx unless the call is still to be made */
    uint32_t map_file;   /* likewise, before the dynamic loader's mmap */
    uint32_t cloned;     /* in a new thread or process */
    uint32_t first_call; /* from a struct hl_call_stub */
};

enum { HL_RED_ZONE = 128, HL_JUMP_SIZE = 5 };

/* In %rcx, these tell `start` and `arm` that they return to a system call that the thread was in.
   If a handler becomes due meanwhile, that call is to fail with EINTR: always, or unless it has
   SA_RESTART.

   SIGCHLD counts as having that, except in a futex.  A child's end may be just what the call was
   waiting for, in waitpid or on a pipe, and the kernel would have looked for that before it looked
   for a signal. */
#define HL_CALL_IS_INTERRUPTIBLE 0x686f746c696e6501L
#define HL_CALL_IS_RESTARTABLE 0x686f746c696e6502L

/* The signal of a tick.  glibc and musl keep it for themselves: they let no program block it, wait
   for it or handle it. */
enum { HL_TICK_SIGNAL = 33 };

/* Starts the page at HL_AGENT_PROCESS.  The recorder reads it there, to find out which process a
   request is really from. */
struct hl_identity_card {
    uint64_t token;  /* the channel's */
    uint32_t serial; /* among the channel's processes, from 1 */
    int32_t process; /* its id, in its own PID namespace */
    uint32_t timers; /* that are running in it */
};

/* Each names its part of a union hl_message, and that of the answer. */
enum hl_request_kind {
    HL_ASK_TICK,        /* tick */
    HL_ASK_CODE,        /* code, which has just been mapped; preparation */
    HL_ASK_PATCH,       /* code, the first region of which is prepared; preparation */
    HL_ASK_EXEC,        /* exec */
    HL_ASK_FILTER,      /* filter; is_spared */
    HL_ASK_CREDENTIALS, /* the process is about to change its user, and may hide its memory */
    HL_ASK_ROOM,        /* the log is filling up */
};

struct hl_mapped_code {
    uint64_t start, end; /* 0 and UINT64_MAX for all that the process has */
    union {
        uint64_t offset; /* in its file */
        int64_t table;   /* for HL_ASK_PATCH: its address, or minus an error number */
    };
    int descriptor;
};

/* The agent is to map a table, unless its size is 0, and to make some code writable.  All zeros
   asks for nothing. */
struct hl_preparation {
    uint64_t table, table_size;
    uint64_t start, end;
};

union hl_message {
    struct hl_preparation preparation;
    struct hl_mapped_code code;
    struct {
        uint64_t context; /* the address of the signal's ucontext_t */
        uint64_t fs_base;
        uint64_t time; /* by CLOCK_MONOTONIC */
        unsigned processor;
    } tick;
    struct {
        int directory;
        uint64_t path;
    } exec;
    uint64_t filter;    /* the address of a seccomp filter, or 0 for strict mode */
    uint64_t is_spared; /* the agent can go on under it */
};

/* A request's `state` holds one of these, and above them a number that grows with each use.  Every
   step is a compare-and-swap, so either side can give a request up, by freeing it. */
enum { HL_FREE, HL_CLAIMED, HL_POSTED, HL_TAKEN, HL_ANSWERED, HL_STEPS = 8 };

static inline uint32_t hl_state_at(uint32_t state, uint32_t step)
{
    return state - state % HL_STEPS + (step == HL_FREE ? HL_STEPS : step);
}

struct hl_request {
    uint32_t state; /* a futex */
    uint32_t kind;
    uint32_t serial;
    int32_t process, thread;
    union hl_message message; /* the question, and then the answer */
};

/* Moves the request from `*state` to that step, unless the other side has moved it first. */
static inline bool hl_request_step(struct hl_request *request, uint32_t *state, uint32_t step)
{
    uint32_t expected = *state, next = hl_state_at(expected, step);
    if (!__atomic_compare_exchange_n(&request->state, &expected, next, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        return false;
    *state = next;
    return true;
}

/* Times are in nanoseconds. */
struct hl_tick_settings {
    uint32_t chance;       /* that a kernel tick in user code becomes one of ours, out of 2^32 */
    uint32_t kernel_tick;  /* its length; 0 if no ticks are wanted */
    uint32_t longest_wait; /* for the answer to a tick */
    uint32_t most_timers;  /* in one process */
    bool spares_first;     /* the thread that starts the agent may be idle, and gets no timer */
};

enum { HL_HOLD_STEP = 10000, HL_HOLD_STEPS = 128 };

/* The agents only add to these, and the recorder takes what they have added. */
struct hl_tick_totals {
    uint64_t ticks;
    uint64_t agent_time;           /* CPU time in the handler */
    uint64_t cpu_time, user_time;  /* that the ticks stand for */
    uint64_t threads;              /* that were given a timer */
    uint64_t without_timer;        /* threads for which the kernel refused one */
    uint64_t unwilling;            /* threads that block the signal, or have no room for it */
    uint64_t real_time;            /* ticks of real-time threads, which are passed over */
    uint64_t holds[HL_HOLD_STEPS]; /* by their length; the last has all longer ones */
};

/* A function's first instructions are replaced by a jump to one of these, or else its calls are
   aimed at one each.  Its start can change while it runs, and so is an aligned word. */
struct __attribute__((aligned(sizeof(uint64_t)))) hl_call_stub {
    uint8_t enter[2 * HL_JUMP_SIZE];  /* steps over the red zone, and calls `first_call` */
    uint8_t resume[HL_JUMP_SIZE];     /* jumps to the function */
    uint8_t afterwards[HL_JUMP_SIZE]; /* replaces the patch; or, at a call, the start of `enter` */
    uint32_t function : 31;           /* the recorder's number for it, from 1 */
    uint32_t is_at_call : 1;
};

/* An entry in the log of first calls.  A forked process starts with one whose `function` is 0. */
struct hl_logged_call {
    uint32_t serial, function;
    uint32_t parent, inherited; /* in that one: its parent's serial, and number of calls so far */
};

enum { HL_REQUESTS = 32 };

struct hl_channel_page {
    uint32_t recorder;  /* a robust futex: the kernel clears its thread id if the recorder dies */
    uint32_t bell;      /* a futex, raised for each request */
    uint32_t stalled;   /* a request went unheard, so that others need not wait to find that out */
    uint32_t busy;      /* the recorder is at work on a request */
    uint32_t processor; /* to which the recorder's thread is bound, plus one; or 0 */
    uint32_t serials;
    uint32_t has_real_time; /* a real-time thread has had a tick */
    uint64_t token;
    struct hl_tick_settings settings;
    struct hl_tick_totals totals;
    struct hl_request requests[HL_REQUESTS];
    uint64_t unheard;               /* requests that were given up */
    uint64_t logged, emptied, lost; /* entries of the log, which is a ring */
};
_Static_assert(sizeof(struct hl_channel_page) <= HL_PAGE_SIZE, "in the file, the log follows");

#endif
