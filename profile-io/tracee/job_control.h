/* Makes the shell, which sees only us, see the command stop, go on and use the terminal. */
#ifndef HOTLINE_TRACEE_JOB_CONTROL_H
#define HOTLINE_TRACEE_JOB_CONTROL_H

#include "tracee/launch.h"

/* Whether the command made a process group of its own while we lead ours.  In a plain run it would
   have been the leader already, so the two groups stand for one. */
bool hl_job_is_split(const struct hl_launch *launch);

/* If the command is stopped, stops too, until either goes on.  Hold the tracing lock for writing,
   so that no tracee is left waiting for one of our threads. */
void hl_job_follow_stop(struct hl_launch *launch);

/* Stops us by this signal, for when there is no command left to follow. */
void hl_job_stop(int number);

/* Call before SIGCONT is passed on.  `fg` gave the terminal to our group, so this hands it on to
   the command's, if that had it before. */
void hl_job_return_terminal(const struct hl_launch *launch);

/* Takes the terminal back from the group of a command that has ended. */
void hl_job_reclaim_terminal(const struct hl_launch *launch);

#endif
