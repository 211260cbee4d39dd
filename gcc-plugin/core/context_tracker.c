#include "core/context_tracker.h"

#include "analysis/matching.h"
#include "model/profile_order.h"
#include "model/reshape.h"
#include "support/hash_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* If less than this is left of a record once its shares are taken, that is rounding. */
static const double negligible_share = 1e-9;

struct record {
    const struct hl_node *node; /* the key */
    const struct hl_block_counts *counts;
    struct hl_nodes callees; /* sorted by site */
    double left;             /* the share that no inlined instance has taken */
    UT_hash_handle hh;
};

struct share {
    struct record *record;
    double weight;
    bool is_guess; /* so the out-of-line function keeps it too */
};

struct instance_key {
    const struct hl_context *context;
    size_t in_part;
};

struct hl_instance {
    struct instance_key key;
    const struct hl_profile_loader *loader;
    const struct hl_function_counts *function; /* NULL if the profile has no counts for it */
    HL_ARRAY(struct share) shares;
    HL_ARRAY(struct record *) shorter; /* those whose context is an ending of this, longest first */
    struct hl_block_counts counts;
    bool is_known; /* or else its counts are unknown, and not zero */
    bool is_inlined;
    UT_hash_handle hh;
};

struct hl_context_tracker {
    struct hl_profile_loader *loader;
    struct hl_instance *instances;
    struct record *records;
};

struct hl_context_tracker *hl_tracker_new(struct hl_profile_loader *loader)
{
    struct hl_context_tracker *tracker = HL_NEW(struct hl_context_tracker, 1);
    tracker->loader = loader;
    return tracker;
}

void hl_tracker_free(struct hl_context_tracker *tracker)
{
    struct hl_instance *instance = tracker->instances;
    struct record *record = tracker->records;
    HASH_CLEAR(hh, tracker->instances);
    HASH_CLEAR(hh, tracker->records);
    for (struct hl_instance *next; instance; instance = next) {
        next = instance->hh.next;
        free(instance->shares.items);
        free(instance->shorter.items);
        free(instance->counts.blocks);
        free(instance);
    }
    for (struct record *next; record; record = next) {
        next = record->hh.next;
        free(record->callees.items);
        free(record);
    }
    free(tracker);
}

/* ---- Records and their shares ---- */

static struct record *record_of(const struct hl_context_tracker *tracker,
                                const struct hl_node *node)
{
    struct record *record;
    HASH_FIND_PTR(tracker->records, &node, record);
    return record;
}

static struct hl_nodes callees_at(const struct record *record, int64_t offset)
{
    const struct hl_node **all = record->callees.items;
    size_t first = 0, end = record->callees.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (all[middle]->site.offset < offset)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < record->callees.count && all[end]->site.offset == offset)
        end++;
    return (struct hl_nodes){end > first ? &all[first] : NULL, end - first};
}

static void track_records(struct hl_context_tracker *tracker,
                          const struct hl_function_counts *function)
{
    for (size_t i = 0;
         i < function->records.count && !record_of(tracker, function->records.items[i]); i++) {
        struct record *record = HL_NEW(struct record, 1);
        *record = (struct record){
            .node = function->records.items[i], .counts = &function->of_record[i], .left = 1};
        record->callees = hl_node_callees(record->node);
        HASH_ADD_PTR(tracker->records, node, record);
    }
}

static const char *name_of(const struct hl_instance *instance)
{
    return instance->function->records.items[0]->name;
}

/* The record without a calling context, or NULL. */
static struct record *base_record(const struct hl_context_tracker *tracker,
                                  const struct hl_instance *instance)
{
    const struct hl_profile *profile = tracker->loader->profile;
    return record_of(tracker, hl_profile_find_callee(profile, &profile->root,
                                                     (struct hl_location){0}, name_of(instance)));
}

static bool is_part(const struct hl_instance *instance)
{
    return instance->key.in_part && !instance->key.context->caller;
}

static double entries_of(const struct hl_block_counts *counts)
{
    return counts->blocks ? counts->blocks[0].count : 0;
}

static double entries_so_far(const struct hl_instance *instance)
{
    double entries = 0;
    HL_EACH(share, instance->shares)
        entries += share->weight * entries_of(share->record->counts);
    return entries;
}

/* A function that runs long loops is seldom sampled as it is entered, and nor are its calls.  Their
   ratio then says nothing of a caller's share. */
