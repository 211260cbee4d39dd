/* The witnesses' side of witness.h, and what is said between the two sides. */
#ifndef HOTLINE_TRACEE_WITNESS_PROCESS_H
#define HOTLINE_TRACEE_WITNESS_PROCESS_H

#include "tracee/witness.h"

/* A request is one byte.  A witness sends a struct hl_sighting for each signal as it comes, and
   answers HL_WITNESS_REPORT with one whose number is 0 and whose sender is the witness. */
enum hl_witness_request { HL_WITNESS_REPORT, HL_WITNESS_WATCH, HL_WITNESS_REST };

/* Starts both witnesses, each on its channel.  Returns the one outside the group, or -1. */
pid_t hl_witness_processes_start(const int channels[HL_WITNESS_COUNT], pid_t command,
                                 char *const *words);

#endif
