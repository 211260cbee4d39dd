/* BOLT's pre-aggregated text: branch records and samples by link-time address, already summed. */
#ifndef HOTLINE_BOLT_PREAGG_H
#define HOTLINE_BOLT_PREAGG_H

#include "model/branches.h"
#include "support/input.h"

#include <stdio.h>

/* Sources that only this format records.  Like HL_NO_ADDRESS they mean a run alone, with no branch
   to count, but they tell how control came to it. */
#define HL_RUN_FROM_OUTSIDE (HL_NO_ADDRESS - 1)
#define HL_RUN_AFTER_RETURN (HL_NO_ADDRESS - 2)

static inline bool hl_is_run_alone(const struct hl_branch *branch)
{
    return branch->source >= HL_RUN_AFTER_RETURN;
}

bool hl_preagg_detect(const struct hl_input *input);

/* Adds the records to `object`.  An address that carries another build id than the object's is
   outside it, unless the object has no path, and so stands for any binary.  Fails if the file
   names build ids and has nothing for this object. */
bool hl_preagg_read(struct hl_object *object, const struct hl_input *input, struct hl_error *error);

/* Sorted by address, and without calling contexts, which the format lacks. */
void hl_preagg_write(FILE *stream, const struct hl_object *object);

#endif
