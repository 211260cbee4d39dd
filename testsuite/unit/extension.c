/* Samples and origin as the plugin and --append meet them: through a filter, and in memory. */
#include "analysis/sum.h"
#include "formats/extbinary.h"
#include "formats/profile_file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

static struct hl_error error;

#define ENTRY "# hotline 1: "
#define BODIES(other, step)                                                                        \
    ENTRY "total-samples 50\n" ENTRY "binary 40 ab GCC\n" other ":9:0\n 1: 9\n " ENTRY             \
          "samples 9\n" step ":8:0\n 1: 5\n 2: leaf:3\n  1: 3\n  " ENTRY "samples 2\n " ENTRY      \
          "samples 4\n" ENTRY "function-samples 2 leaf\n" ENTRY "function-samples 9 other\n" ENTRY \
          "function-samples 4 step\n"

static const char *const texts[] = {BODIES("other", "step"), BODIES("[other]", "[other:1 @ step]")};

static struct hl_profile *parse(const char *data, size_t size,
                                const struct hl_profile_filter *filter)
{
    struct hl_profile *profile =
        hl_profile_parse(&(struct hl_input){"in", data, size, false}, filter, &error);
    if (!profile)
        fail_msg("%s", error.message);
    return profile;
}

static bool is_step(struct hl_text name, void *data)
{
    (void)data;
    return hl_text_is(name, "step");
}

static uint64_t samples_of_records(const struct hl_profile *profile, const char *name)
{
    uint64_t sum = 0;
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));)
        sum += strcmp(node->name, name) ? 0 : node->samples;
    return sum;
}

static void check_filtered(const char *data, size_t size)
{
    const uint64_t guid = hl_guid(hl_text_of("step"));
    struct hl_profile *part =
        parse(data, size, &(struct hl_profile_filter){is_step, &guid, 1, NULL});
    assert_int_equal(part->effort.samples, 50);
    assert_string_equal(part->binaries.items[0], "ab GCC");
    assert_int_equal(samples_of_records(part, "step"), 4);
    assert_int_equal(samples_of_records(part, "leaf"), 2);
    assert_int_equal(samples_of_records(part, "other"), 0);
    assert_int_equal(hl_profile_samples(part, "step"), 4);
    assert_int_equal(hl_profile_samples(part, "leaf"), 2);
    hl_profile_free(part);
}

static void a_filtered_read_keeps_the_wanted_samples(void **state)
{
    (void)state;
    for (size_t i = 0; i < HL_LENGTH(texts); i++) {
        check_filtered(texts[i], strlen(texts[i]));
        struct hl_profile *whole = parse(texts[i], strlen(texts[i]), NULL);
        for (int compress = 0; compress < 2; compress++) {
            char *data;
            size_t size;
            FILE *stream = open_memstream(&data, &size);
            hl_extbinary_write(whole, compress, stream);
            fclose(stream);
            check_filtered(data, size);
            free(data);
        }
        hl_profile_free(whole);
    }
}

static void appending_adds_samples_and_notes_their_lack(void **state)
{
    (void)state;
    struct hl_profile *sum = parse(texts[1], strlen(texts[1]), NULL);
    struct hl_profile *more = parse(texts[1], strlen(texts[1]), NULL);
    assert_true(hl_profile_merge(sum, more, 1, &error));
    assert_int_equal(sum->effort.samples, 100);
    assert_int_equal(sum->binary_samples.items[0], 80);
    assert_int_equal(samples_of_records(sum, "leaf"), 4);
    assert_int_equal(hl_profile_samples(sum, "step"), 8);
    assert_false(sum->effort.has_unknown_samples);

    const char old[] = "1:1:1\n";
    struct hl_profile *hashed = parse(old, strlen(old), NULL);
    struct hl_sum both = {0};
    assert_true(hl_sum_add(&both, hashed, 1, "old", &error));
    hl_sum_go_on(&both);
    assert_true(hl_sum_add(&both, sum, 1, "new", &error));
    hl_profile_free(hashed);
    hashed = hl_sum_result(&both, NULL, &error);
    hl_sum_free(&both);
    assert_int_equal(hashed->effort.samples, 100);
    assert_true(hashed->effort.has_unknown_samples);
    hl_profile_free(hashed);
    hl_profile_free(more);
    hl_profile_free(sum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filtered_read_keeps_the_wanted_samples),
        cmocka_unit_test(appending_adds_samples_and_notes_their_lack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
