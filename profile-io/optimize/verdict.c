#include "optimize/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In percent.  Any change to a program moves its code, which alone makes a difference of this size.
 */
static const double negligible = 0.5;

/* An interval that reaches beyond this leaves room for a gain worth having. */
static const double worthwhile = 2;

enum hl_outcome hl_outcome_of(struct hl_estimate saved)
{
    return saved.low > negligible ? HL_FASTER : saved.high < -negligible ? HL_SLOWER : HL_NO_GAIN;
}

/* The interval is rounded outwards, and has no more digits than it can bear out. */
static char *state_change(struct hl_estimate change, const char *direction)
{
    int decimals = change.high - change.low < 3 || change.low < 1;
    double scale = decimals ? 10 : 1;
    return hl_format("%.*f%% %s, %.*f to %.*f", decimals, change.median, direction, decimals,
                     floor(change.low * scale) / scale, decimals,
                     ceil(change.high * scale) / scale);
}

/* Returns NULL unless most of the time is beyond the compiler's reach.  On a busy machine any
   program waits, for a processor, so it takes much waiting for that to be the cause. */
static char *blame(struct hl_times times, const struct hl_user_time *user_time)
{
    const double much_waiting = 0.85, some_waiting = 0.1;
    double cpu = times.user + times.system, waiting = 1 - cpu / times.wall;
    if (waiting >= much_waiting)
        return hl_format("no gain: %.0f%% of the time is spent waiting", 100 * waiting);
    double user = times.user / cpu, in_kernel = 1 - user, in_file = user * user_time->elsewhere;
    if (user * (*user_time->file ? user_time->own : 1) >= 0.5)
        return NULL;
    const char *place = in_file > in_kernel ? user_time->file : "the kernel";
    const char *whole = in_file > in_kernel && user_time->is_of_other_work ? "training's time"
                        : waiting < some_waiting                           ? "time"
                                                                           : "CPU time";
    const char *suffix = strstr(place, ".so");
    return hl_format("no gain: %.0f%% of the %s is in %.*s", 100 * fmax(in_file, in_kernel), whole,
                     (int)(suffix ? (size_t)(suffix - place) : strlen(place)), place);
}

static const char *direction_of(double saved)
{
    return saved < 0 ? "slower" : "faster";
}

char *hl_verdict(struct hl_estimate saved, struct hl_times baseline,
                 const struct hl_user_time *user_time)
{
    enum hl_outcome outcome = hl_outcome_of(saved);
    if (outcome == HL_FASTER)
        return state_change(saved, "faster");
    if (outcome == HL_SLOWER)
        return state_change((struct hl_estimate){-saved.high, -saved.median, -saved.low}, "slower");
    char *cause = blame(baseline, user_time);
    if (cause)
        return cause;
    return hl_format("no gain%s: between %.1f%% %s and %.1f%% %s",
                     saved.high > worthwhile ? " beyond the noise" : "", fabs(saved.low),
                     direction_of(saved.low), fabs(saved.high), direction_of(saved.high));
}
