/* Samples processes: holds each thread for a moment, at intervals of its CPU time, and records the
   branches that it is about to take. */
#ifndef HOTLINE_RECORD_SAMPLER_H
#define HOTLINE_RECORD_SAMPLER_H

#include "follow/survey.h"
#include "lookahead/lookahead.h"
#include "lookahead/observers.h"
#include "lookahead/predictor.h"
#include "record/budget.h"
#include "record/bursts.h"

enum hl_interest {
    HL_WANT_NOTHING,
    HL_WANT_RECORDS,
    HL_WANT_NO_SAMPLING, /* let all the processes run on alone */
};

/* What has become of the ticks.  Times are in nanoseconds. */
struct hl_sampling_counts {
    struct hl_tick_totals agents;
    uint64_t samples; /* the other ticks were over before the recorder was done */
    uint64_t ends[HL_BURST_ENDS];
    uint64_t began;       /* by CLOCK_MONOTONIC */
    double spent_earlier; /* by us and in the program, before that */
};

/* The caller sets the first three and zeroes the rest.  While sampling goes on, the others may be
   used only under the follower's lock. */
struct hl_sampling {
    double share; /* of the program's CPU time that sampling may cost */
    enum hl_interest (*interest_in)(void *data, struct hl_binary *binary); /* asked once a file */
    void *data;

    struct hl_observers observers; /* the caller may add its own before the start */
    struct hl_follower follower;
    HL_ARRAY(struct hl_sampled_image) sampled; /* by the images' numbers */
    struct hl_recording recording;
    struct hl_sampling_counts counts;
    struct hl_budget budget;
    uint64_t helpers_time;  /* the CPU time of our own child processes, which the caller adds */
    uint64_t surveyed_time; /* that of the processes, as far as surveys have seen them */

    /* Private. */
    struct hl_lookahead *lookahead;
    struct hl_predictor *predictor;
    struct hl_burst_observations observations; /* of the last burst */
    struct hl_survey *survey;
    uint64_t started, next_survey;
};

/* `roots` are the running processes to join, or none to follow launches (hl_follow_launch).  Fails
   if sampling is not possible here.  A launch can be followed even then, and runs undisturbed. */
bool hl_sampling_start(struct hl_sampling *sampling, struct hl_launch *launch, hl_ids roots,
                       struct hl_error *error);

/* Does what is due between ticks.  Returns the nanoseconds after which to call it again. */
uint64_t hl_sampling_tend(struct hl_sampling *sampling);

/* The CPU time that sampling has cost since `counts.began`, here and in the program. */
double hl_sampling_cost(const struct hl_sampling *sampling);

/* Forgets the samples so far, and starts the counts anew.  Call it with the follower's lock held.
 */
void hl_sampling_restart(struct hl_sampling *sampling);

/* Lets go of all processes. */
void hl_sampling_stop(struct hl_sampling *sampling);
void hl_sampling_free(struct hl_sampling *sampling);

#endif
