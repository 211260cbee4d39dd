/* Times one command with several builds of its programs. */
#ifndef HOTLINE_OPTIMIZE_RACE_H
#define HOTLINE_OPTIMIZE_RACE_H

#include "optimize/estimate.h"
#include "optimize/programs.h"

enum { HL_MOST_BUILDS = 3 };

struct hl_race {
    const char *command;
    hl_paths programs;
    const char *builds[HL_MOST_BUILDS]; /* their folders: the baseline first, and the tree's last */
    size_t build_count;
    double seconds; /* after which no round begins, once there are enough for an interval */

    /* Results.  A round has the times of each build. */
    HL_ARRAY(struct hl_round { struct hl_times of[HL_MOST_BUILDS]; }) rounds;
    struct hl_job job; /* the last that ran */
    size_t running;    /* the build that it had */
};

/* Leaves the last build in the tree, whatever happens.  If the command failed, so that `job` has a
   status, `error` is not set. */
bool hl_run_race(struct hl_workspace *workspace, struct hl_race *race, struct hl_error *error);

/* The percentage of one build's time on the clock that another saves. */
struct hl_estimate hl_time_saved(const struct hl_race *race, size_t old, size_t new);

/* Those of a typical run. */
struct hl_times hl_usual_times(const struct hl_race *race, size_t build);

#endif
