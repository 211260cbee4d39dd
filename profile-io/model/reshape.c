/* Converts between the three arrangements of a profile, and makes profiles smaller.

   Say that main calls f at probe 2, and that f has 70 counts there and 30 from elsewhere.  A
   profile can hold that in three ways, here with the totals of main left out:

       context-sensitive      nested              flat
       [main:2 @ f]:70        main                main
       [f]:30                  2: f:70             2: a call of f
                              f:30                f:100

   The first has a record for each chain of callers.  The second has the same tree, but presents the
   inner records as inlinees, whose totals are part of their host's.  The third has one record for
   each function, and the call appears as a target in the caller.  A function's record without
   callers is its base profile.

   Every function here walks the old tree and adds each record, at its new place, to a fresh
   profile.  The builder adds up the records that land on one node, as in any merge.  Only trimming
   drops records.  A call is never counted twice: where an inlinee replaces a call, or the reverse,
   the counts and the total of the caller are adjusted.

   Records that land on one node may share samples, and which they share is no longer known.  Their
   sum is therefore cut to the samples of the whole function.  That is exact for a flat profile, and
   otherwise an upper bound. */
#include "model/reshape.h"

#include "model/builder.h"

#include <stdlib.h>

struct copy {
    const struct hl_profile *from;
    struct hl_builder builder;
    struct hl_error *error;
    bool ok;
};

static struct copy start(const struct hl_profile *from, struct hl_error *error)
{
    return (struct copy){from, hl_builder_start(hl_profile_new(), 1), error, true};
}

static struct hl_profile *finish(struct copy *copy, bool context_sensitive)
{
    struct hl_profile *profile = copy->builder.profile;
    size_t used_names = profile->names.count;
    hl_builder_copy_metadata(&copy->builder, copy->from);
    for (size_t unused = used_names; unused < profile->metadata.count; unused++) {
        profile->metadata.items[unused].shapes.count = 0;
        profile->metadata.items[unused].built = 0;
    }
    hl_profile_limit_samples(profile);
    copy->builder.context_sensitive = context_sensitive;
    profile->summary = copy->from->summary;
    if (hl_builder_finish(&copy->builder, copy->ok, "", copy->error))
        return profile;
    hl_profile_free(profile);
    return NULL;
}

static struct hl_node *base_of(struct copy *copy, const struct hl_node *from)
{
    struct hl_profile *profile = copy->builder.profile;
    return hl_profile_add_node(profile, &profile->root, (struct hl_location){0},
                               hl_text_of(from->name));
}

static struct hl_node *below(struct copy *copy, struct hl_node *caller, const struct hl_node *from)
{
    return hl_profile_add_node(copy->builder.profile, caller, from->site, hl_text_of(from->name));
}

/* The node for the context of `from`, cut to its innermost `callers` callers. */
static struct hl_node *context_of(struct copy *copy, const struct hl_node *from, size_t callers)
{
    if (callers == 0 || !from->parent->name)
        return base_of(copy, from);
    return below(copy, context_of(copy, from->parent, callers - 1), from);
}

static void copy_body(struct copy *copy, struct hl_node *node, const struct hl_node *from)
{
    hl_builder_copy_counts(&copy->builder, node, from);
    copy->ok = copy->ok && hl_builder_checksum(&copy->builder, node, from->checksum, copy->error);
}

