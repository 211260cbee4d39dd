/* Turns one of perf's samples into branch records with calling contexts.

   A sample from branch-sampling hardware has the last few taken branches, newest first, and may
   have a call stack.  The code from the target of one branch to the source of the next ran without
   a jump, and is recorded as a range.

   The stack is that after the newest branch, so it is wrong for older ranges if there were calls or
   returns in between.  It is therefore rewound along with the branches: going back over a call
   takes a frame off, and going back over a return puts the return's target on.  For example, with a
   sample in f, whose caller is main:

       branch, newest first    stack of the range that it starts
       g returns to f          [main]
       f calls g               [main, f]
       main calls f            [main]

   The instruction at a branch's source is decoded to tell which kind it is. llvm-profgen recovers
   contexts in the same way, in its VirtualUnwinder.

   A sample without branches is recorded as one address, with its stack. */
#include "perf/sample.h"

#include "binary/instructions.h"
#include "model/profile.h"

#include <stdlib.h>

static hl_stack stack_in(const struct hl_perf_sample *sample, const struct hl_import_target *target)
{
    if (!sample->callers.count)
        return HL_NO_STACK;
    const struct hl_perf_caller *caller = &sample->callers.items[sample->callers.count - 1];
    return caller->target == target ? caller->stack : HL_NO_STACK;
}

static void push_caller(struct hl_perf_sample *sample, struct hl_located return_address)
{
    const struct hl_import_target *target = return_address.target;
    hl_stack stack =
        target ? hl_object_push(target->object, stack_in(sample, target), return_address.address)
               : HL_NO_STACK;
    *HL_PUSH(sample->callers) = (struct hl_perf_caller){target, stack};
}

/* Changes the stack to what it was before the branch.  A branch in a file that we do not have may
   have been a call or a return, so the stack is unknown from there on. */
static void rewind_branch(struct hl_perf_sample *sample, const struct hl_perf_branch *branch)
{
    if (!branch->source.target) {
        sample->callers.count = 0;
        return;
    }
    enum hl_instruction_kind kind =
        hl_instruction_at(branch->source.target->binary, branch->source.address).kind;
    if (kind == HL_INSTRUCTION_RETURN)
        push_caller(sample, branch->target);
    else if (kind == HL_INSTRUCTION_CALL && sample->callers.count)
        sample->callers.count--;
}

static uint64_t address_in(struct hl_located place, const struct hl_import_target *target)
{
    return place.target == target ? place.address : HL_OUTSIDE;
}

static void add_branch(struct hl_perf_sample *sample, const struct hl_perf_branch *branch,
                       const struct hl_import_target *target)
{
    bool has_range = branch > sample->branches.items && branch->target.target == target &&
                     branch[-1].source.target == target;
    uint32_t record = hl_object_add_branch(
        target->object,
        (struct hl_branch){.source = address_in(branch->source, target),
                           .target = address_in(branch->target, target),
                           .end = has_range ? branch[-1].source.address : HL_NO_ADDRESS,
                           .stack = stack_in(sample, target),
                           .count = sample->count,
                           .mispredictions = branch->mispredicted * sample->count});
    *HL_PUSH(sample->touched) = (struct hl_perf_touch){target->object, record};
}

/* Returns false if no branch starts or ends in one of the wanted binaries. */
static bool add_branches(struct hl_perf_sample *sample)
{
    bool inside = false;
    HL_EACH(branch, sample->branches) {
        const struct hl_import_target *from = branch->source.target, *to = branch->target.target;
        if (to)
            add_branch(sample, branch, to);
        if (from && from != to)
            add_branch(sample, branch, from);
        inside |= from || to;
        if (sample->has_stack)
            rewind_branch(sample, branch);
    }
    return inside;
}

/* The priority is drawn from the addresses so far, so that the same input gives the same profile.
 */
static void log_sample(struct hl_perf_sample *sample, struct hl_object *object)
{
    sample->touches.count = 0;
    HL_EACH(touch, sample->touched)
        if (touch->object == object) {
            *HL_PUSH(sample->touches) = (struct hl_touch){touch->record, sample->count};
            object->log.random =
                hl_hash_word(object->log.random, object->branches.items[touch->record].source);
        }
    if (sample->touches.count)
        hl_log_sample(&object->log, sample->touches.items, sample->touches.count, sample->count);
}

void hl_perf_sample_commit(struct hl_perf_sample *sample, struct hl_processes *processes)
{
    if (!sample->places.count && !sample->branches.count)
        return;
    const struct hl_located *newest =
        sample->branches.count ? &sample->branches.items[0].target : NULL;
    struct hl_frames *frames = &sample->frames;
    struct hl_located ip;
    if (sample->has_stack) {
        hl_frames_locate(frames, processes, sample->id, &sample->places, newest);
        for (size_t i = frames->located.count; i > 1; i--)
            push_caller(sample, frames->located.items[i - 1]);
        ip = frames->located.items[0];
    } else if (sample->places.count) {
        ip = hl_locate(processes, sample->id, sample->places.items[0]);
    } else {
        ip = sample->branches.items[0].target;
    }
    bool inside = sample->branches.count ? add_branches(sample) : ip.target != NULL;
    if (inside && !sample->branches.count) {
        hl_object_add_sample(
            ip.target->object,
            (struct hl_sample){ip.address, stack_in(sample, ip.target), sample->count});
        hl_log_sample(&ip.target->object->log, NULL, 0, sample->count);
    }
    struct hl_import *import = processes->import;
    HL_EACH(target, import->targets)
        log_sample(sample, target->object);
    ip.file->samples = hl_saturating_add(ip.file->samples, sample->count);
    import->samples = hl_saturating_add(import->samples, sample->count);
    import->samples_inside = hl_saturating_add(import->samples_inside, inside * sample->count);

    sample->places.count = sample->branches.count = sample->callers.count = sample->touched.count =
        0;
    sample->has_stack = false;
    sample->id = HL_PERF_NO_ID;
    sample->count = 1;
}

void hl_perf_sample_free(struct hl_perf_sample *sample)
{
    free(sample->places.items);
    free(sample->branches.items);
    free(sample->callers.items);
    free(sample->touched.items);
    free(sample->touches.items);
    hl_frames_free(&sample->frames);
}
