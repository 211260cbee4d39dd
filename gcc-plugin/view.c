#include "view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* Fewer samples than this are more likely to be noise than a difference. */
enum { MIN_SAMPLES = 32 };

struct copy {
    const struct hl_context *context;
    const struct hl_function_counts *function; /* NULL if the profile lacks it */
    struct hl_records records;                 /* all the function's, unless `own` */
    bool own;
    double *blocks; /* the sum of its own records */
    UT_hash_handle hh;
};

struct record_state {
    const struct hl_node *record;
    const int64_t *blocks;
    bool claimed;
    UT_hash_handle hh;
};

struct hl_view {
    struct hl_guide *guide;
    struct copy *copies;
    struct record_state *records;
};

struct hl_view *hl_view_new(struct hl_guide *guide)
{
    struct hl_view *view = HL_NEW(struct hl_view, 1);
    view->guide = guide;
    return view;
}

void hl_view_free(struct hl_view *view)
{
    struct copy *copy = view->copies;
    struct record_state *state = view->records;
    HASH_CLEAR(hh, view->copies);
    HASH_CLEAR(hh, view->records);
    for (struct copy *next; copy; copy = next) {
        next = copy->hh.next;
        if (copy->own)
            free(copy->records.items);
        free(copy->blocks);
        free(copy);
    }
    for (struct record_state *next; state; state = next) {
        next = state->hh.next;
        free(state);
    }
    free(view);
}

/* NULL for a node that only leads to deeper contexts. */
static struct record_state *state_of(const struct hl_view *view, const struct hl_node *record)
{
    struct record_state *state;
    HASH_FIND_PTR(view->records, &record, state);
    return state;
}

static void meet_records(struct hl_view *view, const struct hl_function_counts *function)
{
    for (size_t i = 0; i < function->records.count && !state_of(view, function->records.items[i]);
         i++) {
        struct record_state *state = HL_NEW(struct record_state, 1);
        state->record = function->records.items[i];
        state->blocks = function->record_blocks[i];
        HASH_ADD_PTR(view->records, record, state);
    }
}

static struct copy *copy_in(struct hl_view *view, const struct hl_context *context);

static uint32_t block_of(struct hl_site site)
{
    const struct hl_probe *probe = hl_outline_probe(site.context->function, site.probe);
    return probe ? probe->block : 0;
}

static struct hl_records unclaimed_records(const struct hl_view *view, const struct copy *copy)
{
    struct hl_records records = {0};
    HL_EACH(record, copy->function->records)
        if (!state_of(view, *record)->claimed)
            *HL_PUSH(records) = *record;
    return records;
}

static struct hl_records records_under(const struct copy *caller, const struct copy *copy)
{
    struct hl_records records = {0};
    const char *name = copy->function->records.items[0]->name;
    HL_EACH(record, caller->records)
        HL_EACH(callee, (*record)->callees)
            if ((*callee)->name == name &&
                hl_fit_is_at(&caller->function->fit, copy->context->call, (*callee)->site))
                *HL_PUSH(records) = *callee;
    return records;
}

/* How often the caller's records say that it called this copy. */
static double calls_of(struct hl_view *view, const struct copy *copy)
{
    struct hl_site site = {copy->context->caller, copy->context->call};
    const struct hl_probe *call = hl_outline_probe(site.context->function, site.probe);
    if (call && call->kind == HOTLINE_DIRECT_CALL)
        return hl_view_count(view, site);
    double calls = 0;
    struct hl_view_targets targets = hl_view_targets_at(view, site);
    HL_EACH(target, targets)
        if (target->name == copy->function->records.items[0]->name)
            calls = target->count;
    free(targets.items);
    return calls;
}

