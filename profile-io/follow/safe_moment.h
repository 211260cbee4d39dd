/* Stops a thread of a running process at a moment when it cannot notice. */
#ifndef HOTLINE_FOLLOW_SAFE_MOMENT_H
#define HOTLINE_FOLLOW_SAFE_MOMENT_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether the thread is asleep in a system call that can be stopped at any time. */
bool hl_sleeps_soundly(pid_t thread);

/* Waits a tenth of a second at most for such a moment, and then seizes and interrupts the thread.
   On failure errno is EAGAIN if none came.  The thread may then be seized but running, and only the
   end of the calling thread can let go of it.  `may_schedule` lets the caller change its
   processor and priority meanwhile. */
bool hl_interrupt_safely(pid_t process, pid_t thread, long ptrace_options, bool may_schedule);

#endif
