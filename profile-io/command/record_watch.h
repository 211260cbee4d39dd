/* The part of `hotline record` that lets the time pass: it runs the command, once or repeatedly, or
   stays with running processes, and saves a window now and then. */
#ifndef HOTLINE_COMMAND_RECORD_WATCH_H
#define HOTLINE_COMMAND_RECORD_WATCH_H

#include "command/record_sampled.h"

/* Set what applies, as far as `data`, and zero the rest.  Times are in nanoseconds. */
struct watch {
    struct sampled_run *run;
    hl_ids processes; /* from --pid */
    uint64_t duration, every, repeats;
    bool follows; /* what the command leaves running */

    /* Writes the samples so far.  It is called in a child process, so it may spoil them. */
    bool (*save_window)(struct watch *watch);

    /* For a command.  The first sees each burst.  The second is asked after each run, with the
       follower's lock held, and may end the repeats early. */
    void (*observe)(void *data, const struct hl_burst *burst);
    bool (*wants_more)(void *data);
    void *data;

    size_t windows_saved;
    uint64_t end, window_end; /* by CLOCK_MONOTONIC; 0 for never */
};

/* Each returns once sampling has stopped.  A command may still be running then, if the duration is
   over.  On failure they set the error in `run->running`. */
bool watch_command(struct watch *watch);
bool watch_processes(struct watch *watch);

/* The first of PATH.0001, PATH.0002 and so on that comes after all that exist.  The caller frees
 * it. */
char *next_window_path(const char *path);

#endif
