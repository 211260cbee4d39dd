/* The median of noisy measurements, with an interval that holds whatever their distribution. */
#ifndef HOTLINE_OPTIMIZE_ESTIMATE_H
#define HOTLINE_OPTIMIZE_ESTIMATE_H

#include <stddef.h>

/* The true median lies from `low` to `high` in 99 cases of 100. */
struct hl_estimate {
    double low, median, high;
};

/* Fewer cannot give that confidence. */
enum { HL_FEWEST_VALUES = 8 };

/* Sorts the values, of which there must be HL_FEWEST_VALUES or more. */
struct hl_estimate hl_estimate_median(double *values, size_t count);

#endif
