/* Recordings of addresses: reads one twice into the same objects, counts samples, and writes. */
#include "harness.h"

#include "analysis/convergence.h"
#include "formats/addresses.h"

static struct hl_object *choose(void *data, const struct hl_stored_object *stored)
{
    return hl_recording_object(data, basename(stored->name), stored->build_id);
}

static bool add_to(struct hl_recording *recording, const struct hl_input *input)
{
    return hl_addresses_read(input, &recording->effort, choose, recording, &error);
}

static void count_samples(const struct hl_object *object)
{
    enum { SETS = 3 };
    struct hl_members members = {0};
    for (uint32_t i = 0; i < object->branches.count; i++)
        *HL_PUSH(members) = (struct hl_member){i, i % SETS};
    uint64_t *counts = hl_count_samples(&object->log, members, SETS);
    for (size_t i = 0; i < SETS; i++)
        require(counts[i] <= object->log.samples, "a set has more samples than its object");
    free(counts);
    free(members.items);
}

static void write_out(const struct hl_recording *recording, struct hl_input *written)
{
    FILE *stream = write_into(written);
    hl_addresses_write(recording, stream);
    fclose(stream);
}

static void try_input(const struct hl_input *input)
{
    struct hl_recording recording = {0}, again = {0};
    if (add_to(&recording, input)) {
        require(add_to(&recording, input), "a file cannot be read a second time");
        HL_EACH(object, recording)
            count_samples(*object);
        hl_convergence_of(&recording);
        struct hl_input first, second;
        write_out(&recording, &first);
        require(add_to(&again, &first), "what was written cannot be read");
        write_out(&again, &second);
        require_same(&first, &second);
    }
    hl_recording_free(&recording);
    hl_recording_free(&again);
}
