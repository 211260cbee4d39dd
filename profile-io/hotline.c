/* The public interface.  Its opaque types are the model's own under other names, so the model can
   change without breaking a program. */
#include "hotline.h"

#include "formats/profile_file.h"
#include "model/reshape.h"

#include <stdio.h>

static const struct hl_profile *profile_of(const hotline_profile *profile)
{
    return (const struct hl_profile *)profile;
}

static const struct hl_node *node_of(const hotline_record *record)
{
    return (const struct hl_node *)record;
}

static hotline_location public_location(struct hl_location location)
{
    return (hotline_location){location.offset, location.discriminator};
}

static bool pass_on(bool ok, const struct hl_error *cause, hotline_error *error)
{
    if (!ok)
        snprintf(error->message, sizeof error->message, "%s", cause->message);
    return ok;
}

hotline_profile *hotline_load(const char *path, hotline_error *error)
{
    struct hl_error cause;
    struct hl_profile *profile = hl_profile_load(path, NULL, &cause);
    pass_on(profile != NULL, &cause, error);
    return (hotline_profile *)profile;
}

bool hotline_save(const hotline_profile *profile, const char *path, const char *format,
                  hotline_error *error)
{
    struct hl_error cause;
    enum hl_profile_format known;
    bool ok = hl_profile_format_named(format, &known)
                  ? hl_profile_save(profile_of(profile), path, known, &cause)
                  : hl_fail(&cause, "unknown format '%s'; try " HL_PROFILE_FORMAT_NAMES, format);
    return pass_on(ok, &cause, error);
}

bool hotline_merge(hotline_profile *into, const hotline_profile *from, uint64_t weight,
                   hotline_error *error)
{
    struct hl_error cause;
    bool ok = into != from
                  ? hl_profile_merge((struct hl_profile *)into, profile_of(from), weight, &cause)
                  : hl_fail(&cause, "a profile cannot be merged into itself");
    return pass_on(ok, &cause, error);
}

hotline_profile *hotline_flatten(const hotline_profile *profile, hotline_error *error)
{
    struct hl_error cause;
    struct hl_profile *flat = hl_profile_flatten(profile_of(profile), &cause);
    pass_on(flat != NULL, &cause, error);
    return (hotline_profile *)flat;
}

void hotline_free(hotline_profile *profile)
{
    hl_profile_free((struct hl_profile *)profile);
}

unsigned hotline_properties(const hotline_profile *profile)
{
    const struct hl_profile *model = profile_of(profile);
    return (model->probe_based ? HOTLINE_PROBES : 0) |
           (model->context_sensitive ? HOTLINE_CONTEXTS : 0) | (model->exact ? HOTLINE_EXACT : 0) |
           (model->hashed_names ? HOTLINE_MD5 : 0) | (model->saturated ? HOTLINE_SATURATED : 0);
}

const hotline_record *hotline_first(const hotline_profile *profile)
{
    return hotline_next(profile, (const hotline_record *)&profile_of(profile)->root);
}

const hotline_record *hotline_next(const hotline_profile *profile, const hotline_record *record)
{
    const struct hl_node *node = node_of(record);
    do
        node = hl_node_next(node, &profile_of(profile)->root);
    while (node && node->role == HL_NODE_PATH);
    return (const hotline_record *)node;
}

const char *hotline_name(const hotline_record *record)
{
    return node_of(record)->name;
}

uint64_t hotline_total(const hotline_record *record)
{
    return node_of(record)->total;
}

uint64_t hotline_entries(const hotline_record *record)
{
    return hl_node_entries(node_of(record));
}

uint64_t hotline_checksum(const hotline_record *record)
{
    return node_of(record)->checksum;
}

bool hotline_is_inlinee(const hotline_record *record)
{
    return node_of(record)->role == HL_NODE_INLINEE;
}

const hotline_record *hotline_caller(const hotline_record *record, hotline_location *site)
{
    const struct hl_node *node = node_of(record);
    *site = public_location(node->site);
    return node->parent->name ? (const hotline_record *)node->parent : NULL;
}

bool hotline_get_count(const hotline_record *record, size_t index, hotline_count *count)
{
    const struct hl_counts *counts = &node_of(record)->counts;
    if (index >= counts->count)
        return false;
    const struct hl_count *item = &counts->items[index];
    *count = (hotline_count){public_location(item->location), item->count, item->targets.count};
    return true;
}

bool hotline_get_target(const hotline_record *record, size_t count_index, size_t index,
                        hotline_target *target)
{
    const struct hl_counts *counts = &node_of(record)->counts;
    if (count_index >= counts->count || index >= counts->items[count_index].targets.count)
        return false;
    const struct hl_target *item = &counts->items[count_index].targets.items[index];
    *target = (hotline_target){item->name, item->count};
    return true;
}
