/* The profile-driven inliner's arithmetic. */
#include "policy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void assert_share(struct hl_share share, float count, float factor)
{
    assert_float_equal(share.count, count, 1e-3);
    assert_float_equal(share.factor, factor, 1e-6);
}

static void a_copys_share_is_applied_once(void **state)
{
    (void)state;
    struct hl_indirect_copy copy = hl_indirect_copy_of(1000, 0.5);
    struct hl_share direct = hl_target_share(&copy, 600);
    assert_true(hl_worth_promoting(&copy, direct));
    hl_promote(&copy, direct);
    assert_share(direct, 300, 0.3F);
    assert_share(copy.left, 200, 0.2F);
    assert_float_equal(copy.factor, 0.5, 0); /* what an inlined target's calls are scaled by */

    direct = hl_target_share(&copy, 300);
    assert_true(hl_worth_promoting(&copy, direct));
    hl_promote(&copy, direct);
    assert_share(direct, 150, 0.15F);
    assert_share(copy.left, 50, 0.05F);

    direct = hl_target_share(&copy, 100);
    assert_true(hl_worth_promoting(&copy, direct));
    hl_promote(&copy, direct);
    assert_share(copy.left, 0, 0);
}

static void a_target_is_judged_within_its_copy(void **state)
{
    (void)state;
    struct hl_indirect_copy copy = hl_indirect_copy_of(1000, 0.01);
    assert_true(hl_worth_promoting(&copy, hl_target_share(&copy, 1000)));
    assert_false(hl_worth_promoting(&copy, hl_target_share(&copy, 200)));
}

static void at_most_three_targets_are_promoted(void **state)
{
    (void)state;
    struct hl_indirect_copy copy = hl_indirect_copy_of(1000, 1);
    const double counts[] = {400, 300, 200};
    for (size_t i = 0; i < 3; i++)
        hl_promote(&copy, hl_target_share(&copy, counts[i]));
    assert_false(hl_worth_promoting(&copy, hl_target_share(&copy, 100)));
}

static void targets_cannot_take_more_than_there_is(void **state)
{
    (void)state;
    struct hl_indirect_copy copy = hl_indirect_copy_of(100, 1);
    assert_share(hl_target_share(&copy, 5000), 100, 1);
}

static void hotter_calls_may_cost_more(void **state)
{
    (void)state;
    struct hl_inline_budget budget = hl_inline_budget_for(10000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    assert_non_null(hl_inline_objection(&budget, (struct hl_inline_candidate){9, 1, 1}));
    assert_non_null(hl_inline_objection(&budget, (struct hl_inline_candidate){100, 100, 100}));
    assert_null(hl_inline_objection(&budget, (struct hl_inline_candidate){1e5, 100, 100}));
    assert_non_null(hl_inline_objection(&budget, (struct hl_inline_candidate){1e9, 5000, 5000}));
    assert_true(hl_inline_priority((struct hl_inline_candidate){100, 10, 10}) >
                hl_inline_priority((struct hl_inline_candidate){200, 50, 50}));
}

static void a_flat_profile_does_not_make_every_call_worth_it(void **state)
{
    (void)state;
    const struct hl_inline_candidate call = {200, 50, 50};
    struct hl_inline_budget peaked = hl_inline_budget_for(10000, 100, 1e6),
                            flat = hl_inline_budget_for(10000, 100, 1e8);
    hl_inline_budget_enter(&peaked, 100);
    hl_inline_budget_enter(&flat, 100);
    assert_null(hl_inline_objection(&peaked, call));
    assert_non_null(hl_inline_objection(&flat, call));
}

static const char *spend_all(struct hl_inline_budget *budget)
{
    const struct hl_inline_candidate call = {1e9, 100, 100};
    while (!hl_inline_objection(budget, call))
        hl_inline_spend(budget, call);
    return hl_inline_objection(budget, call);
}

static void budgets_run_out(void **state)
{
    (void)state;
    struct hl_inline_budget budget = hl_inline_budget_for(1000000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    assert_string_equal(spend_all(&budget), "the caller's size budget is spent");
    hl_inline_budget_enter(&budget, 1000000);
    assert_string_equal(spend_all(&budget), "the unit's size budget is spent");
    assert_null(hl_inline_objection(&budget, (struct hl_inline_candidate){1e9, -2, -2}));
}

static void the_best_calls_set_the_price(void **state)
{
    (void)state;
    struct hl_inline_candidate calls[100];
    for (int i = 0; i < 100; i++)
        calls[i] = (struct hl_inline_candidate){1000.0 * (i + 1), 100, 100};
    struct hl_inline_budget budget = hl_inline_budget_for(16000, 100, 1e6);
    hl_inline_budget_enter(&budget, 100);
    const struct hl_inline_candidate middling = calls[69], good = calls[85];
    assert_null(hl_inline_objection(&budget, middling));
    hl_inline_budget_ration(&budget, calls, 100);
    assert_non_null(hl_inline_objection(&budget, middling));
    assert_null(hl_inline_objection(&budget, good));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copys_share_is_applied_once),
        cmocka_unit_test(a_target_is_judged_within_its_copy),
        cmocka_unit_test(at_most_three_targets_are_promoted),
        cmocka_unit_test(targets_cannot_take_more_than_there_is),
        cmocka_unit_test(hotter_calls_may_cost_more),
        cmocka_unit_test(a_flat_profile_does_not_make_every_call_worth_it),
        cmocka_unit_test(budgets_run_out),
        cmocka_unit_test(the_best_calls_set_the_price),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
