/* The profile tree.  Most nodes have a handful of callees, which are searched in place; only those
   with many, the root above all, pay for a hash table. */
#include "model/profile.h"

#include "support/hash_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { UNINDEXED_CALLEES = 16 };

struct callee_key {
    const struct hl_node *caller;
    const char *name;
    struct hl_location site;
};

struct hl_callee_entry {
    UT_hash_handle hh;
    struct callee_key key;
    struct hl_node *node;
};

struct hl_profile *hl_profile_new(void)
{
    return HL_NEW(struct hl_profile, 1);
}

static void free_counts(struct hl_counts *counts)
{
    HL_EACH(count, *counts)
        free(count->targets.items);
    free(counts->items);
}

static void free_tree(struct hl_node *root)
{
    for (struct hl_node *node = root; node;) {
        if (node->callees.count) {
            node = node->callees.items[--node->callees.count];
            continue;
        }
        struct hl_node *parent = node->parent;
        free_counts(&node->counts);
        free_counts(&node->vtables);
        free_counts(&node->machine_blocks);
        free_counts(&node->coverage);
        for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
            free_counts(&node->histograms[kind]);
        free(node->callees.items);
        if (node != root)
            free(node);
        node = parent;
    }
}

void hl_profile_free(struct hl_profile *profile)
{
    if (!profile)
        return;
    struct hl_callee_entry *entry = profile->callee_index;
    HASH_CLEAR(hh, profile->callee_index);
    while (entry) {
        struct hl_callee_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    free_tree(&profile->root);
    HL_EACH(part, profile->parts)
        hl_profile_free(*part);
    free(profile->parts.items);
    HL_EACH(metadata, profile->metadata)
        free(metadata->shapes.items);
    free(profile->metadata.items);
    free(profile->binary_samples.items);
    hl_names_free(&profile->binaries);
    hl_names_free(&profile->symbols);
    hl_names_free(&profile->names);
    free(profile);
}

struct hl_node *hl_profile_find_callee(const struct hl_profile *profile,
                                       const struct hl_node *caller, struct hl_location site,
                                       const char *name)
{
    struct callee_key key = {caller, name, site};
    if (caller->callees.count > UNINDEXED_CALLEES) {
        struct hl_callee_entry *entry;
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key is whole */
        HASH_FIND(hh, profile->callee_index, &key, sizeof key, entry);
        return entry ? entry->node : NULL;
    }
    HL_EACH(callee, caller->callees)
        if ((*callee)->name == key.name && hl_location_compare((*callee)->site, key.site) == 0)
            return *callee;
    return NULL;
}

static void index_callee(struct hl_profile *profile, struct hl_node *node)
{
    struct hl_callee_entry *entry = HL_NEW(struct hl_callee_entry, 1);
    entry->key = (struct callee_key){node->parent, node->name, node->site};
    entry->node = node;
    HASH_ADD(hh, profile->callee_index, key, sizeof entry->key, entry);
}

struct hl_node *hl_profile_find_node(const struct hl_profile *profile, const struct hl_node *caller,
                                     struct hl_location site, struct hl_text name)
{
    const char *known = hl_names_find(&profile->names, name);
    return known ? hl_profile_find_callee(profile, caller, site, known) : NULL;
}

struct hl_node *hl_profile_add_callee(struct hl_profile *profile, struct hl_node *caller,
                                      struct hl_location site, const char *name)
{
    struct hl_node *node = hl_profile_find_callee(profile, caller, site, name);
    if (node)
        return node;
    node = HL_NEW(struct hl_node, 1);
    *node = (struct hl_node){
        .name = name, .site = site, .parent = caller, .position = caller->callees.count};
    *HL_PUSH(caller->callees) = node;
    if (node->position == UNINDEXED_CALLEES)
        HL_EACH(callee, caller->callees)
            index_callee(profile, *callee);
    else if (node->position > UNINDEXED_CALLEES)
        index_callee(profile, node);
    return node;
}

struct hl_node *hl_profile_add_node(struct hl_profile *profile, struct hl_node *caller,
                                    struct hl_location site, struct hl_text name)
{
    return hl_profile_add_callee(profile, caller, site, hl_names_add(&profile->names, name));
}

size_t hl_counts_search(const struct hl_counts *counts, struct hl_location location)
{
    size_t low = 0, high = counts->count;
    if (high && hl_location_compare(counts->items[high - 1].location, location) < 0)
        return high;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hl_location_compare(counts->items[middle].location, location) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct hl_count *hl_counts_insert(struct hl_counts *counts, struct hl_location location)
{
    size_t index = hl_counts_search(counts, location);
    size_t later = counts->count - index;
    if (later && hl_location_compare(counts->items[index].location, location) == 0)
        return &counts->items[index];
    struct hl_count *count = HL_PUSH(*counts) - later;
    memmove(count + 1, count, later * sizeof *count);
    *count = (struct hl_count){.location = location};
    return count;
}

const struct hl_count *hl_counts_find(const struct hl_counts *counts, struct hl_location location)
{
    size_t index = hl_counts_search(counts, location);
    if (index == counts->count)
        return NULL;
    const struct hl_count *count = &counts->items[index];
    return hl_location_compare(count->location, location) == 0 ? count : NULL;
}

const struct hl_count *hl_node_count_at(const struct hl_node *node, struct hl_location location)
{
    return hl_counts_find(&node->counts, location);
}

void hl_profile_add_count(struct hl_profile *profile, struct hl_node *node,
                          struct hl_location location, uint64_t count)
{
    hl_profile_increase(profile, &hl_counts_insert(&node->counts, location)->count, count);
}

void hl_profile_add_target(struct hl_profile *profile, struct hl_node *node,
                           struct hl_location location, struct hl_text target, uint64_t count)
{
    const char *name = hl_names_add(&profile->names, target);
    struct hl_count *call = hl_counts_insert(&node->counts, location);
    HL_EACH(known, call->targets)
        if (known->name == name) {
            hl_profile_increase(profile, &known->count, count);
            return;
        }
    *HL_PUSH(call->targets) = (struct hl_target){name, count};
}

struct hl_function_metadata *hl_profile_metadata(struct hl_profile *profile, const char *name)
{
    uint32_t number = hl_name_number(name);
    while (profile->metadata.count <= number)
        (void)HL_PUSH(profile->metadata);
    return &profile->metadata.items[number];
}

void hl_profile_add_to_bin(struct hl_profile *profile, struct hl_counts *bins,
                           struct hl_location bin, uint64_t count)
{
    if (count)
        hl_profile_increase(profile, &hl_counts_insert(bins, bin)->count, count);
}

uint64_t hl_node_bin(const struct hl_node *node, enum hl_histogram kind, uint32_t probe,
                     uint32_t value)
{
    const struct hl_count *bin =
        hl_counts_find(&node->histograms[kind], (struct hl_location){probe, value});
    return bin ? bin->count : 0;
}

void hl_profile_set_shapes(struct hl_profile *profile, struct hl_text name, struct hl_shapes shapes)
{
    hl_shape *copy = HL_NEW(hl_shape, shapes.count);
    if (shapes.count)
        memcpy(copy, shapes.items, shapes.count * sizeof *copy);
    struct hl_function_metadata *metadata =
        hl_profile_metadata(profile, hl_names_add(&profile->names, name));
    free(metadata->shapes.items);
    metadata->shapes = (struct hl_shapes){copy, shapes.count};
}

static struct hl_function_metadata metadata_of(const struct hl_profile *profile, const char *name)
{
    const char *known = hl_names_find(&profile->names, hl_text_of(name));
    if (!known || hl_name_number(known) >= profile->metadata.count)
        return (struct hl_function_metadata){0};
    return profile->metadata.items[hl_name_number(known)];
}

struct hl_shapes hl_profile_shapes(const struct hl_profile *profile, const char *name)
{
    return metadata_of(profile, name).shapes;
}

uint64_t hl_profile_samples(const struct hl_profile *profile, const char *name)
{
    return metadata_of(profile, name).samples;
}

void hl_profile_add_binary(struct hl_profile *profile, struct hl_text binary, uint64_t samples)
{
    size_t number = hl_name_number(hl_names_add(&profile->binaries, binary));
    if (number == profile->binary_samples.count)
        (void)HL_PUSH(profile->binary_samples);
    hl_profile_increase(profile, &profile->binary_samples.items[number], samples);
}

void hl_profile_limit_samples(struct hl_profile *profile)
{
    uint64_t *sums = HL_NEW(uint64_t, profile->names.count);
    const struct hl_node *root = &profile->root;
    for (struct hl_node *node = hl_node_next(root, root); node; node = hl_node_next(node, root)) {
        uint32_t number = hl_name_number(node->name);
        if (node->role == HL_NODE_PATH)
            node->samples = 0;
        if (number < profile->metadata.count && profile->metadata.items[number].samples)
            node->samples = MIN(node->samples, profile->metadata.items[number].samples);
        sums[number] = hl_saturating_add(sums[number], node->samples);
    }
    for (size_t i = 0; i < profile->metadata.count; i++)
        profile->metadata.items[i].samples = MIN(profile->metadata.items[i].samples, sums[i]);
    free(sums);
}

struct hl_node *hl_node_skip(const struct hl_node *node, const struct hl_node *top)
{
    for (; node != top; node = node->parent)
        if (node->position + 1 < node->parent->callees.count)
            return node->parent->callees.items[node->position + 1];
    return NULL;
}

struct hl_node *hl_node_next(const struct hl_node *node, const struct hl_node *top)
{
    return node->callees.count ? node->callees.items[0] : hl_node_skip(node, top);
}

static void compute_total(struct hl_profile *profile, struct hl_node *node)
{
    bool has_record = node->counts.count || node->vtables.count || node->head;
    node->total = 0;
    HL_EACH(count, node->counts)
        hl_profile_increase(profile, &node->total, count->count);
    HL_EACH(callee, node->callees) {
        compute_total(profile, *callee);
        if ((*callee)->role == HL_NODE_INLINEE) {
            hl_profile_increase(profile, &node->total, (*callee)->total);
            has_record = true;
        }
    }
    if (has_record && node->role == HL_NODE_PATH)
        node->role = HL_NODE_CONTEXT;
    if (node->role == HL_NODE_CONTEXT && node->parent != &profile->root)
        profile->context_sensitive = true;
}

void hl_profile_compute_totals(struct hl_profile *profile)
{
    HL_EACH(function, profile->root.callees)
        compute_total(profile, *function);
}

void hl_profile_drop_usual_build_times(struct hl_profile *profile)
{
    HL_EACH(function, profile->metadata)
        if (function->built == profile->built)
            function->built = 0;
}
