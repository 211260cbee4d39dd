/* A sample's call stack is that after its newest branch.  Going back through the branches, a call
   takes a frame off and a return puts one on, which gives each straight run its own stack. */
#include "perf/sample.h"

#include "binary/instructions.h"
#include "model/profile.h"

#include <stdlib.h>

/* How far the ip may be from the newest branch's target. */
enum { MAX_SKID = 4096 };

/* Most versions of perf print the frames of a call stack as offsets in their files, and a few as
   addresses.  The first frame that can only be an address settles it. */
static struct hl_located locate_named_frame(struct hl_perf_sample *sample,
                                            struct hl_processes *processes,
                                            struct hl_perf_place frame)
{
    struct hl_mapped_file *file = hl_file_named(processes, sample->id, frame.file);
    struct hl_located as_offset = hl_locate_offset(file, frame.address);
    if (!sample->stacks_are_virtual && (as_offset.target || !file->target))
        return as_offset;
    struct hl_located as_address = hl_locate(processes, sample->id, frame);
    sample->stacks_are_virtual |= as_address.target != NULL;
    return as_address;
}

/* Without the dso field, offsets do not say which file they are in.  Only the newest branch can
   tell that the innermost is one; conversion drops the frames that then fit no call. */
static struct hl_mapped_file *file_of_offsets(const struct hl_perf_sample *sample)
{
    if (!sample->branches.count)
        return NULL;
    struct hl_located newest = sample->branches.items[0].target;
    struct hl_located ip = hl_locate_offset(newest.file, sample->places.items[0].address);
    return ip.target && ip.address - newest.address < MAX_SKID ? newest.file : NULL;
}

static struct hl_located locate_place(struct hl_perf_sample *sample, struct hl_processes *processes,
                                      struct hl_perf_place place)
{
    if (!sample->has_stack || (int64_t)place.address < 0)
        return hl_locate(processes, sample->id, place);
    if (place.file.length)
        return locate_named_frame(sample, processes, place);
    struct hl_mapped_file *file = file_of_offsets(sample);
    return file ? hl_locate_offset(file, place.address) : hl_locate(processes, sample->id, place);
}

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

/* Code that we do not have may have been a call or a return, so the stack is lost there. */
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

static void add_branch(const struct hl_perf_sample *sample, const struct hl_perf_branch *branch,
                       const struct hl_import_target *target)
{
    bool has_run = branch > sample->branches.items && branch->target.target == target &&
                   branch[-1].source.target == target;
    hl_object_add_branch(
        target->object,
        (struct hl_branch){.source = address_in(branch->source, target),
                           .target = address_in(branch->target, target),
                           .end = has_run ? branch[-1].source.address : HL_NO_ADDRESS,
                           .stack = stack_in(sample, target),
                           .count = sample->count,
                           .mispredictions = branch->mispredicted * sample->count});
}

/* False if none touches a target. */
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

void hl_perf_sample_commit(struct hl_perf_sample *sample, struct hl_processes *processes)
{
    if (!sample->places.count && !sample->branches.count)
        return;
    for (size_t i = sample->places.count; i > 1; i--)
        push_caller(sample, locate_place(sample, processes, sample->places.items[i - 1]));
    struct hl_located ip = sample->places.count
                               ? locate_place(sample, processes, sample->places.items[0])
                               : sample->branches.items[0].target;
    bool inside = sample->branches.count ? add_branches(sample) : ip.target != NULL;
    if (inside && !sample->branches.count)
        hl_object_add_sample(
            ip.target->object,
            (struct hl_sample){ip.address, stack_in(sample, ip.target), sample->count});
    struct hl_import *import = processes->import;
    ip.file->samples = hl_saturating_add(ip.file->samples, sample->count);
    import->samples = hl_saturating_add(import->samples, sample->count);
    import->samples_inside = hl_saturating_add(import->samples_inside, inside * sample->count);

    sample->places.count = sample->branches.count = sample->callers.count = 0;
    sample->has_stack = false;
    sample->id = HL_PERF_NO_ID;
    sample->count = 1;
}

void hl_perf_sample_free(struct hl_perf_sample *sample)
{
    free(sample->places.items);
    free(sample->branches.items);
    free(sample->callers.items);
}
