#include "model/sample_log.h"

#include "model/effort.h"
#include "support/hash_index.h"

#include <stdlib.h>
#include <sys/param.h>

/* A log of fewer entries is not worth pruning. */
enum { SMALL_LOG = 1 << 14 };

void hl_sample_log_free(struct hl_sample_log *log)
{
    free(log->records.items);
    free(log->logged.items);
    free(log->logged_records.items);
}

struct hl_record_samples *hl_log_record(struct hl_sample_log *log, uint32_t record)
{
    while (log->records.count <= record)
        (void)HL_PUSH(log->records);
    return &log->records.items[record];
}

/* The most samples that a record may have, and still keep this one. */
static double limit_of(const struct hl_logged_sample *sample)
{
    return HL_LOGGED_SAMPLES * 0x1p32 * (double)sample->weight / (sample->priority + 1.0);
}

bool hl_log_keeps(const struct hl_sample_log *log, const struct hl_logged_sample *sample,
                  uint32_t record)
{
    return (double)log->records.items[record].samples <= limit_of(sample);
}

/* Drops what the records have outgrown, each time that the log has doubled. */
static void prune(struct hl_sample_log *log)
{
    if (log->logged_records.count < 2 * log->after_pruning + SMALL_LOG)
        return;
    const uint32_t *record = log->logged_records.items;
    size_t samples = 0, records = 0;
    HL_EACH(sample, log->logged) {
        size_t first = records;
        for (const uint32_t *end = record + sample->record_count; record < end; record++)
            if (hl_log_keeps(log, sample, *record))
                log->logged_records.items[records++] = *record;
        sample->record_count = records - first;
        if (sample->record_count)
            log->logged.items[samples++] = *sample;
    }
    log->logged.count = samples;
    log->after_pruning = log->logged_records.count = records;
}

void hl_log_sample(struct hl_sample_log *log, const struct hl_touch *touches, size_t count,
                   uint64_t weight)
{
    log->samples = hl_saturating_add(log->samples, weight);
    log->random = hl_hash_word(log->random, 0);
    struct hl_logged_sample sample = {weight, .priority = log->random >> 32};
    double limit = limit_of(&sample);

    /* Ticks cover the phases of a program evenly, and so must each half.  So of two samples in a
       row, one goes to each. */
    log->halves = ++log->serial % 2 ? log->random : ~log->halves;
    uint32_t signs[HL_HALVINGS];
    for (size_t i = 0; i < HL_HALVINGS; i++)
        signs[i] = log->halves >> i & 1 ? 1 : UINT32_MAX;

    for (size_t number = 0; number < count; number++) {
        const struct hl_touch *touch = &touches[number];
        struct hl_record_samples *record = hl_log_record(log, touch->record);
        for (size_t i = 0; i < HL_HALVINGS; i++)
            record->imbalances[i] += signs[i] * touch->count;
        if (record->last_sample == log->serial)
            continue;
        record->last_sample = log->serial;
        record->samples = hl_saturating_add(record->samples, weight);
        if ((double)record->samples <= limit) {
            *HL_PUSH(log->logged_records) = touch->record;
            sample.record_count++;
        }
    }
    if (sample.record_count)
        *HL_PUSH(log->logged) = sample;
    prune(log);
}

void hl_log_merge(struct hl_sample_log *log, const struct hl_sample_log *from,
                  const uint32_t *numbers)
{
    log->samples = hl_saturating_add(log->samples, from->samples);
    for (size_t i = 0; i < from->records.count; i++) {
        struct hl_record_samples *record = hl_log_record(log, numbers[i]);
        record->samples = hl_saturating_add(record->samples, from->records.items[i].samples);
    }
    HL_EACH(sample, from->logged)
        *HL_PUSH(log->logged) = *sample;
    HL_EACH(record, from->logged_records)
        *HL_PUSH(log->logged_records) = numbers[*record];
    prune(log);
}

/* ---- Counting ---- */

struct set {
    uint64_t least, most; /* the samples of its most frequent record, and the sum over all */
    uint64_t estimate;    /* in units of 1 / HL_LOGGED_SAMPLES, so that no order changes the sum */
    uint64_t worth;       /* of the sample at hand, in the same units; 0 if it has not been seen */
    size_t last_record;
};

/* The sets of record N are sets[starts[N]] up to sets[starts[N + 1]]. */
struct memberships {
    size_t *starts;
    uint32_t *sets;
};

static struct memberships by_record(struct hl_members members, size_t records)
{
    struct memberships index = {HL_NEW(size_t, records + 1), HL_NEW(uint32_t, members.count)};
    HL_EACH(member, members)
        if (member->record < records)
            index.starts[member->record]++;
    for (size_t i = 0; i < records; i++)
        index.starts[i + 1] += index.starts[i];
    HL_EACH(member, members)
        if (member->record < records)
            index.sets[--index.starts[member->record]] = member->set;
    return index;
}

static void find_bounds(const struct hl_sample_log *log, struct memberships index, struct set *sets)
{
    for (size_t record = 0; record < log->records.count; record++)
        for (size_t i = index.starts[record]; i < index.starts[record + 1]; i++) {
            struct set *set = &sets[index.sets[i]];
            uint64_t samples = log->records.items[record].samples;
            if (set->last_record == record + 1)
                continue;
            set->last_record = record + 1;
            set->least = MAX(set->least, samples);
            set->most = hl_saturating_add(set->most, samples);
        }
}

static void estimate(const struct hl_sample_log *log, struct memberships index, struct set *sets)
{
    HL_ARRAY(struct set *) seen = {0};
    const uint32_t *record = log->logged_records.items;
    HL_EACH(sample, log->logged) {
        uint64_t certain = MIN(sample->weight, UINT64_MAX / HL_LOGGED_SAMPLES) * HL_LOGGED_SAMPLES;
        for (const uint32_t *end = record + sample->record_count; record < end; record++) {
            if (!hl_log_keeps(log, sample, *record))
                continue;
            uint64_t worth = MAX(certain, log->records.items[*record].samples);
            for (size_t i = index.starts[*record]; i < index.starts[*record + 1]; i++) {
                struct set *set = &sets[index.sets[i]];
                if (!set->worth)
                    *HL_PUSH(seen) = set;
                set->worth = set->worth ? MIN(set->worth, worth) : worth;
            }
        }
        while (seen.count) {
            struct set *set = seen.items[--seen.count];
            set->estimate = hl_saturating_add(set->estimate, set->worth);
            set->worth = 0;
        }
    }
    free(seen.items);
}

uint64_t *hl_count_samples(const struct hl_sample_log *log, struct hl_members members, size_t sets)
{
    struct memberships index = by_record(members, log->records.count);
    struct set *states = HL_NEW(struct set, sets);
    find_bounds(log, index, states);
    estimate(log, index, states);
    uint64_t *counts = HL_NEW(uint64_t, sets);
    for (size_t i = 0; i < sets; i++) {
        const struct set *set = &states[i];
        uint64_t count =
            hl_saturating_add(set->estimate, HL_LOGGED_SAMPLES / 2) / HL_LOGGED_SAMPLES;
        uint64_t most = MIN(set->most, log->samples);
        count = MAX(count, set->least);
        counts[i] = MIN(count, most);
    }
    free(states);
    free(index.starts);
    free(index.sets);
    return counts;
}
