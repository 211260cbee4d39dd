/* The quick way to add up profiles of one build.

   A sum that tells versions apart (analysis/sum.h) has to see an input whole before it can add it.
   Reading each file straight into one profile takes half the time and memory, and gives the same
   result if no versions turn up.  So that is tried first.  At the first input that does not fit,
   the attempt is thrown away, and the files are read again into the sum. */
#ifndef HOTLINE_COMMAND_MERGE_PLAIN_H
#define HOTLINE_COMMAND_MERGE_PLAIN_H

#include "analysis/sum.h"
#include "support/input.h"

struct plain_file {
    const char *path; /* borrowed */
    uint64_t weight;
};

/* All zeros is the empty one. */
struct plain_sum {
    struct hl_profile *profile;
    HL_ARRAY(struct plain_file) files;
};

/* Returns false if the input does not fit, or could not be read again.  Give up then. */
bool plain_sum_add(struct plain_sum *plain, const struct hl_input *input, uint64_t weight,
                   bool hash_names);

/* Each of these leaves it empty.  The first adds the files that did fit to `sum`. */
bool plain_sum_give_up(struct plain_sum *plain, struct hl_sum *sum, struct hl_error *error);
struct hl_profile *plain_sum_result(struct plain_sum *plain);

#endif
