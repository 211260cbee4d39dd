/* Moves the counts of a function's older versions to its newest.

   The newest version is the one from the latest build.  The time of recording would not do, as old
   and new hosts are recorded side by side during a roll-out.  Each older version is aligned with
   the newest directly, by the stale matching that the plugin uses (stale.h).  Its counts, targets
   and histograms then move to their probes' new numbers, and so do the calls in the contexts below
   it.

   What has no partner is dropped: the count of a probe that is gone, and all counts of a version
   that has too little in common with the newest.  The contexts below a call that is gone lose only
   their callers, since the callees may not have changed at all.

   A new probe needs care.  Suppose that the old version has 900 entries, the new one has 100, and
   the edit has added a block that always runs.  In a plain sum that block would have 100 of 1,000,
   and look cold.  So each old record gets an estimate for the new probes: their counts in the
   newest version, scaled by how the two compare on the probes that they share.  Here that is 900.
 */
#include "analysis/rebase.h"

#include "analysis/stale.h"
#include "analysis/versions.h"
#include "model/reshape.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* As the default of the plugin's stale-min-percent. */
enum { MIN_PAIRED_PERCENT = 40 };

/* Without shapes, a function is taken to have no more probes than this. */
enum { MAX_UNSHAPED_PROBES = 1 << 16 };

struct version {
    uint32_t function; /* its number */
    uint64_t checksum, built;
    struct hl_shapes shapes;
    double counts;
    struct hl_node *flat; /* the sum of its records, if its function has changed */

    /* Of a version that was not chosen.  Both are NULL if it is dropped. */
    uint32_t *old_numbers;        /* by the chosen version's probe, from 0 */
    struct hl_counts new_numbers; /* at each old probe, as its count */
};

struct function {
    struct version *chosen; /* NULL if no version is known */
    size_t versions;
    bool has_changed;
    struct hl_changed_function change;
};

struct hl_rebase {
    struct hl_profile *flat;  /* its names are those of the versions, and of their targets */
    struct hl_names names;    /* of the functions */
    struct version *versions; /* by name number in `flat` */
    size_t version_count;
    struct function *functions;
};

/* ---- Choosing ---- */

static struct version *version_named(const struct hl_rebase *rebase, const char *name)
{
    return &rebase->versions[hl_name_number(hl_names_find(&rebase->flat->names, hl_text_of(name)))];
}

static double sum_of(struct hl_counts counts)
{
    double sum = 0;
    HL_EACH(count, counts)
        sum += (double)count->count;
    return sum;
}

static void list_names(struct hl_builder *builder, const struct hl_profile *versioned)
{
    bool *is_version = HL_NEW(bool, versioned->names.count);
    const struct hl_node *root = &versioned->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));)
        is_version[hl_name_number(node->name)] = true;
    for (size_t i = 0; i < versioned->metadata.count; i++) {
        const struct hl_function_metadata *metadata = &versioned->metadata.items[i];
        is_version[i] |= metadata->built || metadata->shapes.count || metadata->samples;
    }
    for (size_t i = 0; i < versioned->names.count; i++) {
        const char *name = versioned->names.items[i];
        if (is_version[i])
            hl_builder_copy_function(builder, hl_builder_name(builder, hl_text_of(name)), versioned,
                                     name);
    }
    free(is_version);
}

static void list_versions(struct hl_rebase *rebase, struct hl_profiles versioned,
                          const struct hl_profile *program)
{
    struct hl_builder builder = hl_builder_start(rebase->flat, 1);
    HL_EACH(profile, versioned)
        list_names(&builder, *profile);
    rebase->version_count = rebase->flat->names.count;

    /* The program's versions follow, by function. */
    rebase->versions = HL_NEW(struct version, (program ? 2 : 1) * rebase->version_count);
    for (size_t i = 0; i < rebase->version_count; i++) {
        const struct hl_function_metadata *metadata =
            hl_profile_metadata(rebase->flat, rebase->flat->names.items[i]);
        struct version *version = &rebase->versions[i];
        *version = (struct version){.built = metadata->built, .shapes = metadata->shapes};
        version->function = hl_name_number(
            hl_names_add(&rebase->names,
                         hl_versioned_function(rebase->flat->names.items[i], &version->checksum)));
    }
    rebase->functions = HL_NEW(struct function, rebase->names.count);
    for (size_t i = 0; i < rebase->version_count; i++)
        rebase->functions[rebase->versions[i].function].versions +=
            rebase->versions[i].checksum != 0;
}

