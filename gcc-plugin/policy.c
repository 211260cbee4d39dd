#include "policy.h"

#include "support/memory.h"

#include <math.h>

/* docs/inlining.md explains these. */
static const struct {
    double least_share_of_hot;
    double growth_per_hot_count; /* a call that is just hot may add this much, and so on up to... */
    int64_t growth;              /* ...this */
    double least_price;          /* as a share of all counts, for profiles with no hot spot */
    int64_t function_percent, function_floor;
    int64_t unit_percent, unit_floor;
    double share_of_left, share_of_copy; /* a promoted target has at least these */
} limits = {
    .least_share_of_hot = 0.1,
    .growth_per_hot_count = 60,
    .growth = 400,
    .least_price = 4e-7,
    .function_percent = 200,
    .function_floor = 1500,
    .unit_percent = 25,
    .unit_floor = 2000,
    .share_of_left = 0.3,
    .share_of_copy = 0.05,
};

static int64_t allowance(int64_t size, int64_t percent, int64_t floor)
{
    int64_t growth = size * percent / 100;
    return growth > floor ? growth : floor;
}

double hl_least_inlined_count(double hot_count)
{
    return fmax(hot_count * limits.least_share_of_hot, 1);
}

struct hl_inline_budget hl_inline_budget_for(int64_t unit_size, double hot_count, double all_counts)
{
    return (struct hl_inline_budget){
        .least_count = hl_least_inlined_count(hot_count),
        .price = fmax(hot_count / limits.growth_per_hot_count, all_counts * limits.least_price),
        .unit = allowance(unit_size, limits.unit_percent, limits.unit_floor),
        .unit_size = unit_size};
}

void hl_inline_budget_enter(struct hl_inline_budget *budget, int64_t function_size)
{
    budget->function = allowance(function_size, limits.function_percent, limits.function_floor);
}

static double offer_of(struct hl_inline_candidate candidate)
{
    return candidate.count / fmax((double)candidate.unit_growth, 1);
}

static int highest_offer_first(const void *left, const void *right)
{
    const struct hl_inline_candidate *a = left, *b = right;
    return HL_COMPARE(offer_of(*b), offer_of(*a));
}

void hl_inline_budget_ration(struct hl_inline_budget *budget, struct hl_inline_candidate *calls,
                             size_t count)
{
    hl_sort(calls, count, sizeof *calls, highest_offer_first);
    int64_t left = budget->unit / 2;
    for (size_t i = 0; i < count && left >= 0; i++) {
        if (calls[i].unit_growth > 0 && calls[i].growth <= limits.growth)
            left -= calls[i].unit_growth;
        if (left < 0)
            budget->price = fmax(budget->price, offer_of(calls[i]));
    }
}

double hl_inline_priority(struct hl_inline_candidate candidate)
{
    return candidate.count / fmax((double)candidate.growth, 1);
}

const char *hl_inline_objection(const struct hl_inline_budget *budget,
                                struct hl_inline_candidate candidate)
{
    if (candidate.count < budget->least_count)
        return "the call is not hot";
    if (candidate.growth > limits.growth)
        return "the callee is too large";
    if (candidate.unit_growth > 0 && offer_of(candidate) < budget->price)
        return "the callee is too large for how often the call runs";
    if (candidate.growth > 0 && candidate.growth > budget->function)
        return "the caller's size budget is spent";
    if (candidate.unit_growth > 0 && candidate.unit_growth > budget->unit)
        return "the unit's size budget is spent";
    return NULL;
}

void hl_inline_spend(struct hl_inline_budget *budget, struct hl_inline_candidate candidate)
{
    budget->function -= candidate.growth;
    budget->unit -= candidate.unit_growth;
    budget->spent += candidate.unit_growth;
}

struct hl_indirect_copy hl_indirect_copy_of(double site_count, double factor)
{
    return (struct hl_indirect_copy){site_count, factor, {site_count * factor, factor}, 0};
}

static struct hl_share share_of(const struct hl_indirect_copy *copy, double count)
{
    return (struct hl_share){count, copy->site_count > 0 ? count / copy->site_count : 0};
}

struct hl_share hl_target_share(const struct hl_indirect_copy *copy, double target_count)
{
    return share_of(copy, fmin(target_count * copy->factor, copy->left.count));
}

bool hl_worth_promoting(const struct hl_indirect_copy *copy, struct hl_share direct)
{
    return copy->promoted < HL_MAX_PROMOTIONS && direct.count > 0 &&
           direct.count >= limits.share_of_left * copy->left.count &&
           direct.count >= limits.share_of_copy * copy->site_count * copy->factor;
}

void hl_promote(struct hl_indirect_copy *copy, struct hl_share direct)
{
    copy->left = share_of(copy, copy->left.count - direct.count);
    copy->promoted++;
}
