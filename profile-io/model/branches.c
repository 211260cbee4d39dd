#include "model/branches.h"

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
    hl_sample_log_free(&object->log);
    free(object->branch_index.slots);
    free(object->sample_index.slots);
    free(object->observation_index.slots);
    free(object->frame_index.slots);
    hl_names_free(&object->events);
    free(object->branches.items);
    free(object->samples.items);
    free(object->observations.items);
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

static uint64_t hash_of(const struct hl_object *object, hl_stack stack)
{
    return stack == HL_NO_STACK ? 0 : object->frames.items[stack - 1].hash;
}

hl_stack hl_object_push(struct hl_object *object, hl_stack callers, uint64_t return_address)
{
    if (return_address == HL_OUTSIDE)
        return HL_NO_STACK;
    uint64_t hash = hl_stack_hash(hash_of(object, callers), return_address);
    size_t number = hl_hash_number(&object->frame_index, hash);
    if (number == object->frames.count)
        *HL_PUSH(object->frames) = (struct hl_frame){return_address, callers, hash};
    return number + 1;
}

hl_stack hl_object_pop(const struct hl_object *object, hl_stack stack)
{
    return stack == HL_NO_STACK ? stack : object->frames.items[stack - 1].callers;
}

static void add_to(uint64_t *sum, uint64_t count)
{
    *sum = hl_saturating_add(*sum, count);
}

uint32_t hl_object_add_branch(struct hl_object *object, struct hl_branch branch)
{
    size_t number = hl_hash_number(&object->branch_index,
                                   hl_branch_hash(&branch, hash_of(object, branch.stack)));
    if (number == object->branches.count) {
        *HL_PUSH(object->branches) = branch;
    } else {
        add_to(&object->branches.items[number].count, branch.count);
        add_to(&object->branches.items[number].mispredictions, branch.mispredictions);
    }
    return number;
}

void hl_recording_make_room(struct hl_recording *recording)
{
    enum { FEWEST = 2000 };
    HL_EACH(object, *recording) {
        size_t branches = (*object)->branches.count;
        if (branches) {
            hl_hash_make_room(&(*object)->branch_index, FEWEST + branches / 4);
            hl_hash_make_room(&(*object)->observation_index,
                              FEWEST + (*object)->observations.count / 4);
            hl_hash_make_room(&(*object)->frame_index, FEWEST + (*object)->frames.count / 4);
        }
    }
}

void hl_object_add_sample(struct hl_object *object, struct hl_sample sample)
{
    size_t number = hl_hash_number(&object->sample_index,
                                   hl_hash_word(hl_hash_word(0, sample.address), sample.stack));
    if (number == object->samples.count)
        *HL_PUSH(object->samples) = sample;
    else
        add_to(&object->samples.items[number].count, sample.count);
}

void hl_object_add_observation(struct hl_object *object, struct hl_observation observation)
{
    uint64_t place = hl_hash_word(hl_hash_word(0, observation.address), observation.stack);
    size_t number =
        hl_hash_number(&object->observation_index,
                       hl_hash_word(place, (uint64_t)observation.kind << 32 | observation.value));
    if (number == object->observations.count)
        *HL_PUSH(object->observations) = observation;
    else
        add_to(&object->observations.items[number].count, observation.count);
}
