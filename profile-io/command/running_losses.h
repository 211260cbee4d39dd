/* What `record` and `trace` say about the processes that they could not follow. */
#ifndef HOTLINE_COMMAND_RUNNING_LOSSES_H
#define HOTLINE_COMMAND_RUNNING_LOSSES_H

#include "follow/follower.h"

/* Prints a line for each cause. */
void report_losses(const struct hl_follower *follower);

/* The gravest cause, or NULL if nothing was lost. */
const char *first_cause_among(const struct hl_losses *losses);

#endif