static bool is_entered_unseen(const struct hl_instance *instance, const struct record *record)
{
    const struct hl_profile_loader *loader = instance->loader;
    double entries = entries_of(record->counts);
    return !loader->profile->exact && entries &&
           entries < loader->params->unseen_entry_count * loader->count_scale &&
           record->counts->highest > loader->params->unseen_entry_ratio * entries;
}

/* Adds enough of the record for that many more entries, if it has them.  Returns the rest. */
static double draw(struct hl_instance *instance, struct record *record, double missing)
{
    double entries = entries_of(record->counts);
    bool takes_all = !instance->shares.count && instance->key.context->caller &&
                     is_entered_unseen(instance, record);
    if (!entries || !(missing > 0 || takes_all))
        return missing;
    struct share *share = NULL;
    HL_EACH(each, instance->shares)
        share = each->record == record ? each : share;
    if (!share)
        *(share = HL_PUSH(instance->shares)) = (struct share){record, 0, takes_all};
    double more = takes_all ? 1 : fmin(missing / entries, 1 - share->weight);
    share->weight += more;
    return missing - more * entries;
}

/* ---- Which records an instance gets ---- */

static void take_what_is_left(const struct hl_context_tracker *tracker,
                              struct hl_instance *instance, struct hl_root root)
{
    HL_EACH(node, instance->function->records) {
        struct record *record = record_of(tracker, *node);
        double weight = root.is_part ? 1 : record->left;
        bool is_elsewhere = root.is_one_of_many && !root.is_part && hl_node_was_inlined(*node) &&
                            !record_of(tracker, (*node)->parent);
        if (weight > negligible_share && !is_elsewhere)
            *HL_PUSH(instance->shares) = (struct share){record, weight, false};
    }
    struct record *base = base_record(tracker, instance);
    if (base && !instance->function->match.exact)
        draw(instance, base, root.calls - entries_so_far(instance));
    instance->is_known = true;
}

static int64_t offset_of_call(const struct hl_instance *instance, const struct hl_instance *caller)
{
    return hl_profile_match_offset(&caller->function->match, instance->key.context->call);
}

/* How often one of the caller's records says that it called the instance. */
static struct hl_evidence calls_in(const struct record *record, const struct hl_instance *caller,
                                   const struct hl_instance *instance)
{
    uint32_t probe = instance->key.context->call;
    const struct hl_probe *call = hl_probe_of(caller->key.context->function, probe);
    struct hl_evidence calls = {.origin = call ? HL_IMPLIED : HL_UNKNOWN};
    if (!call || !record->counts->blocks)
        return calls;
    if (call->kind == HOTLINE_DIRECT_CALL)
        return record->counts->blocks[call->block];
    struct hl_counts counts = hl_counts_at_offset(record->node, offset_of_call(instance, caller));
    HL_EACH(count, counts)
        HL_EACH(target, count->targets)
            if (target->name == name_of(instance))
                calls.count += (double)target->count * instance->loader->count_scale;
    return calls;
}

static void find_shorter_contexts(const struct hl_context_tracker *tracker,
                                  struct hl_instance *instance, const struct hl_instance *caller)
{
    HL_EACH(record, caller->shorter) {
        struct hl_nodes callees = callees_at(*record, offset_of_call(instance, caller));
        HL_EACH(callee, callees)
            if ((*callee)->name == name_of(instance))
                *HL_PUSH(instance->shorter) = record_of(tracker, *callee);
    }
    struct record *base = base_record(tracker, instance);
    if (base)
        *HL_PUSH(instance->shorter) = base;
}

