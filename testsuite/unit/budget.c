/* In a simulated recording, sampling costs its share and no more. */
#include "record/budget.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { KERNEL_TICK = 4000000 };

/* Times are in nanoseconds. */
struct program {
    double tick_cost, user_part;
    double fixed_cost, other_share; /* at the start, and all along */
};

/* Returns the cost of a minute at a share of 1%, in hundredths of that share. */
static unsigned cost_of(struct program program)
{
    const double share = 0.01;
    struct hl_budget budget = hl_budget_for(share, KERNEL_TICK);
    double spent = program.fixed_cost;
    while (budget.program_time < 60e9) {
        double user_time = KERNEL_TICK / hl_budget_chance(&budget);
        struct hl_tick_totals tick = {.ticks = 1,
                                      .cpu_time = (uint64_t)(user_time / program.user_part),
                                      .user_time = (uint64_t)user_time};
        hl_budget_charge(&budget, &tick, (uint64_t)program.tick_cost);
        spent += program.tick_cost + program.other_share * (double)tick.cpu_time;
        hl_budget_review(&budget, (uint64_t)spent);
    }
    return (unsigned)(100 * (spent + budget.in_program) / (share * budget.program_time));
}

static void the_period_follows_the_cost_of_a_tick(void **state)
{
    (void)state;
    assert_in_range(cost_of((struct program){.tick_cost = 60e3, .user_part = 1}), 90, 100);
    assert_in_range(cost_of((struct program){.tick_cost = 500e3, .user_part = 1}), 90, 101);
}

static void time_in_the_kernel_adds_to_the_budget(void **state)
{
    (void)state;
    assert_in_range(cost_of((struct program){.tick_cost = 120e3, .user_part = 0.4}), 90, 100);
}

static void other_costs_are_paid_off(void **state)
{
    (void)state;
    assert_in_range(cost_of((struct program){120e3, 1, .fixed_cost = 100e6}), 90, 101);
    assert_in_range(cost_of((struct program){120e3, 1, .other_share = 0.003}), 90, 110);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_period_follows_the_cost_of_a_tick),
        cmocka_unit_test(time_in_the_kernel_adds_to_the_budget),
        cmocka_unit_test(other_costs_are_paid_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
