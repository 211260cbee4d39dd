#include "formats/addresses.h"

#include "support/output.h"

#include <string.h>

static void write_branches(FILE *stream, const struct hl_object *object)
{
    const struct hl_sample_log *log = &object->log;
    hl_put_uleb(stream, object->branches.count);
    for (size_t i = 0; i < object->branches.count; i++) {
        const struct hl_branch *branch = &object->branches.items[i];
        hl_put_uleb(stream, branch->source);
        hl_put_uleb(stream, branch->target);
        hl_put_uleb(stream, branch->end);
        hl_put_uleb(stream, branch->stack);
        hl_put_uleb(stream, branch->count);
        hl_put_uleb(stream, branch->mispredictions);
        hl_put_uleb(stream, i < log->records.count ? log->records.items[i].samples : 0);
    }
}

static void write_log(FILE *stream, const struct hl_sample_log *log)
{
    const uint32_t *record = log->logged_records.items;
    hl_put_uleb(stream, log->logged.count);
    HL_EACH(sample, log->logged) {
        hl_put_uleb(stream, sample->weight);
        hl_put_uleb(stream, sample->priority);
        hl_put_uleb(stream, sample->record_count);
        for (size_t i = 0; i < sample->record_count; i++)
            hl_put_uleb(stream, *record++);
    }
}

static void write_observations(FILE *stream, const struct hl_object *object)
{
    hl_put_uleb(stream, object->observations.count);
    HL_EACH(observation, object->observations) {
        hl_put_uleb(stream, observation->address);
        hl_put_uleb(stream, observation->stack);
        hl_put_uleb(stream, observation->kind);
        hl_put_uleb(stream, observation->value);
        hl_put_uleb(stream, observation->count);
    }
}

static void write_object(FILE *stream, const struct hl_object *object)
{
    hl_put_string(stream, basename(object->path));
    hl_put_string(stream, object->build_id);
    hl_put_uleb(stream, object->log.samples);
    hl_put_uleb(stream, object->frames.count);
    HL_EACH(frame, object->frames) {
        hl_put_uleb(stream, frame->return_address);
        hl_put_uleb(stream, frame->callers);
    }
    write_branches(stream, object);
    write_log(stream, &object->log);
    hl_put_uleb(stream, object->samples.count);
    HL_EACH(sample, object->samples) {
        hl_put_uleb(stream, sample->address);
        hl_put_uleb(stream, sample->stack);
        hl_put_uleb(stream, sample->count);
    }
    hl_put_uleb(stream, object->events.count);
    HL_EACH(event, object->events)
        hl_put_string(stream, *event);
    write_observations(stream, object);
}

static bool has_records(const struct hl_object *object)
{
    return object->branches.count || object->samples.count;
}

static size_t count_objects(const struct hl_recording *recording)
{
    size_t count = 0;
    HL_EACH(object, *recording)
        count += has_records(*object);
    return count;
}

void hl_addresses_write(const struct hl_recording *recording, FILE *stream)
{
    fputs(HL_ADDRESSES_MAGIC, stream);
    hl_put_fixed(stream, HL_ADDRESSES_VERSION, HL_ADDRESSES_VERSION_SIZE);
    hl_put_uleb(stream, recording->effort.samples);
    hl_put_uleb(stream, recording->effort.wall_microseconds);
    hl_put_uleb(stream, recording->effort.cpu_microseconds);
    hl_put_uleb(stream, recording->effort.ended);
    hl_put_uleb(stream, count_objects(recording));
    HL_EACH(object, *recording)
        if (has_records(*object))
            write_object(stream, *object);
}

bool hl_addresses_save(const struct hl_recording *recording, const char *path,
                       struct hl_error *error)
{
    if (!count_objects(recording))
        return hl_fail(error, "%s: not written, because the recording is empty", path);
    struct hl_output output;
    if (!hl_output_open(&output, path, error))
        return false;
    hl_addresses_write(recording, output.stream);
    return hl_output_commit(&output, error);
}
