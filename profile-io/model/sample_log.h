/* Remembers which samples touched which branch records, so that the distinct samples behind any set
   of records can be counted later, once symbols say which records make up a function.

   A burst in a loop can give one record a thousand counts, which are still a single observation.
   Nor can the samples of two records be added, because most bursts that touch one touch the other.
   Keeping every sample's list of records would answer exactly, but would grow without end.

   So each record counts its own samples, and the log keeps only about HL_LOGGED_SAMPLES of them.
   Every sample draws one random priority u between 0 and 1.  A record that has n samples keeps
   those with u < HL_LOGGED_SAMPLES / n.  As all records go by the same u, a sample that a frequent
   record keeps is also kept by every rarer record that it touched.

   To count the samples of a set, look at each sample that one of its records has kept.  The rarest
   such record gives the chance p that this sample would be seen at all, and it counts as 1 / p
   samples.  For example, if it is kept by records with 1280 and 256 samples, p is 128 / 256, and it
   counts as two.  The sum is unbiased, and is exact if no record has more than HL_LOGGED_SAMPLES.
   Its standard error is at most 1 / sqrt(HL_LOGGED_SAMPLES), or 9%.  This is the Horvitz-Thompson
   estimate, over coordinated samples. */
#ifndef HOTLINE_MODEL_SAMPLE_LOG_H
#define HOTLINE_MODEL_SAMPLE_LOG_H

#include "support/memory.h"

#include <stdint.h>

enum { HL_LOGGED_SAMPLES = 128, HL_HALVINGS = 4 };

struct hl_record_samples {
    uint64_t samples;
    uint64_t last_sample; /* the serial number of the last that touched it */

    /* The samples are split into two halves in several ways.  For each, this is the record's count
       in the one half minus that in the other, in two's complement. */
    uint32_t imbalances[HL_HALVINGS];
};

struct hl_logged_sample {
    uint64_t weight;       /* how many equal samples it stands for */
    uint32_t priority;     /* in units of 2^-32 */
    uint32_t record_count; /* how many of `logged_records` are its own */
};

struct hl_touch {
    uint32_t record, count;
};

/* All zeros is the empty log. */
struct hl_sample_log {
    uint64_t samples;
    HL_ARRAY(struct hl_record_samples) records; /* by number; the last may be missing */
    HL_ARRAY(struct hl_logged_sample) logged;
    HL_ARRAY(uint32_t) logged_records; /* those of each logged sample in turn */

    /* The state from which priorities are drawn.  Logs that will be added up must not share it. */
    uint64_t random;

    /* Private. */
    uint64_t serial, halves;
    size_t after_pruning;
};

void hl_sample_log_free(struct hl_sample_log *log);

/* Adds `weight` equal samples, with the counts that they gave to records, which may repeat. */
void hl_log_sample(struct hl_sample_log *log, const struct hl_touch *touches, size_t count,
                   uint64_t weight);

/* The entry of a record, which is added if it is missing. */
struct hl_record_samples *hl_log_record(struct hl_sample_log *log, uint32_t record);

/* Whether the record still needs a sample that touched it. */
bool hl_log_keeps(const struct hl_sample_log *log, const struct hl_logged_sample *sample,
                  uint32_t record);

/* Adds another log, whose record N is record numbers[N] here. */
void hl_log_merge(struct hl_sample_log *log, const struct hl_sample_log *from,
                  const uint32_t *numbers);

/* Says that a record belongs to a set.  Sets are numbered from 0, and may overlap. */
struct hl_member {
    uint32_t record, set;
};
struct hl_members {
    struct hl_member *items;
    size_t count;
};

/* Returns the number of distinct samples for each set.  The caller frees the result. */
uint64_t *hl_count_samples(const struct hl_sample_log *log, struct hl_members members, size_t sets);

#endif
