/* The scale of counts inside the compiler, and the thresholds on that scale.

   Counts are scaled up, which leaves room below a count of 1 for code that training missed.  All of
   this follows from the profile's summary alone, so every process of a build derives the same. */
#ifndef HOTLINE_PLUGIN_THRESHOLDS_H
#define HOTLINE_PLUGIN_THRESHOLDS_H

#include "model/profile.h"

/* The entry count of the prior: an imaginary call of each function that follows GCC's static
   guesses.  It is as much as one sampled count, and far less than one exact count. */
enum { HL_PRIOR = 1000 };

struct hl_thresholds {
    double unit;     /* what a count of 1 in the file becomes */
    double unseen;   /* below this, code never ran; zero for samples, which cannot tell */
    double warm;     /* below this, code is not worth a place among the hot code */
    double inlining; /* from here on, the plugin's inliner looks at a call */
    double hot;      /* from here on, code gets optimisations that make it larger */
};

struct hl_thresholds hl_thresholds_for(const struct hl_summary *summary, bool exact);

#endif
