/* Adding one profile in memory to another. */
#include "model/extension.h"
#include "model/gaps.h"

static void copy_targets(struct hl_builder *builder, struct hl_node *node, struct hl_count *count,
                         const struct hl_count *from)
{
    HL_EACH(target, from->targets) {
        const char *name = hl_builder_name(builder, hl_text_of(target->name));
        hl_builder_target(builder, node, count, (struct hl_target){name, target->count});
    }
}

void hl_builder_copy_counts(struct hl_builder *builder, struct hl_node *node,
                            const struct hl_node *from)
{
    if (builder->notes_gaps)
        hl_note_coverage(builder, node, from);
    HL_EACH(count, from->counts)
        copy_targets(builder, node, hl_builder_count(builder, node, count->location, count->count),
                     count);
    HL_EACH(types, from->vtables)
        copy_targets(builder, node, hl_builder_vtables(builder, node, types->location), types);
    hl_builder_copy_entries(builder, HL_OF_RECORD, node, from);
}

void hl_builder_copy_origin(struct hl_builder *builder, const struct hl_profile *from)
{
    struct hl_profile *profile = builder->profile;
    builder->probe_based = from->probe_based;
    builder->context_sensitive = from->context_sensitive;
    builder->exact = from->exact;
    builder->hashed_names = from->hashed_names;
    profile->saturated |= from->saturated;
    profile->partial |= from->partial;
    profile->flow_sensitive |= from->flow_sensitive;
    profile->unique_suffixes |= from->unique_suffixes;
    HL_EACH(symbol, from->symbols)
        hl_names_add(&profile->symbols, hl_text_of(*symbol));
    hl_builder_copy_entries(builder, HL_OF_PROFILE, profile, from);
}

void hl_builder_copy_function(struct hl_builder *builder, const char *name,
                              const struct hl_profile *from, const char *from_name)
{
    if (hl_name_number(from_name) >= from->metadata.count)
        return;
    const struct hl_function_metadata *function = &from->metadata.items[hl_name_number(from_name)];
    hl_builder_shapes(builder, name, function->shapes);
    hl_builder_copy_entries(builder, HL_OF_FUNCTION, hl_profile_metadata(builder->profile, name),
                            function);
}

void hl_builder_copy_metadata(struct hl_builder *builder, const struct hl_profile *from)
{
    hl_builder_copy_origin(builder, from);
    for (size_t i = 0; i < from->metadata.count; i++)
        hl_builder_copy_function(builder,
                                 hl_builder_name(builder, hl_text_of(from->names.items[i])), from,
                                 from->names.items[i]);
}

static bool copy_callees(struct hl_builder *builder, struct hl_node *caller,
                         const struct hl_node *from, struct hl_error *error)
{
    HL_EACH(each, from->callees) {
        const struct hl_node *callee = *each;
        struct hl_node *node =
            hl_profile_add_node(builder->profile, caller, callee->site, hl_text_of(callee->name));
        if (callee->role != HL_NODE_PATH)
            hl_builder_record(builder, node, callee->role, callee->total, callee->head);
        node->attributes |= callee->attributes;
        hl_builder_copy_counts(builder, node, callee);
        if (!hl_builder_checksum(builder, node, callee->checksum, error) ||
            !copy_callees(builder, node, callee, error))
            return false;
    }
    return true;
}

bool hl_builder_copy_profile(struct hl_builder *builder, const struct hl_profile *from,
                             struct hl_error *error)
{
    hl_builder_copy_metadata(builder, from);
    return copy_callees(builder, &builder->profile->root, &from->root, error);
}

bool hl_profile_merge(struct hl_profile *into, const struct hl_profile *from, uint64_t weight,
                      struct hl_error *error)
{
    if (from->root.callees.count == 0)
        return true;
    struct hl_builder builder = hl_builder_start(into, weight);
    bool ok = hl_builder_copy_profile(&builder, from, error);
    return hl_builder_finish(&builder, ok, "the added profile", error);
}
