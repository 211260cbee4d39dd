/* Runs one of the user's commands, or one of ours, with its output in the log. */
#ifndef HOTLINE_OPTIMIZE_JOB_H
#define HOTLINE_OPTIMIZE_JOB_H

#include "optimize/workspace.h"

#include <sys/types.h>

/* In seconds.  The CPU time is that of all the job's processes that have ended. */
struct hl_times {
    double wall, user, system;
};

struct hl_job {
    const char *command;  /* for the shell */
    hl_paths environment; /* more variables, as NAME=VALUE */
    bool drops_output;    /* standard output is the program's work, and may be gigabytes */
    bool is_routine;      /* it stays in the log only if it fails */

    /* If this is set, it is called in place of the shell, and returns the exit status. */
    int (*function)(void *data);

    /* The line of progress has the activity, and then the count if there is a function for it. */
    const char *activity, *unit;
    size_t (*count)(void *data);
    size_t total; /* 0 if unknown */
    void *data;

    /* Results. */
    int status; /* as from waitpid */
    struct hl_times times;
    off_t log_start;
};

/* Call this first.  From then on, a signal that would end us waits for hl_job_run, which passes it
   on to the job. */
void hl_prepare_for_jobs(void);

/* The signal that asked us to end, or 0.  Once one has come, every job fails without running. */
int hl_interruption(void);

/* Returns whether the job succeeded. */
bool hl_job_run(struct hl_workspace *workspace, struct hl_job *job);

/* Whether the shell could not find the command, or run it. */
bool hl_job_has_not_started(const struct hl_job *job);

/* Prints the end of what a failed job wrote, and fails with "SUBJECT exited with status N". */
bool hl_job_fail(struct hl_workspace *workspace, const struct hl_job *job, const char *subject,
                 struct hl_error *error);

/* By the monotonic clock. */
double hl_seconds(void);

#endif