static void take_from_caller(const struct hl_context_tracker *tracker, struct hl_instance *instance,
                             const struct hl_instance *caller)
{
    double calls = 0;
    bool calls_are_known = true;
    HL_EACH(share, caller->shares) {
        double inlined = -1; /* the entries of an inlined record, whose call had no address */
        struct hl_nodes callees = callees_at(share->record, offset_of_call(instance, caller));
        HL_EACH(callee, callees) {
            if ((*callee)->name != name_of(instance))
                continue;
            struct record *record = record_of(tracker, *callee);
            *HL_PUSH(instance->shares) = (struct share){record, share->weight, share->is_guess};
            if (hl_node_was_inlined(*callee))
                inlined = fmax(inlined, 0) + entries_of(record->counts);
        }
        struct hl_evidence made = calls_in(share->record, caller, instance);
        if (inlined >= 0 && !caller->function->match.exact)
            calls += share->weight * inlined;
        else if (made.origin > HL_GUESSED)
            calls += share->weight * made.count;
        calls_are_known &= made.origin > HL_GUESSED;
    }
    bool has_own_records = instance->shares.count;
    double missing = calls - entries_so_far(instance);
    find_shorter_contexts(tracker, instance, caller);
    HL_EACH(record, instance->shorter)
        missing = draw(instance, *record, missing);
    instance->is_known =
        has_own_records || ((calls_are_known || instance->shares.count) && 2 * missing <= calls);
}

/* The caller has changed too much, or was never on a sampled stack of its own file. */
static void take_by_callers_name(const struct hl_context_tracker *tracker,
                                 struct hl_instance *instance)
{
    const char *caller = instance->key.context->caller->function->identity;
    HL_EACH(node, instance->function->records) {
        struct record *record = record_of(tracker, *node);
        const char *name = (*node)->parent->name;
        if (name ? caller && hl_may_be_same_function(name, caller)
                 : is_entered_unseen(instance, record))
            *HL_PUSH(instance->shares) = (struct share){record, 1, !name};
    }
    instance->is_known = instance->shares.count;
}

/* ---- What they add up to ---- */

/* The counts of a part can be in other records than those of the rest of its function, and what
   inference has filled in there would count them twice. */
static struct hl_block_counts sum_of_shares(const struct hl_instance *instance)
{
    size_t count = instance->shares.count;
    struct hl_weighted_counts *parts = HL_NEW(struct hl_weighted_counts, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct hl_weighted_counts){instance->shares.items[i].record->counts,
                                               instance->shares.items[i].weight};
    struct hl_block_counts sum =
        hl_sum_of_counts(parts, count, instance->key.context->function->block_count,
                         is_part(instance) ? HL_MEASURED : HL_GUESSED);
    free(parts);
    return sum;
}

/* Some of the instance's entries are replaced by as many average ones.  Those are held to the
   instance's part of the function's total, or another caller's long loops would make it hot.  A
   branch that no instance took is now the only kind with a count of zero, so the samples that
   testify to a count are those of the whole function. */
static void mix_with_average(struct hl_instance *instance)
{
    const struct hl_block_counts *all = &instance->function->all;
    struct hl_block_counts *own = &instance->counts;
    if (!entries_of(own) || is_part(instance) || instance->loader->profile->exact)
        return;
    double prior = instance->loader->params->context_prior_samples;
    double of_all = prior / (own->samples + prior) *
                    fmin(entries_of(own) / entries_of(all), own->total / all->total);
    double of_own = 1 - of_all * entries_of(all) / entries_of(own);
    for (uint32_t i = 0; i < instance->key.context->function->block_count; i++) {
        own->blocks[i].count = of_own * own->blocks[i].count + of_all * all->blocks[i].count;
        own->blocks[i].samples = all->blocks[i].samples;
    }
}

struct hl_instance *hl_tracker_instance(struct hl_context_tracker *tracker, struct hl_root root,
                                        const struct hl_context *context)
{
    struct instance_key key = {context, root.is_part};
    struct hl_instance *instance;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key is whole */
    HASH_FIND(hh, tracker->instances, &key, sizeof key, instance);
    if (instance)
        return instance;
    instance = HL_NEW(struct hl_instance, 1);
    instance->key = key;
    instance->loader = tracker->loader;
    HASH_ADD(hh, tracker->instances, key, sizeof key, instance);

    const struct hl_function_counts *function =
        hl_loader_counts(tracker->loader, context->function);
    if (!function || function->match.kind == HL_PROFILE_UNMATCHED)
        return instance;
    instance->function = function;
    track_records(tracker, function);
    const struct hl_instance *caller =
        context->caller ? hl_tracker_instance(tracker, root, context->caller) : NULL;
    if (!caller)
        take_what_is_left(tracker, instance, root);
    else if (caller->is_known)
        take_from_caller(tracker, instance, caller);
    else if (!caller->function)
        take_by_callers_name(tracker, instance);
    if (!instance->is_known)
        instance->shares.count = 0;
    instance->counts = sum_of_shares(instance);
    mix_with_average(instance);
    return instance;
}

