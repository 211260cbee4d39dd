/* The ways of ordering units.  Each appends to `order` units that are not in it yet. */
#ifndef LDGEN_ORDER_H
#define LDGEN_ORDER_H

#include "model/profile.h"
#include "partition.h"
#include "resolve.h"

/* The units that ran, so that a run touches few pages and touches them late.  The traces hold
   units, and none is empty or weightless.  This comes first. */
void order_by_traces(const struct program *program, const struct hl_traces *traces,
                     const struct partition_settings *settings, unit_list *order);

/* The units that have counts, each near its heaviest caller.  `resolution` is that of the profile's
   names. */
void order_by_calls(const struct program *program, const struct hl_profile *profile,
                    const struct resolution *resolution, uint64_t page_size, unit_list *order);

/* All other code, each unit after one that resembles it.  The program must have its contents. */
void order_by_content(const struct program *program, unit_list *order);

/* The read-only data that `code` refers to, into an empty order of its own. */
void order_data(const struct program *program, const struct hl_traces *traces,
                const unit_list *code, const struct partition_settings *settings, unit_list *order);

#endif
