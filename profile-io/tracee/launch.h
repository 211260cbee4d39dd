/* Runs the user's command as if nothing stood between it and the shell.

       struct hl_launch launch = {0};
       do {
           hl_launch_prepare(&launch, command, &error);
           hl_launch_release(&launch);
           while (!hl_launch_wait(&launch, 100))
               ...
           hl_launch_finish(&launch, &error);
       } while (... && !launch.asked_to_end);
       hl_launch_close(&launch);

   A process has one launch, and its main thread makes these calls.  From the first prepare until
   close, that thread has all signals blocked, and so must any other. */
#ifndef HOTLINE_TRACEE_LAUNCH_H
#define HOTLINE_TRACEE_LAUNCH_H

#include "support/error.h"
#include "tracee/inheritance.h"
#include "tracee/witness.h"

#include <pthread.h>
#include <sys/types.h>

struct hl_launch {
    /* The caller may set these before hl_launch_release, which closes our copies of the command's
       files. */
    const char *output; /* the path that we will write, or "-"; it stays open */
    bool runs_again;    /* all of them stay open, for the next run */

    /* Of the latest run. */
    const char *program;
    pid_t process;
    _Atomic bool ended; /* `status` is valid */
    int status;         /* as from waitpid */
    bool not_started;   /* exec failed; the status is then the shell's, 126 or 127 */
    bool left_others;   /* processes that it started have outlived it, and are still there */

    /* SIGINT, SIGTERM, SIGHUP or SIGQUIT has come, and was not one that we inherited as ignored.
       Only the caller clears this. */
    bool asked_to_end;

    /* The rest is private. */
    bool is_open;
    struct hl_inheritance inheritance;
    struct hl_witnesses witnesses;
    pthread_rwlock_t tracing;
    pid_t parent;
    int signals;        /* readable while one is pending */
    int channel;        /* releases the process, and brings back why exec failed */
    bool stop_was_sent; /* by a process to us, and so was not caused by the terminal */
    bool had_terminal;  /* the command's own process group was in the foreground at a stop */
};

/* Notes what the command is to inherit, and blocks all signals.  hl_launch_prepare does this if it
   has not been done, so call it only to start threads or change limits before that. */
void hl_launch_open(struct hl_launch *launch);

/* Forks the command's process, which waits short of exec so that a tracer can attach.  From now on
   signals are the command's to answer, and the caller lives to save its work. */
bool hl_launch_prepare(struct hl_launch *launch, char *const *command, struct hl_error *error);

void hl_launch_release(struct hl_launch *launch);

/* Passes on signals, stops while the command is stopped, and reaps children, until the command has
   ended or the time is up.  A negative timeout never is.  Returns whether the command has ended. */
bool hl_launch_wait(struct hl_launch *launch, int timeout_ms);

/* Goes on waiting once the command has ended, and passes no signal on.  Returns true when
   `left_others` is false or `asked_to_end` is true, and false if the time is up first. */
bool hl_launch_wait_for_others(struct hl_launch *launch, int timeout_ms);

/* waitpid shows the tracees of one thread to all others.  So a thread calls these around each use
   of ptrace, from attaching to detaching, and meanwhile the main thread neither reaps nor stops.
   Several threads may be between them at once, but none twice. */
void hl_launch_begin_tracing(struct hl_launch *launch);
void hl_launch_end_tracing(struct hl_launch *launch);

/* For a tracing thread: pass on every exit that it reaps, before hl_launch_end_tracing. */
void hl_launch_observe(struct hl_launch *launch, pid_t process, int status);

/* Waits for the command unless it has ended.  Fails if it could not be started.  Signals stay
   blocked, and those that come before the next run are passed on to it. */
bool hl_launch_finish(struct hl_launch *launch, struct hl_error *error);

/* After the last run: signals have their usual effect on us again.  Does nothing if not open. */
void hl_launch_close(struct hl_launch *launch);

/* Dies of the signal, without a core dump.  Returns if the kernel will not let us, as it does not
   let the first process of a container. */
void hl_launch_die_of(int number);

#endif
