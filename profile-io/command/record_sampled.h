/* The part of `hotline record` for programs that are not instrumented: which files to sample, and
   what to make of their records. */
#ifndef HOTLINE_COMMAND_RECORD_SAMPLED_H
#define HOTLINE_COMMAND_RECORD_SAMPLED_H

#include "bolt/export.h"
#include "command/running.h"
#include "record/sampler.h"

/* Set the first six and zero the rest. */
struct sampled_run {
    struct running *running;
    const char *subject; /* what messages call the command, or the processes */
    double percent;
    bool lines, for_bolt;
    bool by_address; /* for BOLT, or for a later conversion: no symbols are needed now */

    struct hl_sampling sampling;
    struct hl_error why_not_sampled; /* why nothing could be sampled; else empty */
    double cost, program_time;       /* in nanoseconds of CPU time, up to the end of sampling */
    bool saw_instrumented_code;
    bool has_records; /* of a file that is wanted; known once they have been asked for */
};

/* As hl_sampling_start.  Sampling ends as soon as instrumented code shows up. */
bool start_sampling(struct sampled_run *run, hl_ids roots);

/* These print which files they used and which they left out.  On failure they set the error in
   `run->running`. */
bool add_samples_to_profile(struct sampled_run *run, struct hl_profile *profile);
bool write_samples_for_bolt(struct sampled_run *run, enum hl_bolt_format format);
bool write_addresses(struct sampled_run *run);

/* Names the files whose samples give way to an exact profile. */
void leave_out_samples(struct sampled_run *run);

#endif
