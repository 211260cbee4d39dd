#include "model/histogram.h"

#include "support/memory.h"

#include <string.h>

struct hl_histogram_kind hl_histogram_kind(enum hl_histogram kind)
{
    static const struct hl_histogram_kind kinds[HL_HISTOGRAMS] = {
        [HL_PREDICTIONS] = {HL_PREDICTION_VALUES, HL_FORETOLD},
        [HL_SIZES] = {HOTLINE_SIZE_CLASSES, HOTLINE_SIZE_CLASSES},
    };
    return kinds[kind];
}

/* _FORTIFY_SOURCE calls the last three, which GCC turns into the others where it has no limit to
   check. */
bool hl_takes_size(const char *symbol)
{
    static const char *const names[] = {"memcpy",       "memmove",       "memset",
                                        "__memcpy_chk", "__memmove_chk", "__memset_chk"};
    for (size_t i = 0; symbol && i < HL_LENGTH(names); i++)
        if (!strcmp(symbol, names[i]))
            return true;
    return false;
}

unsigned hl_least_size(unsigned size_class)
{
    return size_class < 2 ? size_class : 1U << size_class;
}
