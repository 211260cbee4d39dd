/* Reads a file of addresses into objects that may hold other files' records already.  Stacks and
   branches have other numbers there than in the file, so both are translated on the way. */
#include "formats/addresses.h"

#include "support/cursor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The fewest bytes that each can take. */
enum { OBJECT_SIZE = 8, FRAME_SIZE = 2, BRANCH_SIZE = 7, SAMPLE_SIZE = 3, NUMBER_SIZE = 1 };
enum { OBSERVATION_SIZE = 5 };

struct object_reader {
    struct hl_cursor *cursor;
    struct hl_object *object;
    HL_ARRAY(hl_stack) stacks; /* by the file's number: the object's */
    HL_ARRAY(uint32_t) branches;
    struct hl_sample_log log; /* with the file's numbers */
};

static size_t read_count(struct hl_cursor *cursor, size_t item_size)
{
    return hl_cursor_count(cursor, hl_cursor_uleb(cursor), item_size);
}

static uint32_t read_below(struct hl_cursor *cursor, uint64_t limit, const char *what)
{
    uint64_t number = hl_cursor_uleb(cursor);
    if (number < limit && number <= UINT32_MAX)
        return number;
    hl_cursor_fail(cursor, "%s %" PRIu64 " is out of range", what, number);
    return 0;
}

static hl_stack read_stack(struct object_reader *reader)
{
    return reader->stacks.items[read_below(reader->cursor, reader->stacks.count, "stack")];
}

static void read_frames(struct object_reader *reader)
{
    struct hl_cursor *cursor = reader->cursor;
    *HL_PUSH(reader->stacks) = HL_NO_STACK;
    for (size_t left = read_count(cursor, FRAME_SIZE); left && !cursor->failed; left--) {
        uint64_t return_address = hl_cursor_uleb(cursor);
        hl_stack stack = hl_object_push(reader->object, read_stack(reader), return_address);
        *HL_PUSH(reader->stacks) = stack;
    }
}

static void read_branches(struct object_reader *reader)
{
    struct hl_cursor *cursor = reader->cursor;
    for (size_t left = read_count(cursor, BRANCH_SIZE); left && !cursor->failed; left--) {
        struct hl_branch branch;
        branch.source = hl_cursor_uleb(cursor);
        branch.target = hl_cursor_uleb(cursor);
        branch.end = hl_cursor_uleb(cursor);
        branch.stack = read_stack(reader);
        branch.count = hl_cursor_uleb(cursor);
        branch.mispredictions = hl_cursor_uleb(cursor);
        HL_PUSH(reader->log.records)->samples = hl_cursor_uleb(cursor);
        *HL_PUSH(reader->branches) = hl_object_add_branch(reader->object, branch);
    }
}

static void read_log(struct object_reader *reader)
{
    struct hl_cursor *cursor = reader->cursor;
    for (size_t left = read_count(cursor, SAMPLE_SIZE); left && !cursor->failed; left--) {
        struct hl_logged_sample *sample = HL_PUSH(reader->log.logged);
        sample->weight = hl_cursor_uleb(cursor);
        sample->priority = read_below(cursor, UINT64_MAX, "priority");
        sample->record_count = read_count(cursor, NUMBER_SIZE);
        for (size_t i = 0; i < sample->record_count; i++)
            *HL_PUSH(reader->log.logged_records) =
                read_below(cursor, reader->branches.count, "branch");
    }
}

static void read_plain_samples(struct object_reader *reader)
{
    struct hl_cursor *cursor = reader->cursor;
    for (size_t left = read_count(cursor, SAMPLE_SIZE); left && !cursor->failed; left--) {
        struct hl_sample sample;
        sample.address = hl_cursor_uleb(cursor);
        sample.stack = read_stack(reader);
        sample.count = hl_cursor_uleb(cursor);
        hl_object_add_sample(reader->object, sample);
    }
    for (size_t left = read_count(cursor, NUMBER_SIZE); left && !cursor->failed; left--)
        hl_names_add(&reader->object->events, hl_cursor_string(cursor));
}

static void read_observations(struct object_reader *reader)
{
    struct hl_cursor *cursor = reader->cursor;
    for (size_t left = read_count(cursor, OBSERVATION_SIZE); left && !cursor->failed; left--) {
        struct hl_observation observation;
        observation.address = hl_cursor_uleb(cursor);
        observation.stack = read_stack(reader);
        uint64_t kind = hl_cursor_uleb(cursor);
        observation.value = read_below(cursor, UINT64_MAX, "value");
        observation.count = hl_cursor_uleb(cursor);
        if (kind < HL_HISTOGRAMS && observation.value < hl_histogram_kind(kind).values) {
            observation.kind = kind;
            hl_object_add_observation(reader->object, observation);
        }
    }
}

static void read_object(struct hl_cursor *cursor, uint64_t version, hl_object_chooser *choose,
                        void *data)
{
    struct hl_stored_object stored;
    stored.name = hl_cursor_string(cursor).start;
    stored.build_id = hl_cursor_string(cursor).start;
    if (stored.build_id[strspn(stored.build_id, "0123456789abcdef")])
        hl_cursor_fail(cursor, "a build id is not in lower-case hex");
    stored.samples = hl_cursor_uleb(cursor);
    if (cursor->failed)
        return;

    struct hl_recording skipped = {0};
    struct object_reader reader = {cursor, choose(data, &stored), .log.samples = stored.samples};
    if (!reader.object)
        reader.object = hl_recording_object(&skipped, "", "");
    read_frames(&reader);
    read_branches(&reader);
    read_log(&reader);
    read_plain_samples(&reader);
    if (version > 1)
        read_observations(&reader);
    if (!cursor->failed)
        hl_log_merge(&reader.object->log, &reader.log, reader.branches.items);
    hl_sample_log_free(&reader.log);
    free(reader.stacks.items);
    free(reader.branches.items);
    hl_recording_free(&skipped);
}

bool hl_addresses_read(const struct hl_input *input, struct hl_effort *effort,
                       hl_object_chooser *choose, void *data, struct hl_error *error)
{
    struct hl_cursor cursor = hl_cursor_of(input->name, input->data, input->size, error);
    hl_cursor_bytes(&cursor, strlen(HL_ADDRESSES_MAGIC));
    uint64_t version = hl_cursor_fixed(&cursor, HL_ADDRESSES_VERSION_SIZE);
    if (version < 1 || version > HL_ADDRESSES_VERSION)
        return hl_cursor_fail(&cursor,
                              "written in version %" PRIu64 " of the format; this Hotline reads "
                              "up to %d",
                              version, HL_ADDRESSES_VERSION);
    uint64_t *const sums[] = {&effort->samples, &effort->wall_microseconds,
                              &effort->cpu_microseconds};
    for (size_t i = 0; i < HL_LENGTH(sums); i++)
        *sums[i] = hl_saturating_add(*sums[i], hl_cursor_uleb(&cursor));
    uint64_t ended = version >= 3 ? hl_cursor_uleb(&cursor) : 0;
    effort->ended = ended > effort->ended ? ended : effort->ended;
    for (size_t left = read_count(&cursor, OBJECT_SIZE); left && !cursor.failed; left--)
        read_object(&cursor, version, choose, data);
    if (hl_cursor_more(&cursor))
        hl_cursor_fail(&cursor, "more follows the recording; give each as a file of its own");
    return !cursor.failed;
}
