/* The rounding of a stable profile.

   A number changes between two recordings when noise carries it over a boundary, so the steps
   should be wide compared with the noise, and the noise is largest where counts are small.  A hot
   count goes to the nearest power of 2, and any other to the nearest power of 4.  That is enough
   for a compiler, whose thresholds are on orders of magnitude, and it never turns the likelier way
   of a branch into the less likely one.  A count that is far below both the hot count and the rest
   of its record is seen in one recording and not in the next, and becomes 0.

   A histogram is stored as shares of a fixed number of runs, so that it does not change along with
   its probe's count.  The noise of a share's square root is the same at any size, so it is the root
   that is rounded, to quarters.  That leaves the shares 0, 1/16, 1/4, 9/16 and 1.

   With an earlier result, a number stays as it was until it is a whole step off, and not just half
   of one. */
#include "analysis/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Large enough that the hot count of a huge program is still well above 1. */
static const double rounded_total = 0x1p28;

enum {
    NEGLIGIBLE_PART_OF_HOT = 8,     /* a count becomes 0 below this part of the hot count, */
    NEGLIGIBLE_PART_OF_RECORD = 16, /* if it is also below this part of its record's highest */
    RARE_PART_OF_CALLS = 32,        /* a target with a smaller part is left out */
    MIN_RUNS = 32,                  /* of a histogram, as the plugin's histogram-min-runs */
    ROUNDED_RUNS = 1024,
    SHARE_STEPS = 4,
    SAMPLES_STEP = 4,
    MAX_SAMPLES = 1024, /* more would hardly change what the plugin believes */
};

struct hl_rounding hl_rounding_for(double total, double hot_count)
{
    return (struct hl_rounding){rounded_total / total, hot_count * rounded_total / total};
}

/* ---- Counts ---- */

/* The nearest power of 2^bits, by ratio, and at least 1. */
static uint64_t nearest_power(double value, int bits)
{
    uint64_t power = 1;
    while (power < UINT64_MAX >> bits &&
           value * value >= (double)power * (double)power * (1 << bits))
        power <<= bits;
    return power;
}

static bool is_within(double value, uint64_t before, double factor)
{
    return value < (double)before * factor && value * factor > (double)before;
}

struct scale {
    const struct hl_rounding *rounding;
    double negligible; /* a value below this becomes 0 */
};

/* `before` may be NULL. */
static uint64_t round_count(struct scale scale, uint64_t count, const uint64_t *before)
{
    double value = (double)count * scale.rounding->factor;
    int bits = value < scale.rounding->hot ? 2 : 1;
    if (before && (*before ? is_within(value, *before, 1 << bits) : value < 2 * scale.negligible))
        return *before;
    if (!count || value < scale.negligible)
        return 0;

    /* The wider step must not lift a count above a hot one. */
    uint64_t rounded = nearest_power(value, bits);
    return bits == 1 ? rounded : MIN(rounded, nearest_power(scale.rounding->hot, 1));
}

static const uint64_t *target_count(const struct hl_count *count, const char *name)
{
    for (size_t i = 0; count && i < count->targets.count; i++)
        if (!strcmp(count->targets.items[i].name, name))
            return &count->targets.items[i].count;
    return NULL;
}

/* A target that has nearly all of the count gets the same number, so that both change at once. */
static void round_targets(struct scale scale, struct hl_count *count, uint64_t unrounded,
                          const struct hl_count *before)
{
    uint64_t all = 0;
    HL_EACH(target, count->targets)
        all = hl_saturating_add(all, target->count);
    size_t kept = 0;
    HL_EACH(target, count->targets) {
        const uint64_t *earlier = target_count(before, target->name);
        bool is_rare = target->count < all / RARE_PART_OF_CALLS / (earlier ? 2 : 1);
        bool is_all = unrounded && target->count >= unrounded - unrounded / 4;
        target->count = is_all ? count->count : round_count(scale, target->count, earlier);
        if (target->count && !is_rare)
            count->targets.items[kept++] = *target;
    }
    count->targets.count = kept;
}