/* Makes the records the copy's own, if they are enough to go by. */
static void adopt(struct hl_view *view, struct copy *copy, struct hl_records records)
{
    uint32_t block_count = copy->context->function->block_count;
    double *blocks = HL_NEW(double, block_count), weight = 0;
    HL_EACH(record, records) {
        const struct record_state *state = state_of(view, *record);
        for (uint32_t i = 0; state && state->blocks && i < block_count; i++) {
            blocks[i] += (double)state->blocks[i];
            weight += (double)state->blocks[i];
        }
    }
    copy->own = weight >= MIN_SAMPLES * view->guide->unit && blocks[0] > 0 &&
                (!copy->context->caller || 2 * blocks[0] >= calls_of(view, copy));
    if (!copy->own) {
        free(blocks);
        free(records.items);
        return;
    }
    for (uint32_t i = 0; i < block_count; i++)
        blocks[i] += (double)copy->function->imagined_blocks[i];
    copy->records = records;
    copy->blocks = blocks;
}

static struct copy *copy_in(struct hl_view *view, const struct hl_context *context)
{
    struct copy *copy;
    HASH_FIND_PTR(view->copies, &context, copy);
    if (copy)
        return copy;
    copy = HL_NEW(struct copy, 1);
    copy->context = context;
    HASH_ADD_PTR(view->copies, context, copy);

    const struct hl_function_counts *function = hl_guide_counts(view->guide, context->function);
    if (!function || !function->ran)
        return copy;
    copy->function = function;
    copy->records = function->records;
    if (!view->guide->has_contexts)
        return copy;
    meet_records(view, function);
    if (!context->caller) {
        adopt(view, copy, unclaimed_records(view, copy));
    } else {
        const struct copy *caller = copy_in(view, context->caller);
        if (caller->function)
            adopt(view, copy, records_under(caller, copy));
    }
    return copy;
}

void hl_view_claim(struct hl_view *view, const struct hl_context *context)
{
    struct copy *copy = copy_in(view, context);
    if (!copy->own || !context->caller)
        return;
    HL_EACH(record, copy->records) {
        struct record_state *state = state_of(view, *record);
        if (state)
            state->claimed = true;
    }
}

double hl_view_correction(struct hl_view *view, struct hl_site site)
{
    const struct copy *copy = copy_in(view, site.context);
    uint32_t block = block_of(site);
    if (!copy->own || !copy->function->blocks[block] || !copy->function->blocks[0])
        return 1;
    const int64_t *all = copy->function->blocks;
    return copy->blocks[block] / copy->blocks[0] / ((double)all[block] / (double)all[0]);
}

double hl_view_count(struct hl_view *view, struct hl_site site)
{
    const struct copy *copy = copy_in(view, site.context);
    if (!copy->function)
        return 0;
    uint32_t block = block_of(site);
    double count = copy->own ? copy->blocks[block] : (double)copy->function->blocks[block];
    return count - (double)copy->function->imagined_blocks[block];
}

/* ---- Targets ---- */

static struct hl_view_target *target_named(struct hl_view_targets *targets, const char *name)
{
    HL_EACH(target, *targets)
        if (target->name == name)
            return target;
    struct hl_view_target *target = HL_PUSH(*targets);
    target->name = name;
    return target;
}

static uint64_t entries_of(const struct hl_node *record)
{
    return record->head || !record->counts.count ? record->head : record->counts.items[0].count;
}

static int by_count(const void *left, const void *right)
{
    const struct hl_view_target *a = left, *b = right;
    return a->count != b->count ? HL_COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

struct hl_view_targets hl_view_targets_at(struct hl_view *view, struct hl_site site)
{
    const struct copy *copy = copy_in(view, site.context);
    struct hl_view_targets called = {0}, inlined = {0};
    HL_EACH(record, copy->records) {
        HL_EACH(count, (*record)->counts)
            if (hl_fit_is_at(&copy->function->fit, site.probe, count->location))
                HL_EACH(target, count->targets)
                    target_named(&called, target->name)->count += (double)target->count;
        HL_EACH(callee, (*record)->callees)
            if (hl_fit_is_at(&copy->function->fit, site.probe, (*callee)->site))
                target_named(&inlined, (*callee)->name)->count += (double)entries_of(*callee);
    }
    /* A target that the profiled program had inlined shows only as a context. */
    HL_EACH(callee, inlined) {
        struct hl_view_target *target = target_named(&called, callee->name);
        target->count = fmax(target->count, callee->count);
    }
    free(inlined.items);
    HL_EACH(target, called)
        target->count *= view->guide->unit;
    HL_SORT(called, by_count);
    return called;
}