static const struct hl_function_metadata *in_program(const struct hl_profile *program,
                                                     const char *function)
{
    const char *name = program ? hl_names_find(&program->names, hl_text_of(function)) : NULL;
    return name ? &program->metadata.items[hl_name_number(name)] : NULL;
}

/* A callee with a context becomes a target too, for matching without shapes. */
static void flatten(struct hl_rebase *rebase, const struct hl_profile *versioned)
{
    struct hl_builder builder = hl_builder_start(rebase->flat, 1);
    const struct hl_node *root = &versioned->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        struct version *version = version_named(rebase, node->name);
        if (!rebase->functions[version->function].has_changed)
            continue;
        version->counts += sum_of(node->counts);
        hl_builder_copy_counts(&builder, version->flat, node);
        HL_EACH(callee, node->callees) {
            uint64_t checksum;
            struct hl_text name = hl_versioned_function((*callee)->name, &checksum);
            hl_builder_target(&builder, version->flat,
                              hl_builder_count(&builder, version->flat, (*callee)->site, 0),
                              (struct hl_target){hl_builder_name(&builder, name), 0});
        }
    }
    hl_builder_finish(&builder, false, "", NULL);
}

/* An exact profile knows only the checksum of a function that never ran.  Nothing can be matched to
   that, so an older version stays, and the plugin matches it to the source. */
static bool is_described(const struct version *version)
{
    return version->shapes.count || version->counts;
}

static int compare_ages(const struct version *a, const struct version *b)
{
    int order = HL_COMPARE(is_described(a), is_described(b));
    return order ? order : HL_COMPARE(a->built, b->built);
}

static void consider(struct function *function, struct version *version)
{
    struct version *chosen = function->chosen;
    int order = chosen ? compare_ages(version, chosen) : 1;
    if (order >= 0)
        function->change.is_undecided = order == 0;
    order = order ? order : HL_COMPARE(version->counts, chosen->counts);
    if (order > 0 || (order == 0 && version->checksum > chosen->checksum))
        function->chosen = version;
}

static void choose(struct hl_rebase *rebase, const struct hl_profile *program)
{
    struct version *recorded_end = rebase->versions + rebase->version_count;
    for (struct version *version = rebase->versions; version < recorded_end; version++)
        if (version->checksum)
            consider(&rebase->functions[version->function], version);
    for (struct version *version = rebase->versions; version < recorded_end; version++) {
        struct function *function = &rebase->functions[version->function];
        const struct hl_function_metadata *wanted =
            in_program(program, rebase->names.items[version->function]);
        if (!wanted || !version->checksum)
            continue;
        function->change.is_undecided = false;
        if (version->checksum == wanted->checksum) {
            function->chosen = version;
            version->shapes = wanted->shapes;
        } else if (function->chosen->checksum != wanted->checksum) {
            function->chosen = &recorded_end[version->function];
            *function->chosen = (struct version){version->function, wanted->checksum,
                                                 program->built, .shapes = wanted->shapes};
        }
    }
}

/* ---- Pairing probes ---- */

static size_t probe_count_of(const struct version *version)
{
    struct hl_counts counts = version->flat ? version->flat->counts : (struct hl_counts){0};
    if (version->shapes.count || !counts.count)
        return version->shapes.count;
    return MIN(counts.items[counts.count - 1].location.offset, MAX_UNSHAPED_PROBES);
}

static const struct hl_count *flat_count(const struct version *version, uint32_t probe)
{
    return version->flat ? hl_node_count_at(version->flat, (struct hl_location){probe, 0}) : NULL;
}

static int by_location(const void *a, const void *b)
{
    return hl_location_compare(((const struct hl_count *)a)->location,
                               ((const struct hl_count *)b)->location);
}

