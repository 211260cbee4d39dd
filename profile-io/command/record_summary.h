/* What `hotline record` says about how sampling went. */
#ifndef HOTLINE_COMMAND_RECORD_SUMMARY_H
#define HOTLINE_COMMAND_RECORD_SUMMARY_H

#include "command/record_sampled.h"

/* Prints the cost, what was lost, and whether that was enough.  `kind` names the files whose
   branches `counts` is about.  Both are NULL if nothing was converted. */
void summarise(const struct sampled_run *run, const struct hl_conversion_counts *counts,
               const char *kind);

/* Fails, with the reason why no file that is wanted has a sample. */
bool explain_no_records(struct sampled_run *run);

#endif
