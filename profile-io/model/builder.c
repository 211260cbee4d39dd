#include "model/builder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most items that are moved, or compared one by one, to keep a node sorted. */
enum { MAX_LINEAR_ITEMS = 64 };

struct hl_builder hl_builder_start(struct hl_profile *profile, uint64_t weight)
{
    profile->inputs++;
    return (struct hl_builder){profile, weight, .first = profile->root.callees.count == 0};
}

void hl_builder_add(struct hl_builder *builder, uint64_t *sum, uint64_t amount)
{
    if (__builtin_mul_overflow(amount, builder->weight, &amount)) {
        amount = UINT64_MAX;
        builder->profile->saturated = true;
    }
    hl_profile_increase(builder->profile, sum, amount);
}

const char *hl_builder_name(struct hl_builder *builder, struct hl_text name)
{
    uint64_t guid;
    char digits[sizeof "18446744073709551615"];
    if (builder->hash_names) {
        if (!hl_text_to_decimal(name, &guid))
            guid = hl_guid(name);
        name = (struct hl_text){digits, snprintf(digits, sizeof digits, "%" PRIu64, guid)};
    }
    return hl_names_add(&builder->profile->names, name);
}

/* Adds to the totals of the records that `node` is nested in. */
static void add_to_hosts(struct hl_profile *profile, struct hl_node *node, uint64_t amount)
{
    for (; node->role == HL_NODE_INLINEE; node = node->parent)
        hl_profile_increase(profile, &node->parent->total, amount);
}

void hl_builder_record(struct hl_builder *builder, struct hl_node *node, enum hl_node_role role,
                       uint64_t total, uint64_t head)
{
    uint64_t before = node->total;
    hl_builder_add(builder, &node->total, total);
    hl_builder_add(builder, &node->head, head);
    if (node->role == HL_NODE_PATH) {
        node->role = role;
    } else if (node->role != role) {
        node->role = HL_NODE_INLINEE;
        add_to_hosts(builder->profile, node,
                     role == HL_NODE_INLINEE ? before : node->total - before);
    }
}

static void mark_unsorted(struct hl_builder *builder, struct hl_node *node)
{
    if (!node->unsorted)
        *HL_PUSH(builder->unsorted) = node;
    node->unsorted = true;
}

static struct hl_count *find_or_add(struct hl_builder *builder, struct hl_node *node,
                                    struct hl_counts *counts, struct hl_location location)
{
    if (!node->unsorted) {
        size_t index = hl_counts_search(counts, location);
        size_t later = counts->count - index;
        if (later && hl_location_compare(counts->items[index].location, location) == 0)
            return &counts->items[index];
        if (later > MAX_LINEAR_ITEMS)
            mark_unsorted(builder, node);
        else if (later)
            return hl_counts_insert(counts, location);
    }
    struct hl_count *count = HL_PUSH(*counts);
    count->location = location;
    return count;
}

struct hl_count *hl_builder_count(struct hl_builder *builder, struct hl_node *node,
                                  struct hl_location location, uint64_t count)
{
    struct hl_count *sum = find_or_add(builder, node, &node->counts, location);
    hl_builder_add(builder, &sum->count, count);
    return sum;
}

struct hl_count *hl_builder_vtables(struct hl_builder *builder, struct hl_node *node,
                                    struct hl_location location)
{
    return find_or_add(builder, node, &node->vtables, location);
}

void hl_builder_bin(struct hl_builder *builder, struct hl_node *node, struct hl_counts *bins,
                    struct hl_location bin, uint64_t count)
{
    if (count)
        hl_builder_add(builder, &find_or_add(builder, node, bins, bin)->count, count);
}

void hl_builder_target(struct hl_builder *builder, struct hl_node *node, struct hl_count *count,
                       struct hl_target target)
{
    if (count->targets.count > MAX_LINEAR_ITEMS)
        mark_unsorted(builder, node);
    else
        HL_EACH(known, count->targets)
            if (known->name == target.name) {
                hl_builder_add(builder, &known->count, target.count);
                return;
            }
    struct hl_target *added = HL_PUSH(count->targets);
    added->name = target.name;
    hl_builder_add(builder, &added->count, target.count);
}

static bool refuse_checksums(const char *name, uint64_t known, uint64_t checksum,
                             struct hl_error *error)
{
    return hl_fail(error,
                   "'%.400s' has checksum %" PRIu64 " here but %" PRIu64
                   " earlier: counts from different versions of a function cannot be added",
                   name, checksum, known);
}