static void pair_probes(struct version *old, const struct version *new)
{
    size_t count = probe_count_of(new);
    struct hl_stale_probe *probes = HL_NEW(struct hl_stale_probe, count);
    for (size_t i = 0; i < count; i++) {
        const struct hl_count *call = flat_count(new, i + 1);
        probes[i].shape = new->shapes.count ? new->shapes.items[i] : 0;
        probes[i].callee = call && call->targets.count == 1 ? call->targets.items->name : NULL;
    }
    const struct hl_node *record = old->flat;
    struct hl_stale_profile profile = {new->shapes.count ? old->shapes : new->shapes, &record, 1};
    uint32_t *old_numbers = HL_NEW(uint32_t, count);
    size_t paired = hl_stale_match(&profile, probes, count, old_numbers);
    free(probes);
    if (!paired || 100 * paired < MIN_PAIRED_PERCENT * count) {
        free(old_numbers);
        return;
    }
    old->old_numbers = old_numbers;
    for (size_t i = 0; i < count; i++)
        if (old_numbers[i])
            *HL_PUSH(old->new_numbers) = (struct hl_count){{old_numbers[i], 0}, .count = i + 1};
    HL_SORT(old->new_numbers, by_location);
}

static size_t count_calls(struct hl_shapes shapes, struct hl_shapes among)
{
    size_t count = 0;
    HL_EACH(shape, shapes) {
        bool is_there = false;
        HL_EACH(other, among)
            is_there |= *other == *shape;
        count += is_there && *shape & HL_SHAPE_CALL;
    }
    return count;
}

/* Every program has a `main`, and their blocks look much alike.  Two are taken for versions of one
   only if most of the calls in each are in the other. */
static bool is_of_other_program(const struct hl_rebase *rebase, const struct version *old)
{
    struct hl_text name = hl_text_of(rebase->names.items[old->function]);
    uint64_t hash;
    if (hl_text_to_decimal(name, &hash) ? hash != hl_guid(hl_text_of("main"))
                                        : !hl_text_is(name, "main"))
        return false;
    struct hl_shapes a = old->shapes, b = rebase->functions[old->function].chosen->shapes;
    return a.count && b.count &&
           (2 * count_calls(a, b) <= count_calls(a, a) ||
            2 * count_calls(b, a) <= count_calls(b, b));
}

static bool is_outdated(const struct hl_rebase *rebase, const struct version *version)
{
    return version->checksum && rebase->functions[version->function].chosen != version;
}

struct hl_rebase *hl_rebase_new(struct hl_profiles versioned, const struct hl_profile *program)
{
    struct hl_rebase *rebase = HL_NEW(struct hl_rebase, 1);
    struct hl_profile *flat = rebase->flat = hl_profile_new();
    list_versions(rebase, versioned, program);
    struct version *end = rebase->versions + rebase->version_count;
    bool has_changes = false;
    for (struct version *version = rebase->versions; version < end; version++) {
        struct function *function = &rebase->functions[version->function];
        const struct hl_function_metadata *wanted =
            in_program(program, rebase->names.items[version->function]);
        function->has_changed |= function->versions > 1 || (wanted && version->checksum &&
                                                            wanted->checksum != version->checksum);
        has_changes |= function->has_changed;
    }
    for (struct version *version = rebase->versions; version < end; version++)
        if (rebase->functions[version->function].has_changed)
            version->flat = hl_profile_add_callee(flat, &flat->root, (struct hl_location){0},
                                                  flat->names.items[version - rebase->versions]);
    for (size_t i = 0; has_changes && i < versioned.count; i++)
        flatten(rebase, versioned.items[i]);
    choose(rebase, program);
    for (struct version *version = rebase->versions; version < end; version++)
        if (is_outdated(rebase, version) && !is_of_other_program(rebase, version))
            pair_probes(version, rebase->functions[version->function].chosen);
    return rebase;
}

void hl_rebase_free(struct hl_rebase *rebase)
{
    for (size_t i = 0; i < rebase->version_count; i++) {
        free(rebase->versions[i].old_numbers);
        free(rebase->versions[i].new_numbers.items);
    }
    free(rebase->versions);
    free(rebase->functions);
    hl_names_free(&rebase->names);
    hl_profile_free(rebase->flat);
    free(rebase);
}

/* ---- Moving counts ---- */

struct move {
    struct hl_rebase *rebase;
    struct hl_builder *builder;
    struct hl_error *error;
    bool ok;
};

