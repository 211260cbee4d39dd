/* Makes a profile that changes little when its program is recorded again.

   Two recordings of one workload differ in their length, in the last digits of every count, and in
   which rare code they happened to see.  None of that changes what a compiler does, so it goes:

   1. Contexts are cut to their innermost callers.  Those with a small share of the counts join
   their function's base record.  A base record that is still negligible is dropped, and a function
   with no record left is listed as one that did not run.
   2. The counts are scaled to a fixed total, and rounded (rounding.h).
   3. What only describes the recording is left out, and the records are written in the order of
      their names.

   Whatever lies near a threshold still falls now on one side and now on the other.  If the previous
   result is at hand, each threshold is moved away from the side that was taken then. */
#include "analysis/stable.h"

#include "analysis/rounding.h"
#include "model/gaps.h"
#include "model/reshape.h"
#include "model/summary.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CALLERS = 2 };

/* As in the plugin by default, a count is hot if it is this fraction of the total by itself. */
static const double hot_total_fraction = 1e-4;

/* The totals, as multiples of the hot count, from which a context stays apart, and from which a
   base record stays at all. */
static const double context_hot_counts = 128, record_hot_counts = 4;

/* By this factor the previous result moves those two. */
static const double hysteresis = 2;

struct trimmer {
    const struct hl_profile *from, *previous;
    double hot;
    struct hl_builder builder;
    double *base_totals; /* by name number in `from`: of the records that join the base record */
    bool *has_record;    /* likewise */
    struct hl_error *error;
    bool ok;
};

/* The node with the same context in another profile, or NULL. */
static const struct hl_node *counterpart(const struct hl_profile *other, const struct hl_node *node)
{
    if (!node->parent)
        return &other->root;
    const struct hl_node *caller = counterpart(other, node->parent);
    return caller ? hl_profile_find_node(other, caller, node->site, hl_text_of(node->name)) : NULL;
}

/* `context` says where the record would be. */
static bool reaches(const struct trimmer *trimmer, const struct hl_node *context, double total,
                    double hot_counts)
{
    if (trimmer->previous) {
        const struct hl_node *before = counterpart(trimmer->previous, context);
        hot_counts *= before && before->total ? 1 / hysteresis : hysteresis;
    }
    return total >= hot_counts * trimmer->hot;
}

static bool stays_apart(const struct trimmer *trimmer, const struct hl_node *record)
{
    return record->parent->name &&
           reaches(trimmer, record, (double)record->total, context_hot_counts);
}

static bool has_base_record(const struct trimmer *trimmer, const char *name)
{
    struct hl_node root = {0}, base = {.name = name, .parent = &root};
    return reaches(trimmer, &base, trimmer->base_totals[hl_name_number(name)], record_hot_counts);
}

static struct hl_node *add_context(struct hl_profile *profile, const struct hl_node *from,
                                   bool with_callers)
{
    with_callers &= from->parent->name != NULL;
    return hl_profile_add_node(
        profile, with_callers ? add_context(profile, from->parent, true) : &profile->root,
        with_callers ? from->site : (struct hl_location){0}, hl_text_of(from->name));
}

static void copy_record(struct trimmer *trimmer, struct hl_node *node, const struct hl_node *from)
{
    struct hl_builder *builder = &trimmer->builder;
    trimmer->has_record[hl_name_number(from->name)] = true;
    hl_builder_record(builder, node, from->role, from->total, from->head);
    hl_builder_copy_counts(builder, node, from);
    node->machine_blocks.count = 0;
    uint64_t of_function = hl_profile_samples(trimmer->from, from->name);
    if (of_function && node->samples > of_function) /* Contexts share samples. */
        node->samples = of_function;
    node->attributes |= node->parent->name ? from->attributes : 0;
    hl_builder_shapes(builder, node->name, hl_profile_shapes(trimmer->from, from->name));
    trimmer->ok = trimmer->ok && hl_builder_checksum(builder, node, from->checksum, trimmer->error);
    HL_EACH(callee, from->callees)
        if ((*callee)->role == HL_NODE_INLINEE)
            copy_record(trimmer,
                        hl_profile_add_node(builder->profile, node, (*callee)->site,
                                            hl_text_of((*callee)->name)),
                        *callee);
}

static void copy_what_matters(struct trimmer *trimmer)
{
    struct hl_profile *profile = trimmer->builder.profile;
    const struct hl_node *root = &trimmer->from->root;
    for (const struct hl_node *from = root; (from = hl_node_next(from, root));)
        if (from->role == HL_NODE_CONTEXT && !stays_apart(trimmer, from))
            trimmer->base_totals[hl_name_number(from->name)] += (double)from->total;
    for (const struct hl_node *from = root; (from = hl_node_next(from, root));) {
        bool is_apart = stays_apart(trimmer, from);
        if (from->role == HL_NODE_CONTEXT && (is_apart || has_base_record(trimmer, from->name)))
            copy_record(trimmer, add_context(profile, from, is_apart), from);
    }
    for (const struct hl_node *from = root;
         trimmer->from->probe_based && (from = hl_node_next(from, root));)
        if (!trimmer->has_record[hl_name_number(from->name)])
            add_context(profile, from, false)->role = HL_NODE_CONTEXT;
}

static struct hl_profile *trim(const struct hl_profile *from, const struct hl_profile *previous,
                               double hot, struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_new();
    struct trimmer trimmer = {from,
                              previous,
                              hot,
                              hl_builder_start(profile, 1),
                              HL_NEW(double, from->names.count),
                              HL_NEW(bool, from->names.count),
                              error,
                              true};
    trimmer.builder.notes_gaps = from->probe_based && !from->exact;
    copy_what_matters(&trimmer);
    free(trimmer.base_totals);
    free(trimmer.has_record);
    trimmer.builder.probe_based = from->probe_based;
    trimmer.builder.context_sensitive = from->context_sensitive;
    trimmer.builder.hashed_names = from->hashed_names;
    trimmer.builder.has_samples = !from->effort.has_unknown_samples;
    if (hl_builder_finish(&trimmer.builder, trimmer.ok, "", error))
        return profile;
    hl_profile_free(profile);
    return NULL;
}

struct hl_profile *hl_profile_stabilise(const struct hl_profile *profile,
                                        const struct hl_profile *previous, double *dropped,
                                        struct hl_error *error)
{
    struct hl_profile *cut = hl_profile_fold_contexts(profile, 0, MAX_CALLERS, error);
    if (!cut)
        return NULL;
    struct hl_summary summary = hl_profile_summarize(cut);
    double total = fmax((double)summary.total, 1);
    double hot = fmin((double)summary.hot_count, total * hot_total_fraction);
    struct hl_profile *stable = trim(cut, previous, hot, error);
    hl_profile_free(cut);
    if (!stable)
        return NULL;
    *dropped = 1 - (double)hl_profile_summarize(stable).total / total;

    if (profile->probe_based && !profile->exact)
        hl_fill_gaps(stable);

    struct hl_rounding rounding = hl_rounding_for(total, hot);
    struct hl_node *root = &stable->root;
    for (struct hl_node *node = root; (node = hl_node_next(node, root));) {
        const struct hl_node *before = previous ? counterpart(previous, node) : NULL;
        hl_round_record(&rounding, stable, node,
                        before && before->checksum == node->checksum ? before : NULL);
    }
    stable->effort.samples =
        hl_round_samples(profile->effort.samples, previous ? previous->effort.samples : 0);
    stable->is_ordered_by_name = true;
    return stable;
}
