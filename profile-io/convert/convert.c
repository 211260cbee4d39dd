/* Converts branch records or plain samples to a profile.

   1. activity.c turns the records into events: ranges of executed instructions, and calls.
   2. probe_map.c or line_map.c reads the code map, which ties addresses to probes or lines.
   3. contexts.c gives each event a calling context.  A line-based profile has none.
   4. This file adds up the events, one context at a time.  A range adds its count to every point
      that it covers, and a call adds a call target.  Each scope that was touched then becomes a
      record, with a count for every one of its points, including the zeros.  A branch probe
      gets a histogram instead, from the ranges that cover it and the mispredictions seen there.
   5. node_samples.c counts the distinct samples behind the events that touched each record.
   6. entries.c infers how often a function was entered, where probe 1 does not tell.

   For example, let f have probe 1 at 0x10, probe 2 at 0x18 and probe 3 at 0x30.  If the range from
   0x10 to 0x14 ran 30 times and that from 0x10 to 0x20 ran 70 times, step 4 gives the three probes
   the counts 100, 70 and 0.

   The counts are only what was measured.  A probe without an address gets none, and the plugin
   infers one.

   A probe that the compiler duplicated, for instance by unrolling, has several addresses, and each
   execution passes one of them.  So the counts of a probe's points are added.  A line has many
   instructions that all run in one execution, so it gets the largest of their counts. */
#include "convert/convert.h"

#include "binary/compiler.h"
#include "binary/instructions.h"
#include "convert/contexts.h"
#include "convert/entries.h"
#include "convert/node_samples.h"
#include "model/extension.h"
#include "support/addresses.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The state of a scope in the context that is being converted. */
struct scope_state {
    struct hl_node *node; /* NULL until it is touched */
    size_t first_point;   /* in `by_scope` */
    struct hl_node_sets sets;
    bool conflicts; /* the node is another function's, from an earlier binary */
};

struct converter {
    struct hl_profile *profile;
    struct hl_conversion_counts *counts;
    struct hl_code_map map;
    struct hl_calling_contexts contexts;
    uint32_t context;
    const struct hl_point **by_scope; /* the points, by scope and offset */
    uint64_t *point_counts;
    uint64_t (*predictions)[HL_PREDICTION_VALUES]; /* by point, like the counts */
    bool has_predictions; /* whether the recorder looked for mispredictions */
    struct scope_state *scopes;
    HL_ARRAY(uint32_t) touched;
    struct hl_node_samples samples;
};

enum hl_source_map hl_best_source_map(const struct hl_binary *binary)
{
    if (hl_binary_with_section(binary, HL_PROBE_SECTION) ||
        hl_binary_with_section(binary, HL_LLVM_PROBE_SECTION))
        return HL_MAP_PROBES;
    return hl_binary_with_section(binary, ".debug_line") ? HL_MAP_LINES : HL_MAP_NONE;
}

static const struct hl_description *description_of(const struct converter *converter,
                                                   const char *function)
{
    return &converter->map.descriptions.items[hl_name_number(function)];
}

/* Stores a function's checksum and shapes in the profile, unless an earlier binary has done so.
   Returns false if that binary had a different function of this name. */
static bool register_function(struct converter *converter, const char *function)
{
    struct hl_profile *profile = converter->profile;
    const struct hl_description *description = description_of(converter, function);
    struct hl_function_metadata *facts =
        hl_profile_metadata(profile, hl_names_add(&profile->names, hl_text_of(function)));
    if (facts->checksum)
        return facts->checksum == description->checksum;
    facts->checksum = description->checksum;
    if (description->shapes.count)
        hl_profile_set_shapes(profile, hl_text_of(function), description->shapes);
    return true;
}

static struct hl_node *add_node(struct converter *converter, struct hl_node *caller, uint32_t site,
                                const char *function)
{
    struct hl_location location = {site, 0};
    return hl_profile_add_node(converter->profile, caller, location, hl_text_of(function));
}

static struct hl_node *add_inlinee(struct converter *converter, struct hl_node *parent_node,
                                   const struct hl_scope *scope)
{
    struct hl_node *node = add_node(converter, parent_node, scope->site, scope->function);
    if (converter->profile->probe_based)
        node->attributes |= HL_WAS_INLINED;
    else
        node->role = HL_NODE_INLINEE;
    return node;
}

