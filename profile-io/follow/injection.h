/* Puts the agent into a process.  This is the only use of ptrace, and it lasts for a few system
   calls of one thread.  Whenever the recorder dies, that thread finds its way back by itself. */
#ifndef HOTLINE_FOLLOW_INJECTION_H
#define HOTLINE_FOLLOW_INJECTION_H

#include "follow/channel.h"
#include "follow/losses.h"
#include "tracee/launch.h"

/* A thread that the calling thread traces.  Set the first two and zero the rest. */
struct hl_injection {
    pid_t thread;             /* an exec may change it; 0 once it has ended */
    struct hl_launch *launch; /* is told of a child that ends meanwhile */
    int signal;               /* that it is to get when it goes on */
    bool is_at_interrupt;     /* its latest stop is the one that we asked for */
    bool has_execed;
    enum hl_loss loss; /* why a step failed; HL_NO_LOSS if that is of no interest */
    struct hl_stopped *stopped;
};

/* Each of these returns whether the next step can follow.  hl_injection_end comes last in any case.

   A thread that is about to call exec, and waits for us, is stopped by the first.  Once it has been
   told to go on, the second runs it to the start of its new program.  That gives up after a failed
   exec, unless `is_searching_path`. */
bool hl_stop_waiting_thread(struct hl_injection *injection);
bool hl_run_to_new_program(struct hl_injection *injection, bool is_searching_path);

/* Any other thread is stopped by this.  The calling thread must end soon after a failure.
 * `may_schedule` is as in safe_moment.h. */
bool hl_stop_running_thread(struct hl_injection *injection, pid_t process, bool may_schedule);

/* Maps the agent within reach of `near`, unless an earlier recording has left one, and has it open
   the channel. */
bool hl_start_agent(struct hl_injection *injection, struct hl_channel *channel, uint64_t near,
                    struct hl_tick_settings settings);

/* Sends the thread to the agent that its process has, for a timer. */
bool hl_arm_thread(struct hl_injection *injection);

void hl_injection_end(struct hl_injection *injection);

#endif
