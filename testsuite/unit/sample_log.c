/* Counting distinct samples from a log of bounded size. */
#include "model/sample_log.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

enum { RECORDS = 64, SETS = 16, PER_SET = RECORDS / SETS };

/* Record N is touched twice by a share of the samples that falls from 1/2 to 1/2000.  Set N has the
   records from N * PER_SET on, and the last set has all. */
static void add_samples(struct hl_sample_log *log, size_t samples, uint64_t *truth, unsigned *seed)
{
    while (samples--) {
        struct hl_touch touches[2 * RECORDS];
        size_t count = 0;
        bool touched[SETS + 1] = {0};
        for (uint32_t record = 0; record < RECORDS; record++)
            if (rand_r(seed) % (2 + record * record / 2) == 0) {
                touches[count++] = (struct hl_touch){record, 1};
                touches[count++] = (struct hl_touch){record, 9};
                touched[record / PER_SET] = touched[SETS] = true;
            }
        hl_log_sample(log, touches, count, 1);
        for (size_t set = 0; set <= SETS; set++)
            truth[set] += touched[set];
    }
}

/* Returns the root mean square of the relative errors, and frees the log. */
static double error_of(struct hl_sample_log *log, const uint64_t *truth)
{
    struct hl_members members = {0};
    for (uint32_t record = 0; record < RECORDS; record++) {
        *HL_PUSH(members) = (struct hl_member){record, record / PER_SET};
        *HL_PUSH(members) = (struct hl_member){record, SETS};
    }
    uint64_t *counts = hl_count_samples(log, members, SETS + 1);
    double squares = 0;
    for (size_t set = 0; set <= SETS; set++)
        squares += pow(((double)counts[set] - (double)truth[set]) / fmax((double)truth[set], 1), 2);
    free(counts);
    free(members.items);
    hl_sample_log_free(log);
    return sqrt(squares / (SETS + 1));
}

static void few_samples_are_counted_exactly(void **state)
{
    (void)state;
    struct hl_sample_log log = {0};
    uint64_t truth[SETS + 1] = {0};
    add_samples(&log, HL_LOGGED_SAMPLES, truth, &(unsigned){1});
    assert_true(truth[SETS] > HL_LOGGED_SAMPLES / 2);
    assert_true(error_of(&log, truth) == 0);
}

static void many_are_estimated_in_bounded_memory(void **state)
{
    (void)state;
    struct hl_sample_log log = {0};
    uint64_t truth[SETS + 1] = {0};
    add_samples(&log, 200000, truth, &(unsigned){2});
    assert_in_range(log.logged_records.count, 1, 5 * RECORDS * HL_LOGGED_SAMPLES);
    assert_in_range(log.logged.count, 1, log.logged_records.count);
    assert_true(error_of(&log, truth) < 0.06);
}

static void short_logs_add_up_like_a_long_one(void **state)
{
    (void)state;
    struct hl_sample_log sum = {0};
    uint64_t truth[SETS + 1] = {0};
    uint32_t numbers[RECORDS];
    for (uint32_t record = 0; record < RECORDS; record++)
        numbers[record] = record ^ 1; /* within its set */
    for (unsigned i = 1, seed = 3; i <= 10000; i++) {
        struct hl_sample_log log = {.random = i};
        add_samples(&log, 3, truth, &seed);
        hl_log_merge(&sum, &log, numbers);
        hl_sample_log_free(&log);
    }
    assert_int_equal(sum.samples, 30000);
    assert_true(error_of(&sum, truth) < 0.06);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_samples_are_counted_exactly),
        cmocka_unit_test(many_are_estimated_in_bounded_memory),
        cmocka_unit_test(short_logs_add_up_like_a_long_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
