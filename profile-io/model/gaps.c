#include "model/gaps.h"

#include <stdlib.h>
#include <sys/param.h>

/* A count that covers less than half of its record needs about this many samples behind it. */
enum { MIN_SAMPLES = 8 };

static uint64_t sum_of(struct hl_counts counts)
{
    uint64_t sum = 0;
    HL_EACH(count, counts)
        sum = hl_saturating_add(sum, count->count);
    return sum;
}

void hl_note_coverage(struct hl_builder *builder, struct hl_node *node, const struct hl_node *from)
{
    uint64_t total = sum_of(from->counts);
    HL_EACH(count, from->counts)
        hl_builder_bin(builder, node, &node->coverage, count->location, total);
}

/* Returns false if the count cannot be trusted. */
static bool fill_gap(const struct hl_node *node, struct hl_count *count, uint64_t total)
{
    const struct hl_count *covered = hl_counts_find(&node->coverage, count->location);
    if (!covered || covered->count >= total)
        return covered || !total;
    double factor = (double)total / (double)covered->count;
    if (factor > 2 && node->samples && (double)node->samples < MIN_SAMPLES * factor)
        return false;
    count->count = hl_scale_count(count->count, factor);
    HL_EACH(target, count->targets)
        target->count = hl_scale_count(target->count, factor);
    return true;
}

static void fill_gaps_of(struct hl_node *node)
{
    uint64_t before = sum_of(node->counts);
    size_t kept = 0;
    HL_EACH(count, node->counts)
        if (fill_gap(node, count, before))
            node->counts.items[kept++] = *count;
        else
            free(count->targets.items);
    node->counts.count = kept;
    node->coverage.count = 0;

    uint64_t after = sum_of(node->counts);
    for (struct hl_node *host = node; host && after != before;
         host = host->role == HL_NODE_INLINEE ? host->parent : NULL)
        host->total = hl_saturating_add(host->total - MIN(host->total, before), after);
}

void hl_fill_gaps(struct hl_profile *profile)
{
    struct hl_node *root = &profile->root;
    for (struct hl_node *node = root; (node = hl_node_next(node, root));)
        fill_gaps_of(node);
}
