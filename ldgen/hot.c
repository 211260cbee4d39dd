/* Ranks units by their counts per byte. */
#include "hot.h"

#include <stdlib.h>

struct ranking {
    const struct program *program;
    const double *keys;
};

static int highest_first(const void *left, const void *right, void *context)
{
    const struct ranking *ranking = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = HL_COMPARE(ranking->keys[b], ranking->keys[a]);
    return order ? order : program_compare_symbols(ranking->program, a, b);
}

void sort_by_falling_key(const struct program *program, const double *keys, unit_list *units)
{
    if (units->count)
        qsort_r(units->items, units->count, sizeof *units->items, highest_first,
                &(struct ranking){program, keys});
}

unit_list hottest_units(const struct program *whole, const struct weights *weights, double percent)
{
    double *densities = HL_NEW(double, whole->units.count);
    unit_list units = {0};
    for (size_t unit = 0; percent > 0 && unit < whole->units.count; unit++)
        if (weights->counts[unit] > 0) {
            densities[unit] = weights->counts[unit] / (whole->units.items[unit].size + 1.0);
            *HL_PUSH(units) = unit;
        }
    sort_by_falling_key(whole, densities, &units);
    free(densities);

    /* Counted from the cold end, so that rounding cannot drop a unit from 100%. */
    double spare = weights->total * (100 - percent) / 100;
    while (units.count > 1 && (spare -= weights->counts[units.items[units.count - 1]]) >= 0)
        units.count--;
    return units;
}
