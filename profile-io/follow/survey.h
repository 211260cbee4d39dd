/* Finds the busy threads that have no timer, and has the follower join them.

   This is how running processes are joined.  After that, and for a launched command, the hooks
   announce what is new, and the survey only finds what went round them: the children of a program
   that makes its own system calls, for instance. */
#ifndef HOTLINE_FOLLOW_SURVEY_H
#define HOTLINE_FOLLOW_SURVEY_H

#include "follow/follower.h"

struct hl_survey;

/* `share` is the part of a process's CPU time that may be spent on it. */
struct hl_survey *hl_survey_new(struct hl_follower *follower, double share);

/* Returns whether an attempt to join is under way, after which there may be more to do.  Adds the
   CPU time that the processes have used since the last survey. */
bool hl_survey_run(struct hl_survey *survey, uint64_t *cpu_time);

/* Says that the process has just had a tick, and so needs no closer look.  For any thread. */
void hl_survey_hear(struct hl_survey *survey, pid_t id);

/* Call it after hl_follower_stop.  Adds the processes that were never joined to the losses. */
void hl_survey_end(struct hl_survey *survey);

#endif
