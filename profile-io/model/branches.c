#include "model/branches.h"

#include "support/numbering.h"

#include <stdlib.h>
#include <string.h>

struct hl_object *hl_recording_object(struct hl_recording *recording, const char *path,
                                      const char *build_id)
{
    HL_EACH(known, *recording)
        if (!strcmp((*known)->build_id, build_id) && (*build_id || !strcmp((*known)->path, path)))
            return *known;
    struct hl_object *object = HL_NEW(struct hl_object, 1);
    object->path = hl_format("%s", path);
    object->build_id = hl_format("%s", build_id);
    return *HL_PUSH(*recording) = object;
}

static void free_object(struct hl_object *object)
{
    hl_numbering_free(object->branch_numbers);
    hl_numbering_free(object->sample_numbers);
    hl_numbering_free(object->frame_numbers);
    hl_names_free(&object->events);
    free(object->branches.items);
    free(object->samples.items);
    free(object->frames.items);
    free(object->build_id);
    free(object->path);
    free(object);
}

void hl_recording_free(struct hl_recording *recording)
{
    HL_EACH(object, *recording)
        free_object(*object);
    free(recording->items);
    *recording = (struct hl_recording){0};
}

hl_stack hl_object_push(struct hl_object *object, hl_stack callers, uint64_t return_address)
{
    if (return_address == HL_OUTSIDE)
        return HL_NO_STACK;
    size_t number = hl_number(&object->frame_numbers, (struct hl_key){{return_address, callers}});
    if (number == object->frames.count)
        *HL_PUSH(object->frames) = (struct hl_frame){return_address, callers};
    return number + 1;
}

hl_stack hl_object_pop(const struct hl_object *object, hl_stack stack)
{
    return stack == HL_NO_STACK ? stack : object->frames.items[stack - 1].callers;
}

static void add_to(uint64_t *sum, uint64_t count)
{
    if (__builtin_add_overflow(*sum, count, sum))
        *sum = UINT64_MAX;
}

void hl_object_add_branch(struct hl_object *object, struct hl_branch branch)
{
    struct hl_key key = {{branch.source, branch.target, branch.end, branch.stack}};
    size_t number = hl_number(&object->branch_numbers, key);
    if (number == object->branches.count) {
        *HL_PUSH(object->branches) = branch;
        return;
    }
    add_to(&object->branches.items[number].count, branch.count);
    add_to(&object->branches.items[number].mispredictions, branch.mispredictions);
}

void hl_object_add_sample(struct hl_object *object, struct hl_sample sample)
{
    struct hl_key key = {{sample.address, sample.stack}};
    size_t number = hl_number(&object->sample_numbers, key);
    if (number == object->samples.count)
        *HL_PUSH(object->samples) = sample;
    else
        add_to(&object->samples.items[number].count, sample.count);
}
