/* A machine's speed drifts, so each round runs every build once, and only times of one round are
   compared.  The order is drawn anew for each round, so that no build always comes first or meets a
   periodic disturbance.  Each run gets a fresh copy of its programs, because the place of a file's
   pages in memory makes it faster or slower for as long as it stays cached.

   The race ends when the interval is narrow, by itself or beside the gain.  It does not end merely
   because the interval has left zero, which noise alone would bring about sooner or later. */
#include "optimize/race.h"

#include <math.h>
#include <stdlib.h>

/* Of the interval's width: in percent, and as a part of the gain. */
static const double narrow = 0.8, narrow_for_gain = 0.5;

/* The part of its time that a race takes at least, so as to meet the machine in several moods. */
static const double shortest_part = 1.0 / 6;

struct hl_estimate hl_time_saved(const struct hl_race *race, size_t old, size_t new)
{
    double *saved = HL_NEW(double, race->rounds.count), *next = saved;
    HL_EACH(round, race->rounds)
        *next++ = 100 * (1 - round->of[new].wall / round->of[old].wall);
    struct hl_estimate estimate = hl_estimate_median(saved, race->rounds.count);
    free(saved);
    return estimate;
}

/* The kernel divides a short run between user and system time by very few ticks, so those two are
   taken from their sums. */
struct hl_times hl_usual_times(const struct hl_race *race, size_t build)
{
    double *walls = HL_NEW(double, race->rounds.count), *next = walls;
    struct hl_times sum = {0};
    HL_EACH(round, race->rounds) {
        sum.wall += *next++ = round->of[build].wall;
        sum.user += round->of[build].user;
        sum.system += round->of[build].system;
    }
    double wall = hl_estimate_median(walls, race->rounds.count).median;
    free(walls);
    return (struct hl_times){wall, sum.user * wall / sum.wall, sum.system * wall / sum.wall};
}

static bool is_over(const struct hl_race *race, double elapsed)
{
    if (race->rounds.count < HL_FEWEST_VALUES || elapsed < shortest_part * race->seconds)
        return false;
    struct hl_estimate saved = hl_time_saved(race, 0, race->build_count - 1);
    return elapsed >= race->seconds ||
           saved.high - saved.low <= fmax(narrow, narrow_for_gain * fabs(saved.median));
}

static size_t count_rounds(void *data)
{
    const struct hl_race *race = data;
    return race->rounds.count;
}

static bool run_round(struct hl_workspace *workspace, struct hl_race *race, struct hl_error *error)
{
    struct hl_round round = {0};
    size_t first = (size_t)random() % race->build_count;
    for (size_t turn = 0; turn < race->build_count; turn++) {
        race->running = (first + turn) % race->build_count;
        if (!hl_place_programs(workspace, race->builds[race->running], race->programs, error) ||
            !hl_job_run(workspace, &race->job))
            return false;
        round.of[race->running] = race->job.times;
    }
    *HL_PUSH(race->rounds) = round;
    return true;
}

bool hl_run_race(struct hl_workspace *workspace, struct hl_race *race, struct hl_error *error)
{
    race->job = (struct hl_job){.command = race->command,
                                .drops_output = true,
                                .is_routine = true,
                                .activity = "timing",
                                .unit = "rounds",
                                .count = count_rounds,
                                .data = race};
    bool ok = true;
    for (double start = hl_seconds(); ok && !is_over(race, hl_seconds() - start);)
        ok = run_round(workspace, race, error);
    const char *last = race->builds[race->build_count - 1];
    return hl_place_programs(workspace, last, race->programs, error) && ok;
}
