/* Changing all the counts of a profile in place. */
#include "model/profile.h"

#include <math.h>

struct change {
    uint64_t (*function)(uint64_t count, const void *data);
    const void *data;
};

static void change_one(struct change change, uint64_t *count)
{
    if (*count)
        *count = change.function(*count, change.data);
}

static void change_each(struct change change, struct hl_counts counts)
{
    HL_EACH(count, counts) {
        change_one(change, &count->count);
        HL_EACH(target, count->targets)
            change_one(change, &target->count);
    }
}

void hl_profile_change_counts(struct hl_profile *profile,
                              uint64_t (*function)(uint64_t count, const void *data),
                              const void *data)
{
    struct change change = {function, data};
    struct hl_node *root = &profile->root;
    for (struct hl_node *node = root; node; node = hl_node_next(node, root)) {
        change_one(change, &node->total);
        change_one(change, &node->head);
        change_one(change, &node->iterations);
        change_one(change, &node->inferred_entries);
        change_each(change, node->counts);
        change_each(change, node->vtables);
        change_each(change, node->machine_blocks);
        for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
            change_each(change, node->histograms[kind]);
    }
}

uint64_t hl_scale_count(uint64_t count, double factor)
{
    double scaled = fmax(round((double)count * factor), count != 0);
    return scaled < 0x1p64 ? (uint64_t)scaled : UINT64_MAX;
}

static uint64_t scale(uint64_t count, const void *factor)
{
    return hl_scale_count(count, *(const double *)factor);
}

void hl_profile_scale(struct hl_profile *profile, double factor)
{
    hl_profile_change_counts(profile, scale, &factor);
}
