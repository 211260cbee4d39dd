/* The interval of a median holds as often as it claims to, and a verdict says no more than it
 * shows. */
#include "optimize/verdict.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* The ranks are those of the sign test's tables, at 1% on both sides. */
static void bounds_are_those_of_the_sign_test(void **state)
{
    static const unsigned ranks[][2] = {{8, 1}, {11, 1}, {12, 2}, {20, 4}, {50, 16}, {100, 37}};
    double values[100];
    (void)state;
    for (size_t i = 0; i < HL_LENGTH(ranks); i++) {
        unsigned count = ranks[i][0];
        for (unsigned rank = 0; rank < count; rank++)
            values[rank] = count - rank;
        struct hl_estimate estimate = hl_estimate_median(values, count);
        assert_int_equal(estimate.low, ranks[i][1]);
        assert_int_equal(estimate.high, count + 1 - ranks[i][1]);
        assert_int_equal(2 * estimate.median, count + 1);
    }
}

/* The noise is Cauchy's, which has no mean at all. */
static void noise_is_rarely_taken_for_a_change(void **state)
{
    enum { RACES = 4000, MOST_ROUNDS = 200 };
    unsigned short seed[3] = {1, 2, 3};
    unsigned wrong = 0;
    (void)state;
    for (unsigned race = 0; race < RACES; race++) {
        double saved[MOST_ROUNDS];
        size_t rounds = HL_FEWEST_VALUES + race % (MOST_ROUNDS - HL_FEWEST_VALUES);
        for (size_t i = 0; i < rounds; i++)
            saved[i] = 50 * tan(M_PI * (erand48(seed) - 0.5));
        wrong += hl_outcome_of(hl_estimate_median(saved, rounds)) != HL_NO_GAIN;
    }
    assert_in_range(wrong, 1, RACES / 100);
}

static void expect(const char *expected, struct hl_estimate saved, struct hl_times times,
                   struct hl_user_time user_time)
{
    char *verdict = hl_verdict(saved, times, &user_time);
    assert_string_equal(verdict, expected);
    free(verdict);
}

static void verdicts(void **state)
{
    const struct hl_times busy = {1, 1, 0};
    const struct hl_user_time own = {0.95, 0.05, "libc.so.6", false},
                              other = {0.1, 0.9, "libc.so.6", false};
    const struct hl_estimate none = {-0.3, 0.1, 0.7};
    (void)state;
    expect("7% faster, 5 to 9", (struct hl_estimate){5.4, 7.2, 8.6}, busy, own);
    expect("1.7% faster, 1.2 to 2.2", (struct hl_estimate){1.25, 1.7, 2.11}, busy, own);
    expect("4% slower, 2 to 6", (struct hl_estimate){-5.5, -4, -2.2}, busy, own);
    expect("no gain: between 0.3% slower and 0.7% faster", none, busy, own);
    expect("no gain: between 0.2% faster and 0.6% faster", (struct hl_estimate){0.2, 0.4, 0.6},
           busy, own);
    expect("no gain beyond the noise: between 1.0% slower and 6.0% faster",
           (struct hl_estimate){-1, 3, 6}, busy, own);
    expect("no gain: 90% of the time is in libc", none, busy, other);
    expect("no gain: 90% of the time is in libc", none, (struct hl_times){1, 4, 0}, other);
    expect("no gain: 90% of the CPU time is in libc", none, (struct hl_times){3, 1, 0}, other);
    expect("no gain: 90% of the training's time is in libc", none, busy,
           (struct hl_user_time){0.1, 0.9, "libc.so.6", true});
    expect("no gain: 70% of the time is in the kernel", none, (struct hl_times){1, 0.3, 0.7}, own);
    expect("no gain: 90% of the time is spent waiting", none, (struct hl_times){1, 0.05, 0.05},
           (struct hl_user_time){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bounds_are_those_of_the_sign_test),
                                       cmocka_unit_test(noise_is_rarely_taken_for_a_change),
                                       cmocka_unit_test(verdicts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
