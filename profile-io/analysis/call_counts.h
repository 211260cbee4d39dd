/* How often the call that a remark is about was made, by a profile.

   Remarks place calls by line and profiles mostly by probe, so a call is known only by its caller
   and callee, and two calls from one function to another get their sum.  The longest part of the
   remark's context that the profile has is used. */
#ifndef HOTLINE_ANALYSIS_CALL_COUNTS_H
#define HOTLINE_ANALYSIS_CALL_COUNTS_H

#include "model/profile.h"
#include "model/remarks.h"

/* The profile must outlive the result. */
struct hl_call_counts *hl_call_counts_new(const struct hl_profile *profile);
void hl_call_counts_free(struct hl_call_counts *counts);

/* False if the profile does not have the function that makes the call. */
bool hl_call_count(const struct hl_call_counts *counts, const struct hl_remark *remark,
                   uint64_t *count);

#endif