/* Where a function's node goes in the profile: below the call at `probe` in `node`.  Probe 0 means
   that the code is a split-off part of `node` itself, or has no caller if `node` is the root. */
struct call_site {
    struct hl_node *node;
    uint32_t probe;
};

static struct hl_node *node_at(struct converter *converter, struct call_site call_site,
                               uint32_t number)
{
    const struct hl_scope *scope = &converter->map.scopes.items[number];
    if (scope->parent != HL_NO_SCOPE)
        return add_inlinee(converter, node_at(converter, call_site, scope->parent), scope);
    /* For a part this finds `node` again, or a sibling if another function was folded into it. */
    if (call_site.node->parent && !call_site.probe)
        return add_node(converter, call_site.node->parent, call_site.node->site.offset,
                        scope->function);
    return add_node(converter, call_site.node, call_site.probe, scope->function);
}

static struct call_site call_site_of_context(struct converter *converter)
{
    struct call_site call_site = {&converter->profile->root, 0};
    for (const struct hl_calling_context *context = &converter->contexts.items[converter->context];
         context->inner != HL_NO_CONTEXT; context = &converter->contexts.items[context->inner])
        call_site =
            (struct call_site){node_at(converter, call_site, context->scope), context->probe};
    return call_site;
}

/* Returns the scope's node in the current context, and queues the scope to be flushed.  The scopes
   that enclose it have run too, so they are touched as well. */
static struct hl_node *touch(struct converter *converter, uint32_t number)
{
    struct scope_state *state = &converter->scopes[number];
    const struct hl_scope *scope = &converter->map.scopes.items[number];
    if (!state->node) {
        state->node = scope->parent == HL_NO_SCOPE
                          ? node_at(converter, call_site_of_context(converter), number)
                          : add_inlinee(converter, touch(converter, scope->parent), scope);
        state->sets = hl_sets_of_node(&converter->samples, state->node);
        state->conflicts =
            converter->profile->probe_based && !register_function(converter, scope->function);
        *HL_PUSH(converter->touched) = number;
    }
    return state->node;
}

/* The same, and counts the event's samples for the scope and those that enclose it. */
static struct hl_node *touch_by(struct converter *converter, uint32_t number,
                                const struct hl_event *event)
{
    struct hl_node *node = touch(converter, number);
    for (; number != HL_NO_SCOPE; number = converter->map.scopes.items[number].parent) {
        const struct scope_state *state = &converter->scopes[number];
        if (!state->conflicts && !hl_note_event(&converter->samples, state->sets, event))
            break;
    }
    return node;
}

static void add_range(struct converter *converter, const struct hl_event *range)
{
    const struct hl_code_map *map = &converter->map;
    for (size_t i = HL_COUNT_BELOW(map->points, range->first);
         i < map->points.count && map->points.items[i].address <= range->last; i++) {
        if (map->points.items[i].role == HL_FOR_COUNTS)
            touch_by(converter, map->points.items[i].scope, range);
        else if (converter->has_predictions || map->points.items[i].role != HL_FOR_PREDICTIONS)
            touch(converter, map->points.items[i].scope);
        hl_profile_increase(converter->profile, &converter->point_counts[i], range->count);
    }
}

static void add_call(struct converter *converter, const struct hl_event *call)
{
    struct hl_profile *profile = converter->profile;
    const struct hl_code_map *map = &converter->map;
    if (!profile->probe_based && hl_symbol_is_fragment(call->callee))
        return;
    const char *callee = hl_code_map_function(map, call->callee);
    struct hl_points points = hl_code_map_points_at(map, call->first);
    HL_EACH(point, points)
        if (point->may_call &&
            (!profile->probe_based ||
             register_function(converter, map->scopes.items[point->scope].function)))
            hl_profile_add_target(profile, touch_by(converter, point->scope, call),
                                  (struct hl_location){point->offset, 0},
                                  hl_text_of(callee ? callee : call->callee->identity),
                                  call->count);
}

/* Within one scope. */
static int compare_probes(const struct hl_point *a, const struct hl_point *b)
{
    return a->offset != b->offset ? HL_COMPARE(a->offset, b->offset) : HL_COMPARE(a->role, b->role);
}

static void add_to(uint64_t *sum, uint64_t amount)
{
    *sum = hl_saturating_add(*sum, amount);
}

static size_t index_of(const struct converter *converter, const struct hl_point *point)
{
    return point - converter->map.points.items;
}