/* False if the probe is gone. */
static bool renumber(const struct version *version, struct hl_location *location)
{
    const struct hl_count *pair =
        hl_counts_find(&version->new_numbers, (struct hl_location){location->offset, 0});
    if (pair)
        location->offset = pair->count;
    return pair;
}

/* The result shares its targets with `counts`.  The caller frees its items. */
static struct hl_counts renumbered(const struct version *version, struct hl_counts counts)
{
    struct hl_counts kept = {0};
    HL_EACH(count, counts) {
        struct hl_count moved = *count;
        if (renumber(version, &moved.location))
            *HL_PUSH(kept) = moved;
    }
    HL_SORT(kept, by_location);
    return kept;
}

/* `moved` has the record's counts at their new probes.  Returns the sum of the estimates. */
static uint64_t estimate_new_probes(struct hl_builder *builder, struct hl_node *node,
                                    struct hl_counts moved, const struct version *old,
                                    const struct version *new)
{
    double in_record = 0, in_newest = 0;
    HL_EACH(count, moved) {
        const struct hl_count *newest = flat_count(new, count->location.offset);
        in_record += newest ? (double)count->count : 0;
        in_newest += newest ? (double)newest->count : 0;
    }
    if (!in_record || !in_newest)
        return 0;
    uint64_t sum = 0;
    double factor = in_record / in_newest;
    HL_EACH(count, new->flat->counts) {
        uint32_t probe = count->location.offset;
        if (!count->count || !probe || probe > probe_count_of(new) || old->old_numbers[probe - 1])
            continue;
        uint64_t estimate = hl_scale_count(count->count, factor);
        struct hl_count *added = hl_builder_count(builder, node, count->location, estimate);
        HL_EACH(target, count->targets)
            if (target->count)
                hl_builder_target(
                    builder, node, added,
                    (struct hl_target){hl_builder_name(builder, hl_text_of(target->name)),
                                       hl_scale_count(target->count, factor)});
        sum = hl_saturating_add(sum, estimate);
    }
    return sum;
}

/* Returns the sum of the counts that the record now has.  Machine blocks belong to the old code. */
static uint64_t move_counts(struct move *move, struct hl_node *node, const struct hl_node *from,
                            const struct version *version)
{
    struct function *function = &move->rebase->functions[version->function];
    struct hl_node moved = *from;
    moved.counts = renumbered(version, from->counts);
    moved.vtables = renumbered(version, from->vtables);
    moved.machine_blocks.count = 0;
    for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
        moved.histograms[kind] = renumbered(version, from->histograms[kind]);
    hl_builder_copy_counts(move->builder, node, &moved);
    function->change.dropped -= (double)move->builder->weight * sum_of(moved.counts);

    uint64_t sum =
        estimate_new_probes(move->builder, node, moved.counts, version, function->chosen);
    HL_EACH(count, moved.counts)
        sum = hl_saturating_add(sum, count->count);
    free(moved.counts.items);
    free(moved.vtables.items);
    for (size_t kind = 0; kind < HL_HISTOGRAMS; kind++)
        free(moved.histograms[kind].items);
    return sum;
}

static const char *plain_name(struct move *move, const struct version *version)
{
    return hl_builder_name(move->builder, hl_text_of(move->rebase->names.items[version->function]));
}

static uint64_t move_node(struct move *move, const struct hl_node *from, struct hl_node *caller,
                          struct hl_location site);

/* `node` is NULL if its record was dropped.  Returns `total` with the inlinees' new totals in place
   of their old ones. */
static uint64_t move_callees(struct move *move, const struct hl_node *from, struct hl_node *node,
                             const struct version *version, uint64_t total)
{
    bool is_renumbered = is_outdated(move->rebase, version);
    HL_EACH(each, from->callees) {
        struct hl_location site = (*each)->site;
        bool stays = node && (!is_renumbered || renumber(version, &site));
        uint64_t own = move_node(move, *each, stays ? node : &move->builder->profile->root,
                                 stays ? site : (struct hl_location){0});
        if ((*each)->role != HL_NODE_INLINEE || (!is_renumbered && own == (*each)->total))
            continue;
        total -= is_renumbered ? 0 : MIN(total, (*each)->total);
        total = hl_saturating_add(total, stays ? own : 0);
    }
    return total;
}

