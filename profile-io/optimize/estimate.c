/* This is the sign test, turned into an interval.  Each value falls below the true median by the
   toss of a coin, so the number that do is binomial.  If k or fewer are below it only rarely, then
   the value that has k before it is a lower bound.  For 20 values, k is 3.  A run that something
   else disturbed moves the bound by one place, however long it took. */
#include "optimize/estimate.h"

#include "support/memory.h"

#include <math.h>

static const double risk_on_each_side = 0.005;

static double chance_of_heads(double heads, double tosses)
{
    return exp(lgamma(tosses + 1) - lgamma(heads + 1) - lgamma(tosses - heads + 1) -
               tosses * M_LN2);
}

static int compare_values(const void *a, const void *b)
{
    return HL_COMPARE(*(const double *)a, *(const double *)b);
}

struct hl_estimate hl_estimate_median(double *values, size_t count)
{
    hl_sort(values, count, sizeof *values, compare_values);
    size_t outside = 0;
    double risk = chance_of_heads(0, (double)count);
    while ((risk += chance_of_heads((double)outside + 1, (double)count)) <= risk_on_each_side)
        outside++;
    return (struct hl_estimate){values[outside], (values[(count - 1) / 2] + values[count / 2]) / 2,
                                values[count - 1 - outside]};
}