static void add_observation(struct converter *converter, const struct hl_event *event)
{
    const struct hl_observation *seen = event->observation;
    struct hl_points points = hl_code_map_points_at(&converter->map, seen->address);
    HL_EACH(point, points) {
        bool is_its_probe =
            seen->kind == HL_PREDICTIONS ? point->role == HL_FOR_PREDICTIONS : point->may_call;
        if (!is_its_probe || !converter->profile->probe_based)
            continue;
        struct hl_node *node = touch(converter, point->scope);
        if (point->role == HL_FOR_PREDICTIONS)
            hl_profile_increase(converter->profile,
                                &converter->predictions[index_of(converter, point)][seen->value],
                                seen->count);
        else if (!converter->scopes[point->scope].conflicts)
            hl_profile_add_to_bin(converter->profile, &node->histograms[seen->kind],
                                  (struct hl_location){point->offset, seen->value}, seen->count);
    }
}

/* Flushes the branch probe whose points start at `first` in `by_scope`, and returns their number.

   The recorder sees the turns of each copy of a branch apart, and in a loop that is unrolled twice,
   neither copy of a branch that alternates ever turns.  So only the turns of the copy that ran most
   are believed, and every run of another counts as one. */
static size_t flush_branch(struct converter *converter, const struct scope_state *state,
                           size_t first)
{
    const struct hl_point **copies = &converter->by_scope[first];
    uint64_t sums[HL_PREDICTION_VALUES] = {0}, all_runs = 0, most_runs = 0, steady_runs = 0;
    size_t i = 0;
    for (; first + i < state[1].first_point && !compare_probes(copies[0], copies[i]); i++) {
        size_t index = index_of(converter, copies[i]);
        uint64_t runs = converter->point_counts[index], *bins = converter->predictions[index];
        for (uint32_t value = 0; value < HL_PREDICTION_VALUES; value++)
            add_to(&sums[value], MIN(bins[value], runs));
        add_to(&all_runs, runs);
        if (runs > most_runs) {
            most_runs = runs;
            steady_runs = runs - MIN(bins[HL_TURNED], runs);
        }
        converter->point_counts[index] = 0;
        memset(bins, 0, sizeof *converter->predictions);
    }
    sums[HL_PREDICTED] = all_runs - sums[HL_MISPREDICTED];
    sums[HL_TURNED] = all_runs - steady_runs;
    for (uint32_t value = 0; value < HL_PREDICTION_VALUES; value++)
        if (converter->has_predictions && !state->conflicts)
            hl_profile_add_to_bin(converter->profile, &state->node->histograms[HL_PREDICTIONS],
                                  (struct hl_location){copies[0]->offset, value}, sums[value]);
    return i;
}

/* Moves the counts of a scope's points into its record. */
static void flush_scope(struct converter *converter, uint32_t number)
{
    struct hl_profile *profile = converter->profile;
    struct scope_state *state = &converter->scopes[number];
    const char *function = converter->map.scopes.items[number].function;
    bool probes = profile->probe_based, same_function = !state->conflicts;
    if (probes && same_function)
        state->node->checksum = description_of(converter, function)->checksum;
    converter->counts->conflicts += !same_function;

    uint64_t count = 0;
    for (size_t i = state->first_point; i < state[1].first_point; i++) {
        const struct hl_point *point = converter->by_scope[i];
        if (point->role == HL_FOR_PREDICTIONS) {
            i += flush_branch(converter, state, i) - 1;
            continue;
        }
        uint64_t *own = &converter->point_counts[index_of(converter, point)];
        if (point->role == HL_FOR_MACHINE_BLOCKS) {
            hl_profile_add_to_bin(profile, &state->node->machine_blocks,
                                  (struct hl_location){point->offset, point->layout}, *own);
            *own = 0;
            continue;
        }
        count = probes ? hl_saturating_add(count, *own) : MAX(count, *own);
        *own = 0;
        if (!same_function ||
            (i + 1 < state[1].first_point && !compare_probes(point, converter->by_scope[i + 1])))
            continue;
        hl_profile_add_count(profile, state->node, (struct hl_location){point->offset, 0}, count);
        if (probes && point->offset == HL_ENTRY_PROBE)
            hl_profile_increase(profile, &state->node->head, count);
        count = 0;
    }
    state->node = NULL;
}