/* Returns the record's new total. */
static uint64_t move_node(struct move *move, const struct hl_node *from, struct hl_node *caller,
                          struct hl_location site)
{
    struct hl_builder *builder = move->builder;
    const struct version *version = version_named(move->rebase, from->name);
    struct function *function = &move->rebase->functions[version->function];
    bool is_redundant = hl_is_placeholder(from) && !version->checksum && function->chosen;
    if ((from->role == HL_NODE_PATH || is_redundant) && !from->callees.count)
        return 0;
    bool is_renumbered = is_outdated(move->rebase, version);
    if (is_renumbered) {
        double counts = (double)builder->weight * sum_of(from->counts);
        function->change.counts += counts;
        function->change.dropped += counts;
        builder->exact &= !counts;
    }
    if (is_renumbered && !version->old_numbers) {
        move_callees(move, from, NULL, version, 0);
        return 0;
    }

    struct hl_node *node =
        hl_profile_add_callee(builder->profile, caller, site, plain_name(move, version));
    if (!is_renumbered)
        hl_builder_copy_counts(builder, node, from);
    uint64_t total = is_renumbered ? move_counts(move, node, from, version) : from->total;
    total = move_callees(move, from, node, version, total);

    bool is_cut_off = from->parent->name && !caller->name;
    if (is_cut_off && from->role == HL_NODE_INLINEE)
        hl_builder_record(builder, node, HL_NODE_CONTEXT, total, hl_node_entries(from));
    else if (from->role != HL_NODE_PATH && !is_redundant)
        hl_builder_record(builder, node, from->role, total, from->head);
    node->attributes |= is_cut_off ? 0 : from->attributes;
    uint64_t checksum =
        is_renumbered && from->checksum ? function->chosen->checksum : from->checksum;
    move->ok = move->ok && hl_builder_checksum(builder, node, checksum, move->error);
    return total;
}

static void move_function(struct move *move, const struct version *version,
                          const struct hl_function_metadata *from)
{
    const struct version *chosen = move->rebase->functions[version->function].chosen;
    const char *name = plain_name(move, version);
    struct hl_profile *profile = move->builder->profile;
    hl_builder_shapes(move->builder, name, (chosen ? chosen : version)->shapes);
    struct hl_function_metadata *metadata = hl_profile_metadata(profile, name);
    metadata->built = chosen ? chosen->built : 0;
    if (!is_outdated(move->rebase, version) || version->old_numbers)
        hl_profile_increase(profile, &metadata->samples, from->samples);
}

bool hl_rebase_add(struct hl_rebase *rebase, struct hl_builder *builder,
                   const struct hl_profile *versioned, struct hl_error *error)
{
    struct move move = {rebase, builder, error, true};
    hl_builder_copy_origin(builder, versioned);
    HL_EACH(function, versioned->root.callees)
        move_node(&move, *function, &builder->profile->root, (struct hl_location){0});
    for (size_t i = 0; i < versioned->metadata.count; i++) {
        const struct hl_function_metadata *from = &versioned->metadata.items[i];
        if (from->built || from->shapes.count || from->samples)
            move_function(&move, version_named(rebase, versioned->names.items[i]), from);
    }
    return move.ok;
}

/* ---- What came of it ---- */

static int most_dropped_first(const void *left, const void *right)
{
    const struct hl_changed_function *a = left, *b = right;
    return a->dropped != b->dropped ? HL_COMPARE(b->dropped, a->dropped) : strcmp(a->name, b->name);
}

struct hl_changed_functions hl_rebase_changes(const struct hl_rebase *rebase)
{
    struct hl_changed_functions changes = {0};
    for (size_t i = 0; i < rebase->names.count; i++) {
        struct hl_changed_function change = rebase->functions[i].change;
        change.name = rebase->names.items[i];
        if (change.counts)
            *HL_PUSH(changes) = change;
    }
    HL_SORT(changes, most_dropped_first);
    return changes;
}

size_t hl_rebase_most_versions(const struct hl_rebase *rebase)
{
    size_t most = 0;
    for (size_t i = 0; i < rebase->names.count; i++)
        most = MAX(most, rebase->functions[i].versions);
    return most;
}
