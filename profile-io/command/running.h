/* What `record` and `trace` share: their common options, running the command, reading what its
   instrumented modules recorded, and the exit status. */
#ifndef HOTLINE_COMMAND_RUNNING_H
#define HOTLINE_COMMAND_RUNNING_H

#include "record/run_directory.h"
#include "record/selection.h"
#include "tracee/launch.h"

#include <getopt.h>

struct running {
    const char *output, *from;
    bool append;
    struct hl_selection selection;
    char **command; /* NULL with --from, or if it `joins` running processes */
    bool joins;
    bool could_follow; /* the user has not asked for what the command leaves running */

    struct hl_launch launch;
    char *directory;
    struct hl_run run;
    size_t modules; /* how many of the run's are wanted */
    struct hl_error error;
};

enum { OPTION_APPEND = 256, OPTION_BINARY, OPTION_FROM, FIRST_OWN_OPTION };

/* For getopt_long.  Options end at the command. */
#define RUNNING_SHORT_OPTIONS "+o:h"
#define RUNNING_LONG_OPTIONS                                                                       \
    {"output", required_argument, NULL, 'o'}, {"append", no_argument, NULL, OPTION_APPEND},        \
        {"binary", required_argument, NULL, OPTION_BINARY},                                        \
        {"from", required_argument, NULL, OPTION_FROM},                                            \
    {                                                                                              \
        "help", no_argument, NULL, 'h'                                                             \
    }

/* These two return an exit status.  The second also tries the output, so that a long run is not
   wasted on a misspelt path. */
int running_take_option(struct running *running, int option);
int running_take_command(struct running *running, int argc, char **argv);

/* Prepares the launch; the caller releases it.  Functions that return false have set `error`. */
bool running_prepare(struct running *running);

/* Waits for the command, if there is one, and reads the run directory. */
bool running_collect(struct running *running);

/* Fails if a --binary was never seen. */
bool running_check_selection(struct running *running);

/* How a command's result is written. */
struct result_kind {
    bool (*save)(void *result, const char *path, struct hl_error *error);
    bool (*save_as_text)(void *result, const char *path, struct hl_error *error);

    /* For --append, given the file's name: whether the result can go there, and the sum of the two.
       Neither changes the result. */
    bool (*check)(void *result, const char *old, struct hl_error *error);
    bool (*save_sum)(void *result, const char *old, const char *path, struct hl_error *error);
};

/* Finds out before the run, and not after it, that --append cannot work. */
bool running_check_appendable(struct running *running, const struct result_kind *kind,
                              void *result);

/* If the result cannot be appended, it is saved under another name, which the error gives. */
bool running_save(struct running *running, const struct result_kind *kind, void *result);

/* Fails with the likely reasons why no instrumented module was found. */
bool running_found_nothing(struct running *running);

/* Releases everything.  Returns the command's status if that failed, and otherwise `status`. */
int running_finish(struct running *running, int status);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
