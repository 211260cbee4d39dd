/* One cut of recursive partitioning. */
#ifndef LDGEN_BISECT_H
#define LDGEN_BISECT_H

#include "partition.h"

/* Sets `right` for each item, so that the others take about `left_size` bytes and utility nodes
   keep to one side.  Neither side is empty: there must be two items. */
void bisect(const struct graph *graph, const struct partition_settings *settings,
            uint64_t left_size, bool *right);

#endif