/* No line stands for a function's entry, so the head of a line-based record counts its calls. */
static void count_entries(struct converter *converter, const struct hl_activity *activity)
{
    struct hl_profile *profile = converter->profile;
    HL_EACH(event, *activity) {
        if (!event->callee || hl_symbol_is_fragment(event->callee))
            continue;
        struct hl_points points = hl_code_map_first_points(&converter->map, event->callee);
        HL_EACH(point, points) {
            struct hl_text callee = hl_text_of(hl_code_map_outermost(&converter->map, point));
            struct hl_node *node =
                hl_profile_find_node(profile, &profile->root, (struct hl_location){0}, callee);
            if (node)
                hl_profile_increase(profile, &node->head, event->count);
        }
    }
}

/* Adds an empty record for each probed function without counts.  It tells the plugin that the
   function is cold, rather than newer than the profile.  The record has no checksum, so it holds
   for every version of the function. */
static void list_unsampled(struct converter *converter)
{
    struct hl_profile *profile = converter->profile;
    HL_EACH(function, converter->map.names)
        if (description_of(converter, *function)->shapes.count &&
            !hl_names_find(&profile->names, hl_text_of(*function)))
            add_node(converter, &profile->root, 0, *function)->role = HL_NODE_CONTEXT;
}

/* A function that was only seen on the stack gets an empty record with its checksum.  The calls in
   its contexts are numbered by this version of it, and could not be matched to another otherwise.
 */
static void list_callers(struct converter *converter)
{
    struct hl_profile *profile = converter->profile;
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        const char *function = hl_names_find(&converter->map.names, hl_text_of(node->name));
        if (!function || hl_profile_metadata(profile, node->name)->checksum)
            continue;
        register_function(converter, function);
        struct hl_node *base = add_node(converter, &profile->root, 0, function);
        base->role = HL_NODE_CONTEXT;
        base->checksum = description_of(converter, function)->checksum;
    }
}

static int by_scope_and_offset(const void *left, const void *right)
{
    const struct hl_point *a = *(struct hl_point *const *)left,
                          *b = *(struct hl_point *const *)right;
    return a->scope != b->scope ? HL_COMPARE(a->scope, b->scope) : compare_probes(a, b);
}

static void index_points(struct converter *converter)
{
    const struct hl_code_map *map = &converter->map;
    converter->point_counts = HL_NEW(uint64_t, map->points.count);
    converter->predictions = hl_allocate(map->points.count, sizeof *converter->predictions);
    converter->by_scope = HL_NEW(const struct hl_point *, map->points.count);
    converter->scopes = HL_NEW(struct scope_state, map->scopes.count + 1);
    for (size_t i = 0; i < map->points.count; i++) {
        converter->by_scope[i] = &map->points.items[i];
        converter->scopes[map->points.items[i].scope + 1].first_point++;
    }
    for (size_t i = 0; i < map->scopes.count; i++)
        converter->scopes[i + 1].first_point += converter->scopes[i].first_point;
    hl_sort(converter->by_scope, map->points.count, sizeof *converter->by_scope,
            by_scope_and_offset);
}

static int by_context(const void *left, const void *right)
{
    const struct hl_event *a = left, *b = right;
    return HL_COMPARE(a->context, b->context);
}

static void add_events(struct converter *converter, struct hl_activity *activity)
{
    HL_SORT(*activity, by_context);
    HL_EACH(event, *activity) {
        converter->context = event->context;
        if (event->context == HL_NO_CONTEXT)
            continue;
        (event->observation ? add_observation
         : event->callee    ? add_call
                            : add_range)(converter, event);
        if (event + 1 == activity->items + activity->count || event[1].context != event->context)
            while (converter->touched.count)
                flush_scope(converter, converter->touched.items[--converter->touched.count]);
    }
}

static bool read_lines(struct hl_code_map *map, const struct hl_activity *activity,
                       struct hl_error *error)
{
    bool *wanted = HL_NEW(bool, map->symbols.identities.count);
    HL_EACH(event, *activity) {
        if (event->symbol)
            wanted[hl_name_number(event->symbol->identity)] = true;
        if (event->callee)
            wanted[hl_name_number(event->callee->identity)] = true;
    }
    bool ok = hl_code_map_read_lines(map, wanted, error);
    free(wanted);
    return ok;
}

