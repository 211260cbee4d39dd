#include "model/extension.h"

#include "model/profile_order.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void list_number(struct hl_entries *entries, uint64_t number)
{
    if (number)
        HL_PUSH(*entries)->numbers[0] = number;
}

/* ---- Counts ---- */

static void list_iterations(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_node *)owner)->iterations);
}

static void add_iterations(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    hl_builder_add(builder, &((struct hl_node *)owner)->iterations, entry->numbers[0]);
}

static void list_inferred_entries(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_node *)owner)->inferred_entries);
}

static void add_inferred_entries(struct hl_builder *builder, void *owner,
                                 const struct hl_entry *entry)
{
    hl_builder_add(builder, &((struct hl_node *)owner)->inferred_entries, entry->numbers[0]);
}

/* ---- Histograms ----

   An entry has a probe, and then the count of each value. */

static void list_histograms(const struct hl_node *node, enum hl_histogram kind,
                            struct hl_entries *entries)
{
    const struct hl_counts *bins = &node->histograms[kind];
    HL_EACH(bin, *bins) {
        if (bin == bins->items || bin[-1].location.offset != bin->location.offset)
            HL_PUSH(*entries)->numbers[0] = bin->location.offset;
        entries->items[entries->count - 1].numbers[1 + bin->location.discriminator] = bin->count;
    }
}

/* No function has a probe whose number is too large for a location. */
static void add_histogram(struct hl_builder *builder, struct hl_node *node, enum hl_histogram kind,
                          const uint64_t *numbers)
{
    for (uint32_t value = 0; value < hl_histogram_kind(kind).values && numbers[0] <= UINT32_MAX;
         value++)
        hl_builder_bin(builder, node, &node->histograms[kind],
                       (struct hl_location){numbers[0], value}, numbers[1 + value]);
}

static void list_predictions(const void *owner, struct hl_entries *entries)
{
    list_histograms(owner, HL_PREDICTIONS, entries);
}

static void add_predictions(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    add_histogram(builder, owner, HL_PREDICTIONS, entry->numbers);
}

static void list_sizes(const void *owner, struct hl_entries *entries)
{
    list_histograms(owner, HL_SIZES, entries);
}

static void add_sizes(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    add_histogram(builder, owner, HL_SIZES, entry->numbers);
}

/* ---- Machine blocks ---- */

static void list_machine_blocks(const void *owner, struct hl_entries *entries)
{
    HL_EACH(block, ((const struct hl_node *)owner)->machine_blocks)
        *HL_PUSH(*entries) = (struct hl_entry){
            .numbers = {block->location.offset, block->location.discriminator, block->count}};
}

static void add_machine_block(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    struct hl_node *node = owner;
    const uint64_t *numbers = entry->numbers;
    if ((numbers[0] | numbers[1]) <= UINT32_MAX)
        hl_builder_bin(builder, node, &node->machine_blocks,
                       (struct hl_location){numbers[0], numbers[1]}, numbers[2]);
}

/* ---- Samples ----

   A weight makes an input's counts larger, but adds no evidence.  So it leaves samples alone. */

static void list_record_samples(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_node *)owner)->samples);
}

static void add_record_samples(struct hl_builder *builder, void *owner,
                               const struct hl_entry *entry)
{
    hl_profile_increase(builder->profile, &((struct hl_node *)owner)->samples, entry->numbers[0]);
}

static void list_function_samples(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_function_metadata *)owner)->samples);
}

static void add_function_samples(struct hl_builder *builder, void *owner,
                                 const struct hl_entry *entry)
{
    struct hl_function_metadata *function = owner;
    hl_profile_increase(builder->profile, &function->samples, entry->numbers[0]);
}

static void list_total_samples(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_profile *)owner)->effort.samples);
}

static void add_total_samples(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    struct hl_profile *profile = owner;
    hl_profile_increase(profile, &profile->effort.samples, entry->numbers[0]);
    builder->has_samples |= entry->numbers[0] != 0;
}

