/* Which calls are worth inlining by their counts, and in what order.

   Inlining saves some time on each call that is made, and costs code once.  So a call's benefit is
   its count times that saving, divided by the size that it adds to the unit, and the call is
   inlined if that reaches `min_benefit`.  With a hot count of 6,000 and the default of 60 units of
   growth per hot count, a call with the usual saving that ran 3,000 times may add 30 units.  One
   that ran 30,000 times may add 300, and so may one that ran 3,000 times and saves ten times as
   much.  There are also caps on the growth for one call, one function and the unit.

   This is the greedy solution of a knapsack problem, as in Scheifler, "An Analysis of Inline
   Substitution for a Structured Programming Language" (CACM, 1977).  But the inliner cannot simply
   take the best call of the whole unit first, because it has to visit callers before their callees.
   The first functions could then spend what later ones need more.  So before it starts,
   `min_benefit` is raised to where the sorted calls would exhaust their share of the budget.

   Sizes are in the units of GCC's inliner, and counts are scaled. */
#ifndef HOTLINE_PLUGIN_CORE_INLINE_BUDGET_H
#define HOTLINE_PLUGIN_CORE_INLINE_BUDGET_H

#include "core/thresholds.h"

struct hl_inline_budget {
    const struct hl_params *params;
    double min_count;       /* rarer calls are left to GCC */
    double min_benefit;     /* the time that a call must save for each unit of size that it adds */
    int64_t unit, function; /* the growth that is left */
    int64_t unit_size, spent; /* the unit's size at the start, and its growth since */
};

struct hl_inline_candidate {
    double count;
    int64_t growth;      /* of the caller */
    int64_t unit_growth; /* less than that, if the out-of-line callee goes away */
    double saving;       /* of time, on each call */
};

/* `total_count` is that of the whole profile.  The parameters are borrowed. */
struct hl_inline_budget hl_inline_budget_for(int64_t unit_size, double total_count,
                                             const struct hl_thresholds *thresholds,
                                             const struct hl_params *params);

/* `calls` are the unit's candidates before any inlining.  This sorts them. */
void hl_inline_budget_raise_min_benefit(struct hl_inline_budget *budget,
                                        struct hl_inline_candidate *calls, size_t count);

/* Starts on the next function. */
void hl_inline_budget_enter(struct hl_inline_budget *budget, int64_t function_size);

/* Within a function, the call with the highest priority goes first. */
double hl_inline_priority(struct hl_inline_candidate candidate);

/* If the answer is no, `reason` gets the words for a remark. */
bool hl_want_inline_p(const struct hl_inline_budget *budget, struct hl_inline_candidate candidate,
                      const char **reason);
void hl_inline_spend(struct hl_inline_budget *budget, struct hl_inline_candidate candidate);

#endif
