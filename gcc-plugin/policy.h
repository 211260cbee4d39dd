/* The arithmetic of the profile-driven inliner: which calls are worth their code, in what order,
   and how a call's count is shared out among promoted targets.  Sizes are in GCC's units, which
   are roughly instructions. */
#ifndef HOTLINE_PLUGIN_POLICY_H
#define HOTLINE_PLUGIN_POLICY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hl_inline_budget {
    double least_count;       /* calls made less often are left to GCC */
    double price;             /* the count that a call needs for each unit that it adds */
    int64_t unit, function;   /* the growth that is left */
    int64_t unit_size, spent; /* the size at the start, and the growth since */
};

double hl_least_inlined_count(double hot_count);
struct hl_inline_budget hl_inline_budget_for(int64_t unit_size, double hot_count,
                                             double all_counts);
void hl_inline_budget_enter(struct hl_inline_budget *budget, int64_t function_size);

struct hl_inline_candidate {
    double count;
    int64_t growth;      /* of the caller */
    int64_t unit_growth; /* less than that, if the callee's own body goes away */
};

/* Functions have their turns callers first, so the first could spend what a later one needs more.
   This raises the price until the unit's calls leave enough for those that inlining will reveal.
   It sorts them. */
void hl_inline_budget_ration(struct hl_inline_budget *budget, struct hl_inline_candidate *calls,
                             size_t count);

/* Higher goes first. */
double hl_inline_priority(struct hl_inline_candidate candidate);

/* Why the call should stay a call, or NULL. */
const char *hl_inline_objection(const struct hl_inline_budget *budget,
                                struct hl_inline_candidate candidate);
void hl_inline_spend(struct hl_inline_budget *budget, struct hl_inline_candidate candidate);

/* A part of a call site's count.  When a site is duplicated or promoted, each call that comes of it
   has a distribution factor: its count over the count that the profile gives the whole site. */
struct hl_share {
    double count, factor;
};

/* One copy of an indirect call, while its targets are promoted one by one. */
struct hl_indirect_copy {
    double site_count;
    double factor;        /* before any promotion; also that of an inlined target's calls */
    struct hl_share left; /* what still goes through the pointer */
    unsigned promoted;
};
enum { HL_MAX_PROMOTIONS = 3 };

struct hl_indirect_copy hl_indirect_copy_of(double site_count, double factor);

/* The direct call that a target with this count in the profile would become. */
struct hl_share hl_target_share(const struct hl_indirect_copy *copy, double target_count);

/* Judges by the target's part of this copy's calls, so the factor makes no difference. */
bool hl_worth_promoting(const struct hl_indirect_copy *copy, struct hl_share direct);
void hl_promote(struct hl_indirect_copy *copy, struct hl_share direct);

#endif
