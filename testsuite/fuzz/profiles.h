/* The harness for a profile format: reads the whole and a part, adds, reshapes, and writes
   every format. */
#ifndef HOTLINE_FUZZ_PROFILES_H
#define HOTLINE_FUZZ_PROFILES_H

#include "harness.h"

#include "analysis/stable.h"
#include "analysis/sum.h"
#include "formats/afdo.h"
#include "formats/extbinary.h"
#include "formats/file_kind.h"
#include "formats/profile_file.h"
#include "formats/profile_text.h"
#include "model/reshape.h"

static bool is_main(struct hl_text name, void *data)
{
    (void)data;
    return hl_text_is(name, "main");
}

static bool to_text(const struct hl_profile *profile, struct hl_input *text)
{
    FILE *stream = write_into(text);
    bool ok = hl_profile_text_write(profile, stream, &error);
    fclose(stream);
    return ok;
}

static bool to_extbinary(const struct hl_profile *profile, struct hl_input *binary)
{
    FILE *stream = write_into(binary);
    hl_extbinary_write(profile, false, stream);
    fclose(stream);
    return true;
}

static void round_trip(const struct hl_profile *profile,
                       bool (*write)(const struct hl_profile *, struct hl_input *))
{
    struct hl_input first, second;
    if (!write(profile, &first)) {
        hl_input_close(&first);
        return;
    }
    struct hl_profile *again = hl_profile_parse(&first, NULL, &error);
    require(again && write(again, &second), "what was written cannot be read");
    require_same(&first, &second);
    hl_profile_free(again);
}

/* Adds the file to itself with a weighing, so that any parts that it has are used. */
static void try_sum(const struct hl_input *input, struct hl_weighing weighing)
{
    struct hl_sum sum = {.asked = weighing};
    bool ok = true;
    for (uint64_t weight = 1; ok && weight <= 2; weight++) {
        struct hl_profile *profile = hl_profile_parse_sum(input, &error);
        ok = profile && hl_sum_add(&sum, profile, weight, input->name, &error);
        hl_profile_free(profile);
    }
    struct hl_profile *result = ok ? hl_sum_result(&sum, NULL, &error) : NULL;
    struct hl_input text;
    if (result) {
        to_text(result, &text);
        hl_input_close(&text);
        hl_profile_free(hl_profile_stabilise(result, result, &(double){0}, &error));
    }
    hl_profile_free(result);
    hl_sum_free(&sum);
}

static void try_profile(const struct hl_input *input)
{
    enum { COLD = 100, NEWEST_GCC = 16, HALF_LIFE = 3600 };
    const uint64_t guid = hl_guid(hl_text_of("main"));
    hl_profile_free(
        hl_profile_parse(input, &(struct hl_profile_filter){is_main, &guid, 1, NULL}, &error));
    struct hl_profile *profile = hl_profile_parse(input, NULL, &error);
    if (!profile)
        return;
    try_sum(input, (struct hl_weighing){0});
    try_sum(input, (struct hl_weighing){true, HALF_LIFE});
    round_trip(profile, to_text);
    round_trip(profile, to_extbinary);
    hl_profile_free(hl_profile_flatten(profile, &error));
    hl_profile_free(hl_profile_fold_contexts(profile, COLD, 1, &error));

    struct hl_input afdo;
    FILE *stream = write_into(&afdo);
    hl_afdo_write(profile, NEWEST_GCC, stream, &error);
    fclose(stream);
    hl_input_close(&afdo);
    hl_profile_free(profile);
}

#endif