bool hl_builder_checksum(struct hl_builder *builder, struct hl_node *node, uint64_t checksum,
                         struct hl_error *error)
{
    if (checksum == 0 || checksum == node->checksum)
        return true;
    if (node->checksum)
        return refuse_checksums(node->name, node->checksum, checksum, error);
    node->checksum = checksum;

    struct hl_function_metadata *metadata = hl_profile_metadata(builder->profile, node->name);
    if (metadata->checksum == 0) {
        metadata->checksum = checksum;
        metadata->checksum_from = builder->profile->inputs;
    }
    if (metadata->checksum != checksum && metadata->checksum_from == builder->profile->inputs)
        metadata->homonyms = true;
    return metadata->checksum == checksum || metadata->homonyms ||
           refuse_checksums(node->name, metadata->checksum, checksum, error);
}

/* Inputs may have the same checksum for a function but different shapes, as when a callee was
   renamed.  Either set of shapes is good enough, but the choice must not depend on which input came
   first. */
void hl_builder_shapes(struct hl_builder *builder, const char *name, struct hl_shapes shapes)
{
    struct hl_shapes known = hl_profile_metadata(builder->profile, name)->shapes;
    if (shapes.count == 0 || shapes.count < known.count)
        return;
    if (shapes.count > known.count ||
        memcmp(shapes.items, known.items, known.count * sizeof(hl_shape)) > 0)
        hl_profile_set_shapes(builder->profile, hl_text_of(name), shapes);
}

static int by_location(const void *a, const void *b)
{
    return hl_location_compare(((const struct hl_count *)a)->location,
                               ((const struct hl_count *)b)->location);
}

static int by_name_number(const void *a, const void *b)
{
    return HL_COMPARE(hl_name_number(((const struct hl_target *)a)->name),
                      hl_name_number(((const struct hl_target *)b)->name));
}

static void sort_targets(struct hl_profile *profile, struct hl_count *count)
{
    size_t kept = 0;
    HL_SORT(count->targets, by_name_number);
    HL_EACH(target, count->targets)
        if (kept && count->targets.items[kept - 1].name == target->name)
            hl_profile_increase(profile, &count->targets.items[kept - 1].count, target->count);
        else
            count->targets.items[kept++] = *target;
    count->targets.count = kept;
}

static void sort_counts(struct hl_profile *profile, struct hl_counts *counts)
{
    size_t kept = 0;
    HL_SORT(*counts, by_location);
    HL_EACH(count, *counts) {
        if (kept == 0 || by_location(&counts->items[kept - 1], count) != 0) {
            counts->items[kept++] = *count;
            continue;
        }
        struct hl_count *sum = &counts->items[kept - 1];
        hl_profile_increase(profile, &sum->count, count->count);
        HL_EACH(target, count->targets)
            *HL_PUSH(sum->targets) = *target;
        free(count->targets.items);
    }
    counts->count = kept;
    HL_EACH(count, *counts)
        sort_targets(profile, count);
}

static bool merge_kinds(const struct hl_builder *builder, const char *input_name,
                        struct hl_error *error)
{
    struct hl_profile *profile = builder->profile;
    bool hashed = builder->hashed_names || builder->hash_names;
    if (!builder->first && profile->probe_based != builder->probe_based)
        return hl_fail(error, "%s: a %s-based profile cannot be merged with a %s-based one",
                       input_name, builder->probe_based ? "probe" : "line",
                       profile->probe_based ? "probe" : "line");
    if (!builder->first && profile->hashed_names != hashed)
        return hl_fail(error,
                       "%s: a profile with %s names cannot be merged with one with %s names, "
                       "unless all are hashed (hotline merge --md5)",
                       input_name, hashed ? "MD5" : "plain", hashed ? "plain" : "MD5");
    profile->probe_based = builder->probe_based;
    profile->hashed_names = hashed;
    profile->context_sensitive |= builder->context_sensitive;
    profile->effort.has_unknown_samples |= !builder->has_samples;
    profile->exact = builder->exact && (builder->first || profile->exact);
    return true;
}

bool hl_builder_finish(struct hl_builder *builder, bool ok, const char *input_name,
                       struct hl_error *error)
{
    HL_EACH(node, builder->unsorted) {
        sort_counts(builder->profile, &(*node)->counts);
        sort_counts(builder->profile, &(*node)->vtables);
        sort_counts(builder->profile, &(*node)->machine_blocks);
        sort_counts(builder->profile, &(*node)->coverage);
        for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
            sort_counts(builder->profile, &(*node)->histograms[kind]);
        (*node)->unsorted = false;
    }
    free(builder->unsorted.items);
    return ok && merge_kinds(builder, input_name, error);
}