static void round_counts(struct scale scale, struct hl_counts counts, struct hl_counts before)
{
    HL_EACH(count, counts) {
        const struct hl_count *earlier = hl_counts_find(&before, count->location);
        uint64_t unrounded = count->count;
        count->count = round_count(scale, unrounded, earlier ? &earlier->count : NULL);
        round_targets(scale, count, unrounded, earlier);
    }
}

/* ---- Histograms ---- */

static double runs_of(const struct hl_node *record, enum hl_histogram kind, uint32_t probe)
{
    double runs = 0;
    for (uint32_t value = 0; record && value < hl_histogram_kind(kind).exclusive; value++)
        runs += (double)hl_node_bin(record, kind, probe, value);
    return runs;
}

static bool is_still_right(const struct hl_node *record, const struct hl_node *before,
                           enum hl_histogram kind, uint32_t probe)
{
    double runs = runs_of(record, kind, probe), earlier = runs_of(before, kind, probe);
    for (uint32_t value = 0; earlier && value < hl_histogram_kind(kind).values; value++)
        if (fabs(sqrt((double)hl_node_bin(record, kind, probe, value) / runs) -
                 sqrt((double)hl_node_bin(before, kind, probe, value) / earlier)) >
            1.0 / SHARE_STEPS)
            return false;
    return earlier;
}

static void round_histograms(const struct hl_rounding *rounding, struct hl_profile *profile,
                             struct hl_node *record, const struct hl_node *before,
                             enum hl_histogram kind)
{
    struct hl_counts rounded = {0}, *bins = &record->histograms[kind];
    HL_EACH(bin, *bins) {
        uint32_t probe = bin->location.offset;
        double runs = runs_of(record, kind, probe);
        double slack = !before ? 1 : runs_of(before, kind, probe) ? 0.5 : 2;
        if ((bin != bins->items && bin[-1].location.offset == probe) ||
            runs < slack * fmax(MIN_RUNS, rounding->hot / rounding->factor))
            continue;
        bool keeps = is_still_right(record, before, kind, probe);
        for (uint32_t value = 0; value < hl_histogram_kind(kind).values; value++) {
            double share = fmin((double)hl_node_bin(record, kind, probe, value) / runs, 1);
            uint64_t step = (uint64_t)round(SHARE_STEPS * sqrt(share));
            hl_profile_add_to_bin(profile, &rounded, (struct hl_location){probe, value},
                                  keeps ? hl_node_bin(before, kind, probe, value)
                                        : step * step * ROUNDED_RUNS / SHARE_STEPS / SHARE_STEPS);
        }
    }
    free(bins->items);
    *bins = rounded;
}

/* ---- Records ---- */

uint64_t hl_round_samples(uint64_t samples, uint64_t before)
{
    if (before && before <= samples && samples / SAMPLES_STEP / SAMPLES_STEP < before)
        return before;
    uint64_t power = samples != 0;
    while (power && power < MAX_SAMPLES && power * SAMPLES_STEP <= samples)
        power *= SAMPLES_STEP;
    return power;
}

void hl_round_record(const struct hl_rounding *rounding, struct hl_profile *profile,
                     struct hl_node *record, const struct hl_node *before)
{
    const struct hl_node none = {0}, *earlier = before ? before : &none;
    uint64_t highest = 0;
    HL_EACH(count, record->counts)
        highest = MAX(highest, count->count);
    struct scale scale = {rounding,
                          fmin(rounding->hot / NEGLIGIBLE_PART_OF_HOT,
                               (double)highest * rounding->factor / NEGLIGIBLE_PART_OF_RECORD)};
    struct scale whole = {rounding, 0};
    for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
        round_histograms(rounding, profile, record, before, kind);
    round_counts(scale, record->counts, earlier->counts);
    round_counts(scale, record->vtables, earlier->vtables);
    record->total = round_count(whole, record->total, before ? &before->total : NULL);
    record->head = round_count(whole, record->head, before ? &before->head : NULL);
    record->iterations =
        round_count(scale, record->iterations, before ? &before->iterations : NULL);
    record->inferred_entries =
        round_count(whole, record->inferred_entries, before ? &before->inferred_entries : NULL);
    record->samples = hl_round_samples(record->samples, earlier->samples);
}