static uint64_t saturating_subtract(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* Not the inferred ones.  Without those, the first count stands in for a missing probe 1. */
static uint64_t counted_entries(const struct hl_node *node)
{
    if (node->head)
        return node->head;
    if (node->inferred_entries && !hl_node_count_at(node, (struct hl_location){HL_ENTRY_PROBE, 0}))
        return 0;
    const struct hl_location *first = node->counts.count ? &node->counts.items->location : NULL;
    uint64_t entries = first ? saturating_subtract(node->counts.items->count, node->iterations) : 0;
    bool counted = first != NULL;
    HL_EACH(callee, node->callees) {
        int order = first ? hl_location_compare((*callee)->site, *first) : -1;
        if ((*callee)->role != HL_NODE_INLINEE || order > 0)
            continue;
        if (order < 0)
            first = &(*callee)->site, entries = 0, counted = false;
        if (!counted)
            entries = hl_saturating_add(entries, hl_node_entries(*callee));
    }
    return entries;
}

uint64_t hl_node_entries(const struct hl_node *node)
{
    return hl_saturating_add(counted_entries(node), node->inferred_entries);
}

/* Adds to `host` a call in place of an inlinee, unless the host counts that call already.  If the
   call's probe has a count but no targets, the probe survived the inlining and has counted these
   calls, so only the target is added.  Returns what the host's total gains. */
static uint64_t replace_by_call(struct copy *copy, struct hl_node *host,
                                const struct hl_node *inlinee)
{
    const struct hl_count *known = hl_node_count_at(inlinee->parent, inlinee->site);
    if (known)
        HL_EACH(target, known->targets)
            if (target->name == inlinee->name)
                return 0;
    struct hl_builder *builder = &copy->builder;
    struct hl_target call = {hl_builder_name(builder, hl_text_of(inlinee->name)),
                             hl_node_entries(inlinee)};
    uint64_t gain = known && copy->from->probe_based && !known->targets.count ? 0 : call.count;
    hl_builder_target(builder, host, hl_builder_count(builder, host, inlinee->site, gain), call);
    return gain;
}

/* Without an `error`, checksums are not compared. */
static struct hl_profile *flatten(const struct hl_profile *profile, struct hl_error *error)
{
    struct copy copy = start(profile, error);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *from = root; from; from = hl_node_next(from, root)) {
        if (from->role == HL_NODE_PATH)
            continue;
        struct hl_node *node = base_of(&copy, from);
        if (error) {
            copy_body(&copy, node, from);
        } else {
            hl_builder_copy_counts(&copy.builder, node, from);
            node->checksum = from->checksum > node->checksum ? from->checksum : node->checksum;
        }
        uint64_t total = from->total, gains = 0;
        HL_EACH(callee, from->callees)
            if ((*callee)->role == HL_NODE_INLINEE) {
                total = saturating_subtract(total, (*callee)->total);
                gains = hl_saturating_add(gains, replace_by_call(&copy, node, *callee));
            }
        hl_builder_record(&copy.builder, node, HL_NODE_CONTEXT, hl_saturating_add(total, gains),
                          from->role == HL_NODE_INLINEE ? counted_entries(from) : from->head);
    }
    return finish(&copy, false);
}

struct hl_profile *hl_profile_flatten(const struct hl_profile *profile, struct hl_error *error)
{
    return flatten(profile, error);
}

struct hl_profile *hl_profile_by_function(const struct hl_profile *profile)
{
    return flatten(profile, NULL);
}

static bool has_context_at(const struct hl_profile *profile, const struct hl_node *caller,
                           struct hl_location site, const char *name)
{
    const struct hl_node *callee = hl_profile_find_node(profile, caller, site, hl_text_of(name));
    return callee && callee->role == HL_NODE_CONTEXT;
}

/* Copies a count, without the calls whose callees nesting turns into inlinees.  Returns by how much
   the count fell. */
static uint64_t copy_remaining_calls(struct copy *copy, struct hl_node *node,
                                     const struct hl_node *from, const struct hl_count *count)
{
    struct hl_count rest = {count->location, count->count, {0}};
    HL_EACH(target, count->targets)
        if (has_context_at(copy->from, from, count->location, target->name))
            rest.count = saturating_subtract(rest.count, target->count);
        else
            *HL_PUSH(rest.targets) = *target;
    struct hl_node part = {.counts = {&rest, 1}};
    if (rest.count || rest.targets.count || !count->targets.count)
        hl_builder_copy_counts(&copy->builder, node, &part);
    free(rest.targets.items);
    return count->count - rest.count;
}

