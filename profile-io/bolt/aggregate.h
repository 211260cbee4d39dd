/* From records by address to records by function and offset, in the original binary's terms. */
#ifndef HOTLINE_BOLT_AGGREGATE_H
#define HOTLINE_BOLT_AGGREGATE_H

#include "bolt/fdata.h"
#include "bolt/program.h"
#include "bolt/yaml_profile.h"
#include "convert/convert.h"

/* Counts `count` records as read, and as mapped or dropped. */
void hl_bolt_tally(struct hl_conversion_counts *counts, uint64_t count, bool mapped);

/* Fills an empty `fdata` from the object's branches, or from its samples if it has none. */
void hl_bolt_aggregate(struct hl_fdata *fdata, const struct hl_object *object,
                       const struct hl_bolt_program *program, struct hl_conversion_counts *counts);

/* Fills an empty `profile` from such an aggregate of a rewritten binary, which it sorts.  Only the
   functions that BOLT rewrote get blocks; `counts` tells how many others ran. */
bool hl_bolt_aggregate_to_yaml(struct hl_yaml_profile *profile, struct hl_fdata *fdata,
                               const struct hl_bolt_program *program,
                               struct hl_conversion_counts *counts, struct hl_error *error);

#endif
