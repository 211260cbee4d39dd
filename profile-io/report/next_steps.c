/* A remark has its reason only as text: the plugin's (ir/can_inline.cc, inline/, and
   core/inline_budget.c), GCC's (cif-code.def) or Clang's.  So each row of the table has phrases to
   look for, and the first row that fits is taken.  testsuite/report/next-steps.sh checks that the
   plugin has no reason without a row. */
#include "report/next_steps.h"

#include "analysis/matching.h"

#include <string.h>

enum { MAX_PHRASES = 5 };

struct row {
    const char *phrases[MAX_PHRASES];
    struct hl_next_step step;
};

#define FIXED false
#define REPLAY true

/* clang-format off */
static const struct row rows[] = {
    /* What the source or the flags rule out. */
    {{"can be interposed", "can be overwritten"},
     {"Make the callee static or hidden, or promise that no other library replaces it.",
      FIXED, "-fno-semantic-interposition"}},
    {{"is weak"},
     {"Drop the weak attribute, or let the linker settle which body is used.", FIXED, "-flto"}},
    {{"noinline"}, {"Remove the callee's noinline attribute, if it is not needed.", FIXED, NULL}},
    {{"variadic"}, {"Give the hot case a function with fixed arguments.", FIXED, NULL}},
    {{"calls setjmp", "calls alloca", "address of a label", "not inlinable"},
     {"GCC cannot inline such a body. Move the callee's hot path into a function of its own.",
      FIXED, NULL}},
    {{"GCC cannot inline"},
     {"GCC rules it out, and gives no cause. See what -fopt-info-inline-missed says of the call.",
      FIXED, NULL}},
    {{"is not optimised", "is not optimized"}, {"Compile both files with -O2.", FIXED, NULL}},
    {{"other target options", "other optimisation options", "other sanitizers",
      "attribute mismatch"},
     {"Give the caller and the callee the same options, attributes and pragmas.", FIXED, NULL}},
    {{"exception personality", "exception handling"},
     {"Compile both in one language, with the same options for exceptions.", FIXED, NULL}},
    {{"-fno-inline is given", "-fgnu-tm", "live patching"},
     {"Build without that option.", FIXED, NULL}},
    {{"COMDAT-local", "comdat-local"},
     {"The callee shares code with another constructor. Keep GCC from making it so.",
      FIXED, "-fno-declone-ctor-dtor"}},
    {{"is recursive", "recursion would", "recursive inlining"},
     {"Turn the recursion into a loop, or test for its base case before the call.", FIXED, NULL}},
    {{"unreachable"}, {"Nothing is needed: GCC has removed this call.", FIXED, NULL}},
    {{"mismatched declarations", "signature does not match"},
     {"Declare the callee, or the pointer, with the type of the definition.", FIXED, NULL}},

    /* Replay. */
    {{"a replayed remark refuses"}, {"Delete that remark from the replayed file.", FIXED, NULL}},
    {{"reached the size limit"}, {"Raise param=replay-max-size.", FIXED, NULL}},
    {{"no remark asks"}, {"Add a remark for it, or drop replay-fallback=never.", REPLAY, NULL}},

    /* Indirect calls. */
    {{"does not override"}, {"The profile is stale here; record again.", FIXED, NULL}},
    {{"most frequent targets"},
     {"The calls are spread too thin. Group the work by target, or see param=promote-max-targets "
      "and param=promote-min-total-fraction.", FIXED, NULL}},
    {{"comparison would cost"},
     {"A test for this target would be mispredicted too often. Group the work by target, or "
      "promote it anyway.", REPLAY, NULL}},
    {{"not tried"},
     {"Build with profile=, and without promote=off. The plugin then promotes the frequent "
      "targets, or says why not.", FIXED, NULL}},

    /* The user's own limits. */
    {{"leaves the call to GCC", " is given"},
     {"Build without that option, or overrule it for this call.", REPLAY, NULL}},
    {{"parameters allow", "parameter allows"},
     {"Raise or drop that --param in your flags, or overrule it for this call.", REPLAY, NULL}},
    {{"optimised for size", "options that the caller lacks"},
     {"Compile both files with the same options, or overrule this for the one call.",
      REPLAY, NULL}},

    /* The judgements of the profile's inliner. */
    {{"too large for how often"},
     {"Force it, or raise param=inline-growth-per-hot-count and lower "
      "param=inline-min-benefit-fraction for all calls.", REPLAY, NULL}},
    {{"callee is too large"},
     {"Move the callee's rare paths out of it, force this call, or raise the limit for all.",
      REPLAY, "param=inline-max-growth="}},
    {{"caller's size budget", "caller`s size budget"},
     {"Force it, or raise param=inline-function-growth for all callers.", REPLAY, NULL}},
    {{"unit's size budget", "unit`s size budget"},
     {"Force it, or raise param=inline-unit-growth.", REPLAY, NULL}},
    {{"may be recursive"},
     {"Force it, if the caller does not recur deeply: each level would take more stack.",
      REPLAY, NULL}},
    {{"stack frame would grow", "large-stack-frame"},
     {"Force it, or raise --param large-stack-frame, if the stack has room.", REPLAY, NULL}},
    {{"more registers"},
     {"The caller's other paths would get slower. Force it only to measure that.", REPLAY, NULL}},
    {{"only a guess"},
     {"Record for longer, or count exactly, so that the call is measured. Or force it.",
      REPLAY, NULL}},
    {{"is not hot"}, {"Force it, or lower param=inline-min-hot-fraction.", REPLAY, NULL}},
};

