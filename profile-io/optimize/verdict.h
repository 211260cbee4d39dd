/* Puts the outcome of a race into one line. */
#ifndef HOTLINE_OPTIMIZE_VERDICT_H
#define HOTLINE_OPTIMIZE_VERDICT_H

#include "optimize/estimate.h"
#include "optimize/job.h"

/* Where sampling found the time in user code.  The shares are of 1. */
struct hl_user_time {
    double own;            /* in the programs that the build made */
    double elsewhere;      /* in the busiest other file */
    char file[64];         /* its name; empty if nothing could be sampled */
    bool is_of_other_work; /* the training, which was sampled, is not what was timed */
};

enum hl_outcome { HL_SLOWER, HL_NO_GAIN, HL_FASTER };

/* `saved` is a percentage of the baseline's time. */
enum hl_outcome hl_outcome_of(struct hl_estimate saved);

/* Such as "7% faster, 5 to 9", or "no gain: 90% of the time is in libc".  The caller frees it. */
char *hl_verdict(struct hl_estimate saved, struct hl_times baseline,
                 const struct hl_user_time *user_time);

#endif
