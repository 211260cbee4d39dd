/* Predicts where the code of a linked binary will lie when it is linked again with an order. */
#ifndef LDGEN_RELINK_H
#define LDGEN_RELINK_H

#include "layout.h"

/* Both return the extents of the units, followed by those of `program->unmovable`.  The caller
   frees the result.  `order` is the layout's code, or another order to compare with that. */
struct hl_extent *linked_extents(const struct program *program);
struct hl_extent *relinked_extents(const struct program *program, const struct layout *layout,
                                   const unit_list *order);

/* Returns the traces with the code of the start files put first in each, as indices of those
   extents.  The caller releases the result with hl_traces_free. */
struct hl_traces with_start_files(const struct program *program, const struct hl_traces *traces);

#endif
