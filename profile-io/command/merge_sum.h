/* Adding up profiles, with the messages that `merge` and `record --append` share. */
#ifndef HOTLINE_COMMAND_MERGE_SUM_H
#define HOTLINE_COMMAND_MERGE_SUM_H

#include "analysis/sum.h"
#include "support/input.h"

bool add_file_to_sum(struct hl_sum *sum, const struct hl_input *input, uint64_t weight,
                     struct hl_error *error);

/* Adds the checksums and shapes of a binary's functions to `program`, named as in the sum.  Fails
   if the sum has none of them. */
bool describe_binary(struct hl_profile *program, const struct hl_sum *sum, const char *path,
                     struct hl_error *error);

/* hl_sum_result, which also says what was matched and what was dropped. */
struct hl_profile *result_of_sum(struct hl_sum *sum, const struct hl_profile *program,
                                 struct hl_error *error);

#endif
