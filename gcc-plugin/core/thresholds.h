/* The scale of counts inside the compiler, and the thresholds on that scale.

   GCC's counts are integers, and it compiles code with a count of 0 or 1 for size.  Code that
   training missed has to stay above that, and yet below all code that ran.  So every count in the
   profile is multiplied by `count_scale`, which leaves room below a count of 1 for the prior.

   The scale is as large as HL_MAX_COUNT allows, up to 4,194,304.  If it is 50,000, a block that the
   profile counted 7 times has 350,000 in GCC's dumps, and one that is known to be cold has 500.

   Everything here follows from the profile's summary and the parameters alone, so every process of
   a build arrives at the same values. */
#ifndef HOTLINE_PLUGIN_CORE_THRESHOLDS_H
#define HOTLINE_PLUGIN_CORE_THRESHOLDS_H

#include "core/params.h"
#include "model/profile.h"

/* The scaled count with which the prior enters code that is known to be cold. */
enum { HL_PRIOR = 1024 };

/* No scaled count is larger.  To divide two counts, GCC multiplies one by 2^27 in 64 bits, and does
   not check for overflow (probability_in in its profile-count.h).  This leaves it a factor of 2. */
#define HL_MAX_COUNT 0x1p36

struct hl_thresholds {
    double count_scale; /* what a count of 1 in the file becomes */
    double never_ran;   /* below this, the evidence is strong that code does not run */
    double unseen;      /* the most that the prior gives to code that training missed */
    double warm;        /* from here on, a function is placed with the hot code */
    double inlining;    /* from here on, the profile's inliner considers a call */
    double hot;         /* from here on, code gets the optimisations that make it larger */
};

struct hl_thresholds hl_thresholds_for(const struct hl_summary *summary, bool exact,
                                       const struct hl_params *params);

/* Each threshold as GCC's dumps show counts, and as the profile has them. */
void hl_thresholds_dump(FILE *stream, const struct hl_thresholds *thresholds);

#endif
