/* hotline convert for a file of addresses: which of its objects is which --binary.  Addresses of
   another build would give a profile that looks right and is not, so every doubt is an error. */
#include "command/convert_kinds.h"

#include "cli/cli.h"
#include "formats/addresses.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct choice {
    struct hl_stored_object stored;
    const struct hl_import_target *target; /* NULL if it is none of them */
};

struct choices {
    struct choice *items;
    size_t count;
    const struct hl_import *import;
};

static bool has_name_of(const struct hl_stored_object *stored,
                        const struct hl_import_target *target)
{
    return !strcmp(stored->name,
                   basename(target->recorded_as ? target->recorded_as : target->binary->path));
}

static bool is_target(const struct hl_stored_object *stored, const struct hl_import_target *target)
{
    if (target->recorded_as)
        return has_name_of(stored, target);
    return !strcmp(stored->build_id, target->binary->build_id) &&
           (*stored->build_id || has_name_of(stored, target));
}

static struct hl_object *choose(void *data, const struct hl_stored_object *stored)
{
    struct choices *choices = data;
    struct choice *choice = HL_PUSH(*choices);
    choice->stored = *stored;
    HL_EACH(target, choices->import->targets)
        if (!choice->target && is_target(stored, target))
            choice->target = target;
    return choice->target ? choice->target->object : NULL;
}

static const char *or_none(const char *build_id)
{
    return *build_id ? build_id : "(none)";
}

static bool check_target(const struct choices *choices, const struct hl_import_target *target,
                         const char *path, struct hl_error *error)
{
    const struct hl_binary *binary = target->binary;
    const struct hl_stored_object *namesake = NULL;
    size_t matches = 0;
    HL_EACH(choice, *choices) {
        matches += choice->target == target;
        if (!choice->target && has_name_of(&choice->stored, target))
            namesake = &choice->stored;
    }
    if (matches > 1)
        return hl_fail(error, "%s: %zu of its files could be %s; only build ids tell them apart",
                       path, matches, binary->path);
    if (!matches && namesake)
        return hl_fail(error,
                       "%s: recorded from another build of %s, with build id %s, while %s has %s; "
                       "give the build that ran",
                       path, namesake->name, or_none(namesake->build_id), binary->path,
                       or_none(binary->build_id));
    bool has_code = false;
    HL_EACH(segment, binary->segments)
        has_code |= segment->executable && segment->size;
    return has_code || hl_fail(error,
                               "%s: a debug file, which has no code; give the binary that ran, "
                               "and this as its --debug-file",
                               binary->path);
}

/* The file does not say which samples touched several binaries, so the sum may be too high. */
static bool count_samples(struct hl_import *import, const struct choices *choices, uint64_t samples,
                          const char *path, struct hl_error *error)
{
    const struct hl_stored_object *busiest = NULL;
    uint64_t inside = 0;
    HL_EACH(choice, *choices) {
        if (choice->target)
            inside = hl_saturating_add(inside, choice->stored.samples);
        if (!busiest || choice->stored.samples > busiest->samples)
            busiest = &choice->stored;
    }
    if (!busiest)
        return hl_fail(error, "%s: the recording is empty", path);
    if (!inside)
        return hl_fail(error,
                       "%s: none of its samples lies in a --binary; most are in %s, with build id "
                       "%s, while %s has %s",
                       path, busiest->name, or_none(busiest->build_id),
                       import->targets.items[0].binary->path,
                       or_none(import->targets.items[0].binary->build_id));
    import->samples = hl_saturating_add(import->samples, samples);
    import->samples_inside =
        hl_saturating_add(import->samples_inside, inside < samples ? inside : samples);
    return true;
}

bool read_addresses(struct conversion *conversion, const struct hl_input *input,
                    struct hl_error *error)
{
    struct hl_import *import = &conversion->import;
    struct hl_effort *effort = &conversion->recording.effort;
    struct choices choices = {.import = import};
    uint64_t samples_before = effort->samples;
    bool ok = hl_addresses_read(input, effort, choose, &choices, error);
    HL_EACH(target, import->targets)
        ok = ok && check_target(&choices, target, input->name, error);
    ok =
        ok && count_samples(import, &choices, effort->samples - samples_before, input->name, error);
    HL_EACH(choice, choices) {
        struct hl_names *noted = &conversion->left_out;
        const struct hl_stored_object *stored = &choice->stored;
        if (!ok || choice->target || hl_names_find(noted, hl_text_of(stored->name)))
            continue;
        hl_names_add(noted, hl_text_of(stored->name));
        hl_note("left out %s, with build id %s (%" PRIu64 " samples in %s): not named by --binary",
                stored->name, or_none(stored->build_id), stored->samples, input->name);
    }
    free(choices.items);
    return ok;
}
