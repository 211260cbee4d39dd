/* One cut of recursive partitioning. */
#ifndef LDGEN_BISECT_H
#define LDGEN_BISECT_H

#include "partition.h"

/* Sets `right` for each item, so that utility nodes keep to one side and the more important items
   go left.  The items start at `address` and take `size` bytes.  Neither side is left empty, so
   there must be two items. */
void bisect(const struct graph *graph, const struct partition_settings *settings, uint64_t address,
            uint64_t size, bool *right);

#endif
