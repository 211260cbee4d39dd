/* The estimate of a recording's overlap, against a workload whose true shares are known. */
#include "analysis/convergence.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

enum { LOOPS = 200, ITERATIONS = 500, TRIALS = 20 };

/* Each sample stays in one of many loops that are equally hot.  Returns the true overlap. */
static double record(size_t samples, unsigned seed, struct hl_convergence *estimate)
{
    struct hl_recording recording = {0};
    struct hl_object *object = hl_recording_object(&recording, "app", "");
    object->log.random = seed;
    for (size_t i = 0; i < samples; i++) {
        uint64_t start = UINT64_C(100) * (1 + rand_r(&seed) % LOOPS);
        struct hl_branch branch = {start + 9, start, start + 9, .count = ITERATIONS};
        struct hl_touch touch = {hl_object_add_branch(object, branch), ITERATIONS};
        hl_log_sample(&object->log, &touch, 1, 1);
    }
    double overlap = 0;
    HL_EACH(branch, object->branches)
        overlap += fmin((double)branch->count / ITERATIONS / (double)samples, 1.0 / LOOPS);
    *estimate = hl_convergence_of(&recording);
    hl_recording_free(&recording);
    return overlap;
}

static void the_estimate_follows_the_truth(void **state)
{
    (void)state;
    struct hl_convergence estimate;
    for (size_t samples = LOOPS / 2; samples < (size_t)200 * LOOPS; samples *= 4) {
        double error = 0, estimated = 0;
        for (unsigned seed = 1; seed <= TRIALS; seed++) {
            error += 1 - record(samples, seed, &estimate);
            estimated += 1 - estimate.overlap;
        }
        assert_in_range(100 * estimated / error, 85, 115);
    }
}

static void the_factor_leads_to_a_good_overlap(void **state)
{
    (void)state;
    const size_t samples = (size_t)5 * LOOPS;
    struct hl_convergence estimate;
    assert_true(record(samples, 1, &estimate) < 0.9);
    double overlap = record((size_t)((double)samples * estimate.factor), 2, &estimate);
    assert_true(fabs(overlap - HL_GOOD_OVERLAP) < 0.01);
}

static void one_sample_or_none_says_nothing(void **state)
{
    (void)state;
    struct hl_convergence estimate;
    for (size_t samples = 0; samples < 2; samples++) {
        record(samples, 1, &estimate);
        assert_true(estimate.overlap == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_follows_the_truth),
        cmocka_unit_test(the_factor_leads_to_a_good_overlap),
        cmocka_unit_test(one_sample_or_none_says_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
