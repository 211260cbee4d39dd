/* What ldgen tells the user about its work. */
#ifndef LDGEN_SUMMARY_H
#define LDGEN_SUMMARY_H

#include "resolve.h"
#include "write.h"

/* Says how many of the names were matched, and why the others were not.  `kind` is the word for the
   names, such as "traced" or "profiled".  Returns false if none was matched. */
bool report_matching(const struct resolution *resolution, const char *kind);

/* Says how many of a profile's counts were given to some unit. */
void report_coverage(double found, double total);

/* Says which inputs were of no use, and why.  Among several modules, a link's shared libraries are
   to be expected. */
void report_inputs(const struct program *program, bool is_only_module);

/* Says what was ordered, and what kept the order from being better. */
void report_layout(const struct program *program, const struct layout *layout, enum format format);

#endif
