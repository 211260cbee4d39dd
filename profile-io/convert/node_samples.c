/* A sample with branches touches many records, so the object's log has to tell how many are
   distinct.  A plain sample lies in just one block, so those of different events simply add up. */
#include "convert/node_samples.h"

#include "support/numbering.h"

#include <stdlib.h>

static uint32_t set_of(struct hl_node_samples *samples, struct hl_node *node, bool is_function)
{
    uintptr_t key = is_function ? (uintptr_t)node->name : (uintptr_t)node;
    size_t number = hl_number(&samples->numbers, (struct hl_key){{key}});
    if (number == samples->sets.count)
        *HL_PUSH(samples->sets) = (struct hl_sample_set){node, .is_function = is_function};
    return number;
}

struct hl_node_sets hl_sets_of_node(struct hl_node_samples *samples, struct hl_node *node)
{
    uint32_t own = set_of(samples, node, false);
    return (struct hl_node_sets){own, set_of(samples, node, true)};
}

static bool add_event(struct hl_node_samples *samples, uint32_t number,
                      const struct hl_event *event)
{
    struct hl_sample_set *set = &samples->sets.items[number];
    if (set->last_event == event)
        return false;
    set->last_event = event;
    if (event->branch == HL_NO_BRANCH)
        set->plain_samples = hl_saturating_add(set->plain_samples, event->records);
    else
        *HL_PUSH(samples->members) = (struct hl_member){event->branch, number};
    return true;
}

bool hl_note_event(struct hl_node_samples *samples, struct hl_node_sets sets,
                   const struct hl_event *event)
{
    add_event(samples, sets.function, event);
    return add_event(samples, sets.node, event);
}

void hl_store_node_samples(struct hl_node_samples *samples, const struct hl_sample_log *log,
                           struct hl_profile *profile)
{
    uint64_t *counts = hl_count_samples(log, samples->members, samples->sets.count);
    for (size_t i = 0; log->samples && i < samples->sets.count; i++) {
        const struct hl_sample_set *set = &samples->sets.items[i];
        uint64_t *sum = set->is_function ? &hl_profile_metadata(profile, set->node->name)->samples
                                         : &set->node->samples;
        hl_profile_increase(profile, sum, hl_saturating_add(counts[i], set->plain_samples));
    }
    free(counts);
    free(samples->sets.items);
    free(samples->members.items);
    hl_numbering_free(samples->numbers);
}
