/* The algorithms that order units.  None can fail. */
#ifndef LDGEN_ORDER_H
#define LDGEN_ORDER_H

#include "partition.h"
#include "weigh.h"

/* Orders the traced units, so that an execution touches few pages and touches them late.  The
   traces must hold unit numbers, and none may be empty or have weight 0.  `order` must be empty. */
void order_by_traces(const struct program *program, const struct hl_traces *traces,
                     const struct partition_settings *settings, unit_list *order);

/* Rearranges `units`, which all have counts, so that each is near its most frequent caller and the
   densest clusters come first. */
void order_by_calls(const struct program *program, const struct weights *weights, unit_list *units);

/* Appends all remaining code to `order`, each unit after one with similar bytes.  The program must
   have been read with `wants_contents`. */
void order_by_content(const struct program *program, unit_list *order);

/* Orders the read-only data that the units in `code` refer to.  `order` is a separate list for
   data, and must be empty. */
void order_data(const struct program *program, const struct hl_traces *traces,
                const unit_list *code, const struct partition_settings *settings, unit_list *order);

#endif
