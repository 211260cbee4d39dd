/* The stacks are those of the flame graph.  An estimated tree leaves out its smallest frames, and
   rounds the others down.  What a function loses by that becomes a stack without callers, so a
   viewer's flat listing is the profile's to the last count. */
#include "report/stacks.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FINEST_DETAIL = 1000000 };

struct walk {
    void (*visit)(const struct hl_call_stack *stack, void *context);
    void *context;
    struct hl_call_stack stack;
    uint64_t *left; /* by name number: the counts that no stack has had yet */
};

static void visit_frame(struct walk *walk, const struct hl_flame_frame *frame)
{
    uint64_t *left = &walk->left[hl_name_number(frame->name)];
    *HL_PUSH(walk->stack.frames) = frame;
    walk->stack.count = MIN(frame->own, *left);
    *left -= walk->stack.count;
    if (walk->stack.count)
        walk->visit(&walk->stack, walk->context);
    HL_EACH(callee, frame->callees)
        visit_frame(walk, *callee);
    walk->stack.frames.count--;
}

bool hl_each_stack(const struct hl_profile *profile,
                   void (*visit)(const struct hl_call_stack *stack, void *context), void *context)
{
    struct hl_function_totals functions = hl_sum_by_function(profile);
    struct walk walk = {visit, context, .left = HL_NEW(uint64_t, profile->names.count)};
    HL_EACH(function, functions)
        walk.left[hl_name_number(function->name)] = function->own;

    struct hl_flame *flame = hl_flame_new(profile, FINEST_DETAIL);
    bool estimated = flame->estimated;
    HL_EACH(frame, flame->root.callees)
        visit_frame(&walk, *frame);
    HL_EACH(function, functions)
        visit_frame(&walk, &(struct hl_flame_frame){.name = function->name, .own = function->own});

    hl_flame_free(flame);
    free(walk.stack.frames.items);
    free(walk.left);
    free(functions.items);
    return estimated;
}
