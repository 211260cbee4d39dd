#include "command/merge_plain.h"

#include "analysis/versions.h"
#include "command/merge_sum.h"
#include "formats/profile_file.h"
#include "formats/profile_reader.h"

#include <stdlib.h>
#include <string.h>

static uint64_t binary_samples_of(const struct hl_profile *profile)
{
    return profile->binary_samples.count ? profile->binary_samples.items[0] : 0;
}

/* Whatever needs a message is left to the sum too. */
static bool is_plain(const struct hl_profile *profile)
{
    HL_EACH(function, profile->metadata)
        if (function->built || function->homonyms)
            return false;
    return !profile->parts.count && profile->binaries.count <= 1 && !profile->saturated &&
           !profile->unknown_entries && !profile->half_life && !profile->hosts;
}

bool plain_sum_add(struct plain_sum *plain, const struct hl_input *input, uint64_t weight,
                   bool hash_names)
{
    if (!input->mapped)
        return false;
    bool is_first = !plain->profile;
    struct hl_profile *profile = plain->profile = is_first ? hl_profile_new() : plain->profile;
    uint64_t built = profile->built, samples = binary_samples_of(profile);
    size_t binaries = profile->binaries.count;
    profile->built = 0; /* so that the input's own time shows */

    struct hl_error ignored;
    struct hl_profile_reader reader = {input, hl_builder_start(profile, weight), .error = &ignored,
                                       .wants_parts = true};
    reader.builder.hash_names = hash_names;
    if (!hl_profile_read(&reader) || !is_plain(profile))
        return false;
    bool is_same_build = profile->built == built && profile->binaries.count == binaries &&
                         (!binaries || binary_samples_of(profile) > samples);
    if (is_first || is_same_build)
        *HL_PUSH(plain->files) = (struct plain_file){input->name, weight};
    return is_first || is_same_build;
}

bool plain_sum_give_up(struct plain_sum *plain, struct hl_sum *sum, struct hl_error *error)
{
    hl_profile_free(plain->profile);
    bool ok = true;
    HL_EACH(file, plain->files) {
        struct hl_input input;
        if (!ok || !(ok = hl_input_open(&input, file->path, error)))
            break;
        ok = add_file_to_sum(sum, &input, file->weight, error);
        hl_input_close(&input);
    }
    free(plain->files.items);
    *plain = (struct plain_sum){0};
    return ok;
}

/* As in the result of a sum, a function that has counts is not also listed as not run. */
struct hl_profile *plain_sum_result(struct plain_sum *plain)
{
    struct hl_profile *profile = plain->profile;
    HL_EACH(record, profile->root.callees)
        if (hl_is_placeholder(*record) && hl_profile_metadata(profile, (*record)->name)->checksum)
            (*record)->role = HL_NODE_PATH;
    free(plain->files.items);
    *plain = (struct plain_sum){0};
    return profile;
}
