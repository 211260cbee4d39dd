#include "report/decisions.h"

#include "analysis/call_counts.h"
#include "model/indirect_remarks.h"
#include "support/numbering.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* An indirect call that only the profile knows is listed from one part in this many of its counts.
 */
enum { HOT_PARTS = 100000 };

/* Returns true if the pair is new. */
static bool add_pair(struct hl_numbering **pairs, size_t *count, const char *caller,
                     const char *callee)
{
    struct hl_key pair = {
        {hl_guid(hl_bare_name(hl_text_of(caller))), hl_guid(hl_bare_name(hl_text_of(callee)))}};
    bool is_new = hl_number(pairs, pair) == *count;
    *count += is_new;
    return is_new;
}

/* A build that did not try to promote, as one without a profile, has no remarks about indirect
   calls.  They are then made up from the profile, whose shapes say which calls are indirect.  Their
   line is not known, and is given as -1. */
static void add_untried(struct hl_remarks *untried, const struct hl_report_inputs *inputs,
                        const struct hl_profile *flat)
{
    HL_EACH(remark, *inputs->remarks)
        if (hl_remark_is_indirect(remark))
            return;
    struct hl_numbering *pairs = NULL;
    size_t pair_count = 0;
    HL_EACH(remark, *inputs->remarks)
        add_pair(&pairs, &pair_count, remark->context.items->function, remark->callee);
    uint64_t total = 0;
    HL_EACH(record, flat->root.callees)
        total = hl_saturating_add(total, (*record)->total);
    HL_EACH(record, flat->root.callees) {
        struct hl_shapes shapes = hl_profile_shapes(flat, (*record)->name);
        struct hl_call_site site = {.function = (*record)->name, .line = -1};
        HL_EACH(count, (*record)->counts) {
            size_t index = (size_t)count->location.offset - 1;
            if (index >= shapes.count || shapes.items[index] != HL_SHAPE_INDIRECT_CALL)
                continue;
            HL_EACH(target, count->targets)
                if (target->count > total / HOT_PARTS &&
                    add_pair(&pairs, &pair_count, site.function, target->name))
                    hl_remarks_add(untried, &(struct hl_remark){.callee = target->name,
                                                                .caller = site.function,
                                                                .context = {&site, 1},
                                                                .reason = HL_INDIRECT_REASON
                                                                "promotion was not tried"});
        }
    }
    hl_numbering_free(pairs);
}

/* The counts in the remarks are preferred, because they distinguish two calls to one function.  The
   profile gives the same sum for each copy of a call that it cannot tell apart.  It has no
   count for the call of a split part, since its probes are those of the whole function. */
static void count_remarks(struct hl_decisions *decisions, const struct hl_report_inputs *inputs)
{
    bool have_counts = false;
    HL_EACH(remark, *inputs->remarks)
        have_counts |= remark->has_count;
    decisions->counted_by = have_counts       ? HL_BY_REMARKS
                            : inputs->profile ? HL_BY_PROFILE
                                              : HL_UNCOUNTED;
    struct hl_call_counts *counts = inputs->profile ? hl_call_counts_new(inputs->profile) : NULL;
    const struct hl_remarks *sets[] = {inputs->remarks, &decisions->untried};
    for (size_t i = 0; i < HL_LENGTH(sets); i++)
        HL_EACH(remark, *sets[i]) {
            struct hl_counted_remark *counted = HL_PUSH(decisions->remarks);
            *counted = (struct hl_counted_remark){remark, remark->count, remark->has_count};
            if (counts && (!have_counts || sets[i] == &decisions->untried) &&
                !hl_is_split_part(remark->callee))
                counted->has_count = hl_call_count(counts, remark, &counted->count);
        }
    hl_call_counts_free(counts);
}

int hl_compare_source_calls(const struct hl_remark *a, const struct hl_remark *b)
{
    const struct hl_call_site *x = a->context.items, *y = b->context.items;
    int order = strcmp(x->function, y->function);
    order = order ? order : HL_COMPARE(x->line, y->line);
    order = order ? order : HL_COMPARE(x->column, y->column);
    return order ? order : HL_COMPARE(x->discriminator, y->discriminator);
}

static int compare_fates(const struct hl_remark *a, const struct hl_remark *b)
{
    int order = hl_compare_source_calls(a, b);
    order = order ? order : HL_COMPARE(b->inlined, a->inlined);
    order = order ? order : strcmp(a->callee, b->callee);
    return order || a->inlined ? order
                               : strcmp(a->reason ? a->reason : "", b->reason ? b->reason : "");
}

static int by_fate(const void *left, const void *right)
{
    const struct hl_counted_remark *a = left, *b = right;
    int order = compare_fates(a->remark, b->remark);
    order = order ? order : HL_COMPARE(b->count, a->count);
    return order ? order : hl_remark_compare_sites(a->remark, b->remark);
}

/* A profile gives one sum for all calls from one function to another, or with lines for those on
   one line.  The refusals among them get equal portions of it. */
static void divide_sums(struct hl_decisions *decisions, bool by_line)
{
    struct sum {
        uint64_t calls, sites;
    } *sums = HL_NEW(struct sum, decisions->count);
    size_t *sum_of = HL_NEW(size_t, decisions->count);
    struct hl_numbering *numbers = NULL;
    for (size_t i = 0; i < decisions->count; i++) {
        const struct hl_decision *decision = &decisions->items[i];
        const struct hl_remark *remark = decision->items->remark;
        const struct hl_call_site *site = remark->context.items;
        struct hl_key pair = {{hl_guid(hl_text_of(site->function)) + (by_line ? site->line : 0),
                               hl_guid(hl_bare_name(hl_text_of(remark->callee)))}};
        sum_of[i] = hl_number(&numbers, pair);
        if (!remark->inlined && decision->has_count) {
            sums[sum_of[i]].calls = MAX(sums[sum_of[i]].calls, decision->calls);
            sums[sum_of[i]].sites++;
        }
    }
    for (size_t i = 0; i < decisions->count; i++) {
        struct hl_decision *decision = &decisions->items[i];
        struct sum *sum = &sums[sum_of[i]];
        if (!decision->items->remark->inlined && decision->has_count) {
            decision->portion = sum->calls / sum->sites--;
            sum->calls -= decision->portion;
        }
    }
    hl_numbering_free(numbers);
    free(sum_of);
    free(sums);
}

struct hl_decisions hl_decisions_of(const struct hl_report_inputs *inputs,
                                    const struct hl_profile *flat)
{
    struct hl_decisions decisions = {0};
    if (flat)
        add_untried(&decisions.untried, inputs, flat);
    count_remarks(&decisions, inputs);
    HL_SORT(decisions.remarks, by_fate);
    bool copies_add_up = decisions.counted_by == HL_BY_REMARKS;
    HL_EACH(each, decisions.remarks) {
        if (each == decisions.remarks.items || compare_fates(each[-1].remark, each->remark))
            HL_PUSH(decisions)->items = each;
        struct hl_decision *decision = &decisions.items[decisions.count - 1];
        if (copies_add_up || !decision->count)
            decision->calls = hl_saturating_add(decision->calls, each->count);
        decision->has_count |= each->has_count;
        decision->portion = decision->calls;
        decision->count++;
    }
    if (inputs->profile && decisions.counted_by == HL_BY_PROFILE)
        divide_sums(&decisions, !inputs->profile->probe_based);
    return decisions;
}

void hl_decisions_free(struct hl_decisions *decisions)
{
    free(decisions->items);
    free(decisions->remarks.items);
    hl_remarks_free(&decisions->untried);
}