/* GCC's limits decide only what the profile's inliner has passed over.  With a profile, raising one
   would backfire, because the plugin obeys the limits that the user gives. */
static const struct row rows_without_profile[] = {
    {{"max-inline-insns-auto"},
     {"Build with profile=, force this call, or raise the limit for all.",
      REPLAY, "--param=max-inline-insns-auto="}},
    {{"max-inline-insns-single"},
     {"Build with profile=, force this call, or raise the limit for all.",
      REPLAY, "--param=max-inline-insns-single="}},
};
static const struct row rows_with_profile[] = {
    {{"limit reached", "code size would grow"},
     {"The profile's inliner left it to GCC, as it does with rare calls. Force it, or lower "
      "param=inline-min-hot-fraction.", REPLAY, NULL}},
};

static const struct hl_next_step by_home[] = {
    [HL_CALLEE_IN_PROGRAM] =
        {"The callee is in another file. Compile and link both with -flto.", FIXED, "-flto"},
    [HL_CALLEE_IN_LIBRARY] = {"It is in a library, so no flag can inline it.", FIXED, NULL},
    [HL_CALLEE_UNKNOWN] =
        {"If the callee is yours, compile and link with -flto. Give the binary to set apart those "
         "in libraries.", FIXED, "-flto"},
};
/* clang-format on */

static const struct row *find_row(const struct row *table, size_t count, const char *reason)
{
    for (const struct row *row = table; reason && row < table + count; row++)
        for (size_t i = 0; i < MAX_PHRASES && row->phrases[i]; i++)
            if (strstr(reason, row->phrases[i]))
                return row;
    return NULL;
}

bool hl_lacks_body(const struct hl_remark *remark)
{
    static const struct row row = {
        .phrases = {"body not available", "body is not available", "definition is unavailable"}};
    return find_row(&row, 1, remark->reason);
}

/* A function's call of the part that GCC has split off it is no recursion. */
static bool is_recursive(const struct hl_remark *remark)
{
    bool is_part = hl_is_split_part(remark->callee);
    for (size_t i = is_part; i < remark->context.count; i++)
        if (hl_may_be_same_function(remark->context.items[i].function, remark->callee))
            return true;
    return is_part ? !strcmp(remark->caller, remark->callee)
                   : hl_may_be_same_function(remark->caller, remark->callee);
}

static struct hl_next_step step_for_reason(const struct hl_remark *remark, enum hl_callee_home home,
                                           bool had_profile)
{
    if (hl_lacks_body(remark) || home == HL_CALLEE_IN_LIBRARY)
        return by_home[home];
    const struct row *row = find_row(rows, HL_LENGTH(rows), remark->reason);
    if (!row)
        row = had_profile
                  ? find_row(rows_with_profile, HL_LENGTH(rows_with_profile), remark->reason)
                  : find_row(rows_without_profile, HL_LENGTH(rows_without_profile), remark->reason);
    return row ? row->step : (struct hl_next_step){"Force it by replay.", REPLAY, NULL};
}

/* The remark that we would offer holds in all copies, and replay refuses those that recur. */
struct hl_next_step hl_next_step(const struct hl_decision *decision, enum hl_callee_home home,
                                 bool had_profile)
{
    struct hl_next_step step = step_for_reason(decision->items->remark, home, had_profile);
    HL_EACH(copy, *decision)
        if (step.can_replay && is_recursive(copy->remark))
            return find_row(rows, HL_LENGTH(rows), "is recursive")->step;
    return step;
}
