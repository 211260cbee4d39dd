/* What a user can do about each reason for which a call is not inlined. */
#ifndef HOTLINE_REPORT_NEXT_STEPS_H
#define HOTLINE_REPORT_NEXT_STEPS_H

#include "report/callees.h"
#include "report/decisions.h"

struct hl_next_step {
    const char *advice; /* one or two sentences */
    bool can_replay;    /* the reason is a judgement, which a replayed remark overrules */

    /* What to add to the flags, or NULL.  One that ends in "=" takes the call's cost, plus 1. */
    const char *option;
};

/* For a refusal, in a build that had a profile or not. */
struct hl_next_step hl_next_step(const struct hl_decision *decision, enum hl_callee_home home,
                                 bool had_profile);

/* Whether the reason is that the compiler had no body for the callee. */
bool hl_lacks_body(const struct hl_remark *remark);

#endif