/* Returns the record's total, which now includes the contexts below it. */
static uint64_t nest_record(struct copy *copy, struct hl_node *node, const struct hl_node *from)
{
    uint64_t total = from->total;
    struct hl_node without_counts = *from;
    without_counts.counts.count = 0;
    copy_body(copy, node, &without_counts);
    HL_EACH(count, from->counts)
        total = saturating_subtract(total, copy_remaining_calls(copy, node, from, count));
    HL_EACH(each, from->callees) {
        const struct hl_node *callee = *each;
        if (callee->role == HL_NODE_PATH)
            continue;
        total = saturating_subtract(total, callee->role == HL_NODE_INLINEE ? callee->total : 0);
        total = hl_saturating_add(total, nest_record(copy, below(copy, node, callee), callee));
    }
    bool nested = node->parent->name != NULL;
    hl_builder_record(&copy->builder, node, nested ? HL_NODE_INLINEE : HL_NODE_CONTEXT, total,
                      nested ? 0 : from->head);
    node->attributes |= from->attributes;
    return total;
}

struct hl_profile *hl_profile_nest(const struct hl_profile *profile, struct hl_error *error)
{
    struct copy copy = start(profile, error);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *from = root; (from = hl_node_next(from, root));)
        if (from->role != HL_NODE_PATH && from->parent->role == HL_NODE_PATH)
            nest_record(&copy, base_of(&copy, from), from);
    return finish(&copy, false);
}

static bool is_inlinee(const struct hl_node *node)
{
    return node->role == HL_NODE_INLINEE;
}

bool hl_node_was_inlined(const struct hl_node *node)
{
    return node->parent->name && (is_inlinee(node) || (node->attributes & HL_WAS_INLINED));
}

/* Copies a record, if there is one, and those below it that belong with it. */
static void copy_subtree(struct copy *copy, struct hl_node *node, const struct hl_node *from,
                         bool (*belongs)(const struct hl_node *))
{
    if (from->role != HL_NODE_PATH)
        hl_builder_record(&copy->builder, node, from->role, from->total, from->head);
    copy_body(copy, node, from);
    node->attributes |= from->attributes;
    HL_EACH(callee, from->callees)
        if (belongs(*callee))
            copy_subtree(copy, below(copy, node, *callee), *callee, belongs);
}

static uint64_t total_with_inlined(const struct hl_node *node)
{
    uint64_t total = is_inlinee(node) ? 0 : node->total;
    HL_EACH(callee, node->callees)
        if (hl_node_was_inlined(*callee))
            total = hl_saturating_add(total, total_with_inlined(*callee));
    return total;
}

struct hl_profile *hl_profile_fold_contexts(const struct hl_profile *profile, uint64_t cold,
                                            size_t max_callers, struct hl_error *error)
{
    struct copy copy = start(profile, error);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *from = root; (from = hl_node_next(from, root));) {
        if (hl_node_was_inlined(from))
            continue;
        uint64_t total = total_with_inlined(from);
        if (total || from->role != HL_NODE_PATH)
            copy_subtree(&copy, context_of(&copy, from, total < cold ? 0 : max_callers), from,
                         hl_node_was_inlined);
    }
    return finish(&copy, profile->context_sensitive);
}

struct hl_profile *hl_profile_trim(const struct hl_profile *profile, uint64_t cold, size_t *dropped,
                                   struct hl_error *error)
{
    struct copy copy = start(profile, error);
    const struct hl_node *root = &profile->root;
    *dropped = 0;
    for (const struct hl_node *from = root; from; from = hl_node_next(from, root))
        if (from->role == HL_NODE_CONTEXT && from->total < cold)
            ++*dropped;
        else if (from->role == HL_NODE_CONTEXT)
            copy_subtree(&copy, context_of(&copy, from, SIZE_MAX), from, is_inlinee);
    struct hl_profile *trimmed = finish(&copy, profile->context_sensitive);
    if (trimmed && *dropped)
        trimmed->exact = false;
    return trimmed;
}