/* A profile without any samples says as much by its silence. */
static void list_unknown_samples(const void *owner, struct hl_entries *entries)
{
    const struct hl_profile *profile = owner;
    if (profile->effort.samples && profile->effort.has_unknown_samples)
        (void)HL_PUSH(*entries);
}

static void add_unknown_samples(struct hl_builder *builder, void *owner,
                                const struct hl_entry *entry)
{
    (void)builder, (void)entry;
    ((struct hl_profile *)owner)->effort.has_unknown_samples = true;
}

/* ---- Origin ---- */

static void list_duration(const void *owner, struct hl_entries *entries)
{
    const struct hl_effort *effort = &((const struct hl_profile *)owner)->effort;
    if (effort->wall_microseconds || effort->cpu_microseconds)
        *HL_PUSH(*entries) =
            (struct hl_entry){.numbers = {effort->wall_microseconds, effort->cpu_microseconds}};
}

static void add_duration(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    struct hl_effort *effort = &((struct hl_profile *)owner)->effort;
    hl_profile_increase(builder->profile, &effort->wall_microseconds, entry->numbers[0]);
    hl_profile_increase(builder->profile, &effort->cpu_microseconds, entry->numbers[1]);
}

static int by_text(const void *left, const void *right)
{
    const struct hl_entry *a = left, *b = right;
    return strcmp(a->text.start, b->text.start);
}

static void list_binaries(const void *owner, struct hl_entries *entries)
{
    const struct hl_profile *profile = owner;
    size_t count = profile->binaries.count;
    for (size_t i = 0; i < count; i++)
        *HL_PUSH(*entries) = (struct hl_entry){.numbers = {profile->binary_samples.items[i]},
                                               .text = hl_text_of(profile->binaries.items[i])};
    if (count)
        hl_sort(entries->items + entries->count - count, count, sizeof *entries->items, by_text);
}

static void add_binary(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    (void)builder;
    hl_profile_add_binary(owner, entry->text, entry->numbers[0]);
}

/* ---- Times ----

   The latest counts. */

static void raise_to(uint64_t *latest, const struct hl_entry *entry)
{
    *latest = MAX(*latest, entry->numbers[0]);
}

static void list_recorded(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_profile *)owner)->effort.ended);
}

static void add_recorded(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    (void)builder;
    raise_to(&((struct hl_profile *)owner)->effort.ended, entry);
}

static void list_built(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_profile *)owner)->built);
}

static void add_built(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    (void)builder;
    raise_to(&((struct hl_profile *)owner)->built, entry);
}

static void list_function_built(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_function_metadata *)owner)->built);
}

static void add_function_built(struct hl_builder *builder, void *owner,
                               const struct hl_entry *entry)
{
    (void)builder;
    raise_to(&((struct hl_function_metadata *)owner)->built, entry);
}

/* ---- How a part of a sum was weighed ---- */

static void list_half_life(const void *owner, struct hl_entries *entries)
{
    list_number(entries, ((const struct hl_profile *)owner)->half_life);
}

static void add_half_life(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    (void)builder;
    raise_to(&((struct hl_profile *)owner)->half_life, entry);
}

static void list_hosts(const void *owner, struct hl_entries *entries)
{
    const struct hl_profile *profile = owner;
    if (profile->hosts)
        *HL_PUSH(*entries) = (struct hl_entry){.numbers = {profile->hosts, profile->host_counts}};
}

static void add_hosts(struct hl_builder *builder, void *owner, const struct hl_entry *entry)
{
    struct hl_profile *profile = owner;
    hl_profile_increase(builder->profile, &profile->hosts, entry->numbers[0]);
    hl_profile_increase(builder->profile, &profile->host_counts, entry->numbers[1]);
}

/* ---- The table ---- */

