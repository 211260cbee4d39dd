/* The ways of ordering units.  Each appends to `order`. */
#ifndef LDGEN_ORDER_H
#define LDGEN_ORDER_H

#include "partition.h"
#include "program.h"

/* The units that ran, so that a run touches few pages and touches them late.  The traces hold
   units, and none is empty or weightless. */
void order_by_traces(const struct program *program, const struct hl_traces *traces,
                     const struct partition_settings *settings, unit_list *order);

#endif
