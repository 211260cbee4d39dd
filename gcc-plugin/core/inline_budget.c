#include "core/inline_budget.h"

#include "support/memory.h"

#include <math.h>

static int64_t allowance(int64_t size, int64_t percent, int64_t floor)
{
    int64_t growth = size * percent / 100;
    return growth > floor ? growth : floor;
}

struct hl_inline_budget hl_inline_budget_for(int64_t unit_size, double total_count,
                                             const struct hl_thresholds *thresholds,
                                             const struct hl_params *params)
{
    return (struct hl_inline_budget){
        .params = params,
        .min_count = thresholds->inlining,
        .min_benefit = params->inline_usual_saving *
                       fmax(thresholds->hot / params->inline_growth_per_hot_count,
                            total_count * params->inline_min_benefit_fraction),
        .unit = allowance(unit_size, params->inline_unit_growth, params->inline_unit_min_growth),
        .unit_size = unit_size};
}

void hl_inline_budget_enter(struct hl_inline_budget *budget, int64_t function_size)
{
    budget->function = allowance(function_size, budget->params->inline_function_growth,
                                 budget->params->inline_function_min_growth);
}

static double benefit_of(struct hl_inline_candidate candidate)
{
    return candidate.count * candidate.saving / fmax((double)candidate.unit_growth, 1);
}

static int highest_benefit_first(const void *left, const void *right)
{
    const struct hl_inline_candidate *a = left, *b = right;
    return HL_COMPARE(benefit_of(*b), benefit_of(*a));
}

void hl_inline_budget_raise_min_benefit(struct hl_inline_budget *budget,
                                        struct hl_inline_candidate *calls, size_t count)
{
    hl_sort(calls, count, sizeof *calls, highest_benefit_first);
    int64_t left = budget->unit * budget->params->inline_visible_percent / 100;
    for (size_t i = 0; i < count && left >= 0; i++) {
        if (calls[i].unit_growth > 0 && calls[i].growth <= budget->params->inline_max_growth)
            left -= calls[i].unit_growth;
        if (left < 0)
            budget->min_benefit = fmax(budget->min_benefit, benefit_of(calls[i]));
    }
}

double hl_inline_priority(struct hl_inline_candidate candidate)
{
    return candidate.count * candidate.saving / fmax((double)candidate.growth, 1);
}

bool hl_want_inline_p(const struct hl_inline_budget *budget, struct hl_inline_candidate candidate,
                      const char **reason)
{
    if (candidate.count < budget->min_count)
        *reason = "the call is not hot";
    else if (candidate.growth > budget->params->inline_max_growth)
        *reason = "the callee is too large";
    else if (candidate.saving <= 0)
        *reason = "the caller would have to save more registers than the call is worth";
    else if (candidate.unit_growth > 0 && benefit_of(candidate) < budget->min_benefit)
        *reason = "the callee is too large for how often the call runs";
    else if (candidate.growth > 0 && candidate.growth > budget->function)
        *reason = "the caller's size budget is spent";
    else if (candidate.unit_growth > 0 && candidate.unit_growth > budget->unit)
        *reason = "the unit's size budget is spent";
    else
        return true;
    return false;
}

void hl_inline_spend(struct hl_inline_budget *budget, struct hl_inline_candidate candidate)
{
    budget->function -= candidate.growth;
    budget->unit -= candidate.unit_growth;
    budget->spent += candidate.unit_growth;
}
