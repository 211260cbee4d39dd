/* Sums a profile by function, and builds the flame graph's tree from its contexts.

   The profile has a node for each call site, but a flame graph has a frame for each callee.  So
   sibling nodes of one function are merged, unless only one of them was inlined.  A frame's total
   is its own count plus the totals of its callees.  For example, [main:1 @ f] with 30 counts,
   [main:2 @ f] with 20 and main itself with 10 give one frame for f with a total of 50, under a
   frame for main with a total of 60. */
#include "report/frames.h"

#include "model/reshape.h"
#include "support/numbering.h"

#include <stdlib.h>
#include <string.h>

uint64_t hl_own_count(const struct hl_node *node)
{
    uint64_t own = node->total;
    HL_EACH(callee, node->callees)
        if ((*callee)->role == HL_NODE_INLINEE)
            own -= (*callee)->total < own ? (*callee)->total : own;
    return own;
}

static int hottest_first(const void *left, const void *right)
{
    const struct hl_function_total *a = left, *b = right;
    return a->own != b->own ? HL_COMPARE(b->own, a->own) : strcmp(a->name, b->name);
}

struct hl_function_totals hl_sum_by_function(const struct hl_profile *profile)
{
    struct hl_function_total *all = HL_NEW(struct hl_function_total, profile->names.count);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        struct hl_function_total *function = &all[hl_name_number(node->name)];
        function->name = node->name;
        function->own = hl_saturating_add(function->own, hl_own_count(node));
        function->entries = hl_saturating_add(function->entries, hl_node_entries(node));
    }
    struct hl_function_totals ran = {0};
    for (size_t i = 0; i < profile->names.count; i++)
        if (all[i].own)
            *HL_PUSH(ran) = all[i];
    free(all);
    HL_SORT(ran, hottest_first);
    return ran;
}

struct hl_flame_frame *hl_flame_frame_for(struct hl_flame *flame, struct hl_flame_frame *caller,
                                          const struct hl_node *node)
{
    bool inlined = caller->name && hl_node_was_inlined(node);
    struct hl_key key = {{(uintptr_t)caller, hl_name_number(node->name), inlined}};
    size_t number = hl_number(&flame->numbers, key);
    if (number == flame->frames.count) {
        struct hl_flame_frame *frame = HL_NEW(struct hl_flame_frame, 1);
        *frame = (struct hl_flame_frame){.name = node->name, .inlined = inlined};
        *HL_PUSH(flame->frames) = *HL_PUSH(caller->callees) = frame;
    }
    return flame->frames.items[number];
}

/* Adds `node` and everything below it to `frame`.  Returns the amount added to the frame's
   total. */
static uint64_t add_context(struct hl_flame *flame, struct hl_flame_frame *frame,
                            const struct hl_node *node)
{
    uint64_t gain = node->name ? hl_own_count(node) : 0;
    frame->own = hl_saturating_add(frame->own, gain);
    HL_EACH(callee, node->callees)
        gain = hl_saturating_add(
            gain, add_context(flame, hl_flame_frame_for(flame, frame, *callee), *callee));
    frame->total = hl_saturating_add(frame->total, gain);
    return gain;
}

/* Inline stacks do not count: exact profiles have them too, and they end at the first real call. */
static bool has_call_stacks(const struct hl_profile *profile)
{
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));)
        if (node->parent != root && !hl_node_was_inlined(node))
            return true;
    return false;
}

static int widest_first(const void *left, const void *right)
{
    const struct hl_flame_frame *a = *(struct hl_flame_frame *const *)left;
    const struct hl_flame_frame *b = *(struct hl_flame_frame *const *)right;
    if (a->total != b->total)
        return HL_COMPARE(b->total, a->total);
    return a->name != b->name ? strcmp(a->name, b->name) : HL_COMPARE(a->inlined, b->inlined);
}

/* `widest` is by name number. */
static void find_widest(const struct hl_flame_frame **widest, struct hl_flame_frame *caller)
{
    HL_SORT(caller->callees, widest_first);
    HL_EACH(frame, caller->callees) {
        const struct hl_flame_frame **known = &widest[hl_name_number((*frame)->name)];
        if (!*known || (*known)->total < (*frame)->total)
            *known = *frame;
        find_widest(widest, *frame);
    }
}

static bool mark_needed(const struct hl_flame_frame *const *widest, struct hl_flame_frame *frame)
{
    frame->is_needed = frame->name && widest[hl_name_number(frame->name)] == frame &&
                       (frame->total || frame->estimated);
    HL_EACH(callee, frame->callees)
        frame->is_needed |= mark_needed(widest, *callee);
    return frame->is_needed;
}

struct hl_flame *hl_flame_new(const struct hl_profile *profile, uint64_t parts)
{
    struct hl_flame *flame = HL_NEW(struct hl_flame, 1);
    flame->estimated = !has_call_stacks(profile);
    if (flame->estimated)
        hl_flame_estimate(flame, profile, parts);
    else
        add_context(flame, &flame->root, &profile->root);
    const struct hl_flame_frame **widest =
        HL_NEW(const struct hl_flame_frame *, profile->names.count);
    find_widest(widest, &flame->root);
    mark_needed(widest, &flame->root);
    free(widest);
    return flame;
}

void hl_flame_free(struct hl_flame *flame)
{
    HL_EACH(frame, flame->frames) {
        free((*frame)->callees.items);
        free(*frame);
    }
    free(flame->root.callees.items);
    free(flame->frames.items);
    hl_numbering_free(flame->numbers);
    free(flame);
}
