/* Which code is hot: the fewest bytes that hold a given share of the counts. */
#ifndef LDGEN_HOT_H
#define LDGEN_HOT_H

#include "weigh.h"

/* The share that LLVM's and the plugin's thresholds for hot code are based on too. */
#define DEFAULT_HOT_PERCENT 99.0

/* Returns the units with the most counts per byte that together have `percent` of all counts.  The
   caller frees the items. */
unit_list hottest_units(const struct program *whole, const struct weights *weights, double percent);

/* Sorts units of code by keys[unit], the highest first.  Ties are broken by name. */
void sort_by_falling_key(const struct program *program, const double *keys, unit_list *units);

#endif