static const struct hl_entry_kind kinds[] = {
    {"total-samples", " SAMPLES", HL_OF_PROFILE, 1, false, list_total_samples, add_total_samples},
    {"unknown-samples", "", HL_OF_PROFILE, 0, false, list_unknown_samples, add_unknown_samples},
    {"microseconds", " WALL CPU", HL_OF_PROFILE, 2, false, list_duration, add_duration},
    {"binary", " SAMPLES BUILD-ID [COMPILER]", HL_OF_PROFILE, 1, true, list_binaries, add_binary},
    {"built", " MICROSECONDS", HL_OF_PROFILE, 1, false, list_built, add_built},
    {"recorded", " SECONDS", HL_OF_PROFILE, 1, false, list_recorded, add_recorded},
    {"half-life", " SECONDS", HL_OF_PROFILE, 1, false, list_half_life, add_half_life},
    {"hosts", " HOSTS COUNTS", HL_OF_PROFILE, 2, false, list_hosts, add_hosts},
    {"function-built", " MICROSECONDS FUNCTION", HL_OF_FUNCTION, 1, false, list_function_built,
     add_function_built},
    {"function-samples", " SAMPLES FUNCTION", HL_OF_FUNCTION, 1, false, list_function_samples,
     add_function_samples},
    {"samples", " SAMPLES", HL_OF_RECORD, 1, false, list_record_samples, add_record_samples},
    {"iterations", " COUNT", HL_OF_RECORD, 1, false, list_iterations, add_iterations},
    {"inferred-entries", " COUNT", HL_OF_RECORD, 1, false, list_inferred_entries,
     add_inferred_entries},
    {"branch", " PROBE PREDICTED MISPREDICTED FORETOLD STALLED TURNED", HL_OF_RECORD,
     1 + HL_PREDICTION_VALUES, false, list_predictions, add_predictions},
    {"sizes", " PROBE EMPTY FROM-1 FROM-4 FROM-8 FROM-16 FROM-32 FROM-64", HL_OF_RECORD,
     1 + HOTLINE_SIZE_CLASSES, false, list_sizes, add_sizes},
    {"machine-block", " NUMBER CHECKSUM COUNT", HL_OF_RECORD, 3, false, list_machine_blocks,
     add_machine_block},
};

struct hl_entry_kinds hl_entry_kinds(void)
{
    return (struct hl_entry_kinds){kinds, HL_LENGTH(kinds)};
}

const struct hl_entry_kind *hl_entry_kind_named(struct hl_text name)
{
    for (size_t i = 0; i < HL_LENGTH(kinds); i++)
        if (hl_text_is(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

struct hl_entries hl_entries_of(enum hl_owner type, const void *owner)
{
    struct hl_entries entries = {0};
    for (size_t i = 0, done = 0; i < HL_LENGTH(kinds); i++) {
        if (kinds[i].owner == type)
            kinds[i].list(owner, &entries);
        while (done < entries.count)
            entries.items[done++].kind = &kinds[i];
    }
    return entries;
}

bool hl_is_entry_text(struct hl_text text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.start[i] < ' ')
            return false;
    return text.length && text.length <= HL_MAX_ENTRY_TEXT &&
           hl_text_trim(text).length == text.length;
}

void hl_builder_copy_entries(struct hl_builder *builder, enum hl_owner type, void *owner,
                             const void *from)
{
    struct hl_entries entries = hl_entries_of(type, from);
    HL_EACH(entry, entries)
        entry->kind->add(builder, owner, entry);
    free(entries.items);
}

const char **hl_names_with_entries(const struct hl_profile *profile)
{
    HL_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < profile->metadata.count; i++) {
        struct hl_entries entries = hl_entries_of(HL_OF_FUNCTION, &profile->metadata.items[i]);
        if (entries.count)
            *HL_PUSH(names) = profile->names.items[i];
        free(entries.items);
    }
    HL_SORT(names, hl_name_pointer_compare);
    *HL_PUSH(names) = NULL;
    return names.items;
}