static void add_binary(struct hl_profile *profile, const struct hl_binary *binary, uint64_t samples)
{
    char *compiler = hl_binary_compiler(binary);
    char *text = hl_format("%.*s %s", HL_MAX_ENTRY_TEXT / 2,
                           *binary->build_id ? binary->build_id : "-", compiler);
    hl_profile_add_binary(profile, hl_text_trim(hl_text_of(text)), samples);
    /* Copying a file can only make it look newer. */
    uint64_t built = binary->debug ? MIN(binary->built, binary->debug->built) : binary->built;
    HL_EACH(function, profile->metadata)
        if (function->shapes.count && !function->built)
            function->built = built;
    profile->built = MAX(profile->built, built);
    free(text);
    free(compiler);
}

static void count_records(struct hl_conversion_counts *counts, const struct hl_activity *activity)
{
    uint64_t *reasons = counts->dropped_for;
    HL_EACH(event, *activity)
        add_to(event->context == HL_NO_CONTEXT ? &reasons[HL_DROPPED_UNMAPPED] : &counts->mapped,
               event->records);
    add_to(&reasons[HL_DROPPED_WITHOUT_SYMBOL], activity->without_symbol);
    add_to(&reasons[HL_DROPPED_ACROSS_SYMBOLS], activity->across_symbols);
    add_to(&counts->in_plt, activity->in_plt);
    add_to(&counts->read, activity->records - activity->in_plt);
    counts->dropped = counts->read - counts->mapped;
}

char *hl_drop_reasons(const struct hl_conversion_counts *counts)
{
    const char *const reasons[HL_DROP_REASONS] = {
        [HL_DROPPED_UNMAPPED] = counts->map == HL_MAP_PROBES ? "in functions without probes"
                                                             : "in functions without debug info",
        [HL_DROPPED_WITHOUT_SYMBOL] = "outside any function",
        [HL_DROPPED_ACROSS_SYMBOLS] = "not within one function",
    };
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = 0; i < HL_DROP_REASONS; i++)
        if (counts->dropped_for[i])
            fprintf(stream, "%s%" PRIu64 " %s", ftell(stream) ? ", " : " (", counts->dropped_for[i],
                    reasons[i]);
    if (ftell(stream))
        putc(')', stream);
    fclose(stream);
    return text;
}

static bool convert(struct converter *converter, const struct hl_object *object,
                    struct hl_error *error)
{
    struct hl_code_map *map = &converter->map;
    bool probes = converter->profile->probe_based;
    struct hl_activity activity = hl_activity_of(object, map->binary, &map->symbols);
    bool ok = probes ? hl_code_map_read_probes(map, error) : read_lines(map, &activity, error);
    if (ok) {
        converter->contexts = hl_assign_contexts(&activity, object, map, probes);
        index_points(converter);
        add_events(converter, &activity);
        hl_store_node_samples(&converter->samples, &object->log, converter->profile);
        if (probes) {
            hl_infer_entries(converter->profile, map, &activity);
            list_callers(converter);
            list_unsampled(converter);
        } else {
            count_entries(converter, &activity);
        }
        add_binary(converter->profile, map->binary, object->log.samples);
        count_records(converter->counts, &activity);
    }
    free(activity.items);
    return ok;
}

bool hl_convert_object(struct hl_profile *profile, const struct hl_object *object,
                       const struct hl_binary *binary, enum hl_source_map map,
                       struct hl_conversion_counts *counts, struct hl_error *error)
{
    struct converter converter = {
        .profile = profile, .counts = counts, .has_predictions = object->observations.count};
    counts->map = map;
    profile->probe_based = profile->context_sensitive = map == HL_MAP_PROBES;
    bool ok = hl_can_decode(binary, error) && hl_code_map_init(&converter.map, binary, error);
    if (ok && !hl_binary_with_section(binary, ".symtab"))
        ok = hl_fail(error, "%s: its symbols are stripped, and no debug file for it was found",
                     binary->path);
    ok = ok && convert(&converter, object, error);
    hl_code_map_free(&converter.map);
    free(converter.contexts.items);
    free(converter.by_scope);
    free(converter.point_counts);
    free(converter.predictions);
    free(converter.scopes);
    free(converter.touched.items);
    return ok;
}

void hl_convert_finish(struct hl_profile *profile)
{
    hl_profile_compute_totals(profile);
    hl_profile_limit_samples(profile);
    hl_profile_drop_usual_build_times(profile);
}
