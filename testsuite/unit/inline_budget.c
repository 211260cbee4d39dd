/* The profile-driven inliner's arithmetic. */
#include "core/inline_budget.h"
#include "core/distribution.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define USUAL hl_default_params.inline_usual_saving

static bool want_promote(const struct hl_indirect_call *call, struct hl_share direct)
{
    return hl_want_promote_p(call, direct, USUAL, &hl_default_params);
}

static struct hl_inline_budget budget_for(int64_t unit_size, double hot_count, double total_count)
{
    struct hl_thresholds thresholds = {.inlining = hot_count / 10, .hot = hot_count};
    return hl_inline_budget_for(unit_size, total_count, &thresholds, &hl_default_params);
}

/* NULL if the call is wanted. */
static const char *refusal(const struct hl_inline_budget *budget, struct hl_inline_candidate call)
{
    const char *reason;
    return hl_want_inline_p(budget, call, &reason) ? NULL : reason;
}

static void assert_share(struct hl_share share, float count, float factor)
{
    assert_float_equal(share.count, count, 1e-3);
    assert_float_equal(share.factor, factor, 1e-6);
}

static void a_distribution_factor_is_applied_once(void **state)
{
    (void)state;
    struct hl_indirect_call call = hl_indirect_call_of(1000, 0.5);
    struct hl_share direct = hl_target_share(&call, 600);
    assert_true(want_promote(&call, direct));
    hl_promote(&call, direct);
    assert_share(direct, 300, 0.3F);
    assert_share(call.remaining, 200, 0.2F);
    assert_float_equal(call.factor, 0.5, 0); /* what an inlined target's calls are scaled by */

    direct = hl_target_share(&call, 300);
    assert_true(want_promote(&call, direct));
    hl_promote(&call, direct);
    assert_share(direct, 150, 0.15F);
    assert_share(call.remaining, 50, 0.05F);

    direct = hl_target_share(&call, 100);
    assert_true(want_promote(&call, direct));
    hl_promote(&call, direct);
    assert_share(call.remaining, 0, 0);
}

static void a_target_is_judged_within_its_duplicate(void **state)
{
    (void)state;
    struct hl_indirect_call call = hl_indirect_call_of(1000, 0.01);
    assert_true(want_promote(&call, hl_target_share(&call, 1000)));
    assert_false(want_promote(&call, hl_target_share(&call, 200)));
}

static void a_guard_has_to_pay(void **state)
{
    (void)state;
    struct hl_indirect_call call = hl_indirect_call_of(1000, 1);
    struct hl_share third = hl_target_share(&call, 333), all = hl_target_share(&call, 1000);
    assert_false(want_promote(&call, third));
    assert_true(hl_want_promote_p(&call, third, 2 * USUAL, &hl_default_params));
    assert_false(hl_want_promote_p(&call, all, 1, &hl_default_params));
}

static void at_most_three_targets_are_promoted(void **state)
{
    (void)state;
    struct hl_indirect_call call = hl_indirect_call_of(1000, 1);
    const double counts[] = {400, 300, 200};
    for (size_t i = 0; i < 3; i++)
        hl_promote(&call, hl_target_share(&call, counts[i]));
    assert_false(want_promote(&call, hl_target_share(&call, 100)));
}

static void targets_cannot_take_more_than_there_is(void **state)
{
    (void)state;
    struct hl_indirect_call call = hl_indirect_call_of(100, 1);
    assert_share(hl_target_share(&call, 5000), 100, 1);
}

static void hotter_calls_may_cost_more(void **state)
{
    (void)state;
    struct hl_inline_budget budget = budget_for(10000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    assert_non_null(refusal(&budget, (struct hl_inline_candidate){9, 1, 1, USUAL}));
    assert_non_null(refusal(&budget, (struct hl_inline_candidate){100, 100, 100, USUAL}));
    assert_null(refusal(&budget, (struct hl_inline_candidate){1e5, 100, 100, USUAL}));
    assert_non_null(refusal(&budget, (struct hl_inline_candidate){1e9, 5000, 5000, USUAL}));
    assert_true(hl_inline_priority((struct hl_inline_candidate){100, 10, 10, USUAL}) >
                hl_inline_priority((struct hl_inline_candidate){200, 50, 50, USUAL}));
}

static void so_may_calls_that_save_more(void **state)
{
    (void)state;
    struct hl_inline_budget budget = budget_for(10000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    assert_non_null(refusal(&budget, (struct hl_inline_candidate){100, 100, 100, USUAL}));
    assert_null(refusal(&budget, (struct hl_inline_candidate){100, 100, 100, 2 * USUAL}));
    assert_non_null(refusal(&budget, (struct hl_inline_candidate){1e9, 100, -5, -1}));
}

static void a_flat_profile_does_not_make_every_call_worth_it(void **state)
{
    (void)state;
    const struct hl_inline_candidate call = {200, 50, 50, USUAL};
    struct hl_inline_budget peaked = budget_for(10000, 100, 1e6),
                            flat = budget_for(10000, 100, 1e8);
    hl_inline_budget_enter(&peaked, 100);
    hl_inline_budget_enter(&flat, 100);
    assert_null(refusal(&peaked, call));
    assert_non_null(refusal(&flat, call));
}

static const char *spend_all(struct hl_inline_budget *budget)
{
    const struct hl_inline_candidate call = {1e9, 100, 100, USUAL};
    while (!refusal(budget, call))
        hl_inline_spend(budget, call);
    return refusal(budget, call);
}

static void budgets_run_out(void **state)
{
    (void)state;
    struct hl_inline_budget budget = budget_for(1000000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    assert_string_equal(spend_all(&budget), "the caller's size budget is spent");
    hl_inline_budget_enter(&budget, 1000000);
    assert_string_equal(spend_all(&budget), "the unit's size budget is spent");
    assert_null(refusal(&budget, (struct hl_inline_candidate){1e9, -2, -2, USUAL}));
}

static void the_best_calls_set_the_minimum_benefit(void **state)
{
    (void)state;
    struct hl_inline_candidate calls[100];
    for (int i = 0; i < 100; i++)
        calls[i] = (struct hl_inline_candidate){1000.0 * (i + 1), 100, 100, USUAL};
    struct hl_inline_budget budget = budget_for(16000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    const struct hl_inline_candidate middling = calls[69], good = calls[85];
    assert_null(refusal(&budget, middling));
    hl_inline_budget_raise_min_benefit(&budget, calls, 100);
    assert_non_null(refusal(&budget, middling));
    assert_null(refusal(&budget, good));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_distribution_factor_is_applied_once),
        cmocka_unit_test(a_target_is_judged_within_its_duplicate),
        cmocka_unit_test(a_guard_has_to_pay),
        cmocka_unit_test(at_most_three_targets_are_promoted),
        cmocka_unit_test(targets_cannot_take_more_than_there_is),
        cmocka_unit_test(hotter_calls_may_cost_more),
        cmocka_unit_test(so_may_calls_that_save_more),
        cmocka_unit_test(a_flat_profile_does_not_make_every_call_worth_it),
        cmocka_unit_test(budgets_run_out),
        cmocka_unit_test(the_best_calls_set_the_minimum_benefit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
