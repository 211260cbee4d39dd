/* Writes who called whom in the profiled run, as JSON:

       [[caller, callee, count, whether the profiled build had inlined it], ...], hottest first

   The page shows these where the remarks have nothing to say. */
#include "report/sections.h"

#include "model/reshape.h"
#include "support/numbering.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_PAIRS_LISTED = 50000 };

struct pair {
    const char *caller, *callee;
    bool inlined;

    /* A call may be recorded twice: as a target, and as the entries of a context. */
    uint64_t as_target, as_context;
};

struct pairs {
    struct pair *items;
    size_t count;
    struct hl_numbering *numbers;
};

static struct pair *pair_of(struct pairs *pairs, const char *caller, const char *callee,
                            bool inlined)
{
    struct hl_key key = {{hl_name_number(caller), hl_name_number(callee), inlined}};
    size_t number = hl_number(&pairs->numbers, key);
    if (number == pairs->count)
        *HL_PUSH(*pairs) = (struct pair){.caller = caller, .callee = callee, .inlined = inlined};
    return &pairs->items[number];
}

static void add_calls(struct pairs *pairs, const struct hl_profile *profile,
                      const struct hl_node *node)
{
    HL_EACH(callee, node->callees) {
        struct pair *pair =
            pair_of(pairs, node->name, (*callee)->name, hl_node_was_inlined(*callee));
        pair->as_context = hl_saturating_add(pair->as_context, hl_node_entries(*callee));
    }
    HL_EACH(count, node->counts)
        HL_EACH(target, count->targets) {
            const struct hl_node *callee =
                hl_profile_find_callee(profile, node, count->location, target->name);
            struct pair *pair =
                pair_of(pairs, node->name, target->name, callee && hl_node_was_inlined(callee));
            pair->as_target = hl_saturating_add(pair->as_target, target->count);
        }
}

static uint64_t count_of(const struct pair *pair)
{
    return MAX(pair->as_target, pair->as_context);
}

static int hottest_first(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    int order = HL_COMPARE(count_of(b), count_of(a));
    order = order ? order : strcmp(a->caller, b->caller);
    order = order ? order : strcmp(a->callee, b->callee);
    return order ? order : HL_COMPARE(a->inlined, b->inlined);
}

void hl_report_callers(struct hl_report_writer *writer)
{
    const struct hl_profile *profile = writer->inputs->profile;
    struct pairs pairs = {0};
    for (const struct hl_node *node = &profile->root; (node = hl_node_next(node, &profile->root));)
        add_calls(&pairs, profile, node);
    HL_SORT(pairs, hottest_first);
    putc('[', writer->stream);
    for (size_t i = 0; i < pairs.count && i < MAX_PAIRS_LISTED; i++) {
        const struct pair *pair = &pairs.items[i];
        fprintf(writer->stream, "%s[%" PRIu32, hl_report_separator(i),
                hl_report_name(writer, pair->caller));
        fprintf(writer->stream, ",%" PRIu32 ",%" PRIu64 ",%d]",
                hl_report_name(writer, pair->callee), count_of(pair), pair->inlined);
    }
    putc(']', writer->stream);
    hl_numbering_free(pairs.numbers);
    free(pairs.items);
}
