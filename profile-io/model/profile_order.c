#include "model/profile_order.h"

#include <stdlib.h>
#include <string.h>

/* 0 unless the name is all digits. */
static size_t digits_in_guid(const char *name)
{
    size_t length = 0;
    while (name[length] >= '0' && name[length] <= '9')
        length++;
    return name[length] ? 0 : length;
}

int hl_name_compare(const char *a, const char *b)
{
    size_t a_digits = digits_in_guid(a), b_digits = digits_in_guid(b);
    if (a_digits == b_digits)
        return strcmp(a, b);
    return a_digits && b_digits ? HL_COMPARE(a_digits, b_digits) : HL_COMPARE(b_digits, a_digits);
}

static int by_site(const void *left, const void *right)
{
    const struct hl_node *a = *(const struct hl_node *const *)left;
    const struct hl_node *b = *(const struct hl_node *const *)right;
    int order = hl_location_compare(a->site, b->site);
    return order ? order : hl_name_compare(a->name, b->name);
}

static struct hl_nodes sorted_callees(const struct hl_node *node, bool only_inlinees)
{
    struct hl_nodes callees = {0};
    HL_EACH(callee, node->callees)
        if (!only_inlinees || (*callee)->role == HL_NODE_INLINEE)
            *HL_PUSH(callees) = *callee;
    HL_SORT(callees, by_site);
    return callees;
}

struct hl_nodes hl_node_callees(const struct hl_node *node)
{
    return sorted_callees(node, false);
}

struct hl_nodes hl_node_inlinees(const struct hl_node *node)
{
    return sorted_callees(node, true);
}

/* Gathers the top-level records, or else every record of the function `name`. */
static void gather_records(const struct hl_node *node, bool deep, const char *name,
                           struct hl_nodes *records)
{
    struct hl_nodes callees = hl_node_callees(node);
    HL_EACH(callee, callees) {
        if (name ? (*callee)->name == name && (*callee)->role != HL_NODE_PATH
                 : (*callee)->role == HL_NODE_CONTEXT)
            *HL_PUSH(*records) = *callee;
        if (deep)
            gather_records(*callee, deep, name, records);
    }
    free(callees.items);
}

struct hl_nodes hl_profile_records(const struct hl_profile *profile)
{
    struct hl_nodes records = {0};
    gather_records(&profile->root, profile->context_sensitive, NULL, &records);
    return records;
}

struct ranked_record {
    uint64_t total;
    size_t rank;
    const struct hl_node *node;
};

static int by_total(const void *left, const void *right)
{
    const struct ranked_record *a = left, *b = right;
    return a->total != b->total ? HL_COMPARE(b->total, a->total) : HL_COMPARE(a->rank, b->rank);
}

static struct hl_nodes hottest_first(struct hl_nodes records)
{
    struct ranked_record *ranked = HL_NEW(struct ranked_record, records.count);
    for (size_t i = 0; i < records.count; i++)
        ranked[i] = (struct ranked_record){records.items[i]->total, i, records.items[i]};
    hl_sort(ranked, records.count, sizeof *ranked, by_total);
    for (size_t i = 0; i < records.count; i++)
        records.items[i] = ranked[i].node;
    free(ranked);
    return records;
}

struct hl_nodes hl_profile_hottest_records(const struct hl_profile *profile)
{
    return hottest_first(hl_profile_records(profile));
}

struct hl_nodes hl_profile_hottest_contexts(const struct hl_profile *profile, const char *name)
{
    struct hl_nodes records = {0};
    gather_records(&profile->root, true, name, &records);
    return hottest_first(records);
}

struct hl_nodes hl_node_context(const struct hl_node *node)
{
    struct hl_nodes frames = {0};
    for (const struct hl_node *frame = node; frame->parent; frame = frame->parent)
        frames.count++;
    frames.items = HL_NEW(const struct hl_node *, frames.count);
    for (size_t i = frames.count; i-- > 0; node = node->parent)
        frames.items[i] = node;
    return frames;
}

static int by_target_name(const void *a, const void *b)
{
    return hl_name_compare(((const struct hl_target *)a)->name,
                           ((const struct hl_target *)b)->name);
}

static int by_target_count(const void *left, const void *right)
{
    const struct hl_target *a = left, *b = right;
    return a->count != b->count ? HL_COMPARE(b->count, a->count) : by_target_name(a, b);
}

static struct hl_targets sorted_targets(const struct hl_count *count,
                                        int (*compare)(const void *, const void *))
{
    struct hl_targets targets = {0};
    HL_EACH(target, count->targets)
        *HL_PUSH(targets) = *target;
    HL_SORT(targets, compare);
    return targets;
}

struct hl_targets hl_hottest_targets(const struct hl_count *count)
{
    return sorted_targets(count, by_target_count);
}

struct hl_targets hl_targets_by_name(const struct hl_count *count)
{
    return sorted_targets(count, by_target_name);
}

int hl_name_pointer_compare(const void *a, const void *b)
{
    return hl_name_compare(*(const char *const *)a, *(const char *const *)b);
}

const char **hl_profile_shaped_names(const struct hl_profile *profile)
{
    HL_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < profile->metadata.count; i++)
        if (profile->metadata.items[i].shapes.count)
            *HL_PUSH(names) = profile->names.items[i];
    HL_SORT(names, hl_name_pointer_compare);
    *HL_PUSH(names) = NULL;
    return names.items;
}