void hl_instance_mark_inlined(struct hl_instance *instance)
{
    if (instance->is_inlined || !instance->key.context->caller)
        return;
    instance->is_inlined = true;
    HL_EACH(share, instance->shares)
        if (!share->is_guess)
            share->record->left = fmax(share->record->left - share->weight, 0);
}

struct hl_evidence hl_instance_count(const struct hl_instance *instance, uint32_t probe)
{
    if (!instance->function)
        return (struct hl_evidence){0};
    const struct hl_probe *found = hl_probe_of(instance->key.context->function, probe);
    const struct hl_evidence *blocks =
        instance->is_known ? instance->counts.blocks : instance->function->all.blocks;
    struct hl_evidence count =
        blocks ? blocks[found ? found->block : 0] : (struct hl_evidence){.origin = HL_IMPLIED};
    if (!instance->is_known)
        count.origin = HL_BOUNDED;
    return count;
}

/* ---- Histograms ---- */

struct histogram {
    enum hl_histogram kind;
    uint32_t probe;
    double bins[HL_MAX_VALUES], runs;
};

static void add_bins(struct histogram *sum, const struct hl_profile_match *match,
                     const struct hl_node *record, double weight)
{
    int64_t offset = hl_profile_match_offset(match, sum->probe);
    if (offset < 0 || !record->histograms[sum->kind].count || record->checksum != match->checksum)
        return;
    struct hl_histogram_kind kind = hl_histogram_kind(sum->kind);
    for (unsigned value = 0; value < kind.values; value++) {
        double count = weight * (double)hl_node_bin(record, sum->kind, offset, value);
        sum->bins[value] += count;
        sum->runs += value < kind.exclusive ? count : 0;
    }
}

/* As with counts, an instance is mixed with its function's average. */
struct hl_shares hl_instance_shares(const struct hl_instance *instance, enum hl_histogram kind,
                                    uint32_t probe)
{
    struct hl_shares shares = {0};
    if (!instance->function)
        return shares;
    struct histogram own = {kind, .probe = probe}, all = own;
    HL_EACH(share, instance->shares)
        add_bins(&own, &instance->function->match, share->record->node, share->weight);
    HL_EACH(record, instance->function->records)
        add_bins(&all, &instance->function->match, *record, 1);
    double enough = instance->loader->params->histogram_min_runs;
    shares.is_known = all.runs >= enough;
    for (unsigned value = 0; shares.is_known && value < HL_MAX_VALUES; value++)
        shares.of[value] = (float)fmin(
            (own.bins[value] + enough * all.bins[value] / all.runs) / (own.runs + enough), 1);
    return shares;
}

/* ---- Targets ---- */

static struct hl_call_target *target_named(struct hl_call_targets *targets, const char *name)
{
    HL_EACH(target, *targets)
        if (target->name == name)
            return target;
    struct hl_call_target *target = HL_PUSH(*targets);
    target->name = name;
    return target;
}

static int by_count(const void *left, const void *right)
{
    const struct hl_call_target *a = left, *b = right;
    return a->count != b->count ? HL_COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

struct hl_call_targets hl_instance_targets(const struct hl_instance *instance, uint32_t probe)
{
    struct hl_call_targets called = {0}, inlined = {0};
    HL_EACH(share, instance->shares) {
        int64_t offset = hl_profile_match_offset(&instance->function->match, probe);
        struct hl_counts counts = hl_counts_at_offset(share->record->node, offset);
        struct hl_nodes callees = callees_at(share->record, offset);
        double scale = share->weight * instance->loader->count_scale;
        HL_EACH(count, counts)
            HL_EACH(target, count->targets)
                target_named(&called, target->name)->count += scale * (double)target->count;
        HL_EACH(callee, callees)
            if (hl_node_was_inlined(*callee) || !counts.count)
                target_named(&inlined, (*callee)->name)->count +=
                    scale * (double)hl_node_entries(*callee);
    }
    /* A target that was inlined in the profiled program shows up as a context, not as a call.
       For others the calls are better: they were seen, and entries may be inferred. */
    HL_EACH(callee, inlined) {
        struct hl_call_target *target = target_named(&called, callee->name);
        target->count = fmax(target->count, callee->count);
    }
    free(inlined.items);
    HL_SORT(called, by_count);
    return called;
}
