/* Whether a recording was long enough, judged from the recording alone. */
#ifndef HOTLINE_ANALYSIS_CONVERGENCE_H
#define HOTLINE_ANALYSIS_CONVERGENCE_H

#include "model/branches.h"

#define HL_GOOD_OVERLAP 0.95

struct hl_convergence {
    /* The expected overlap, from 0 to 1, of its profile with that of an endless recording of the
       same workload.  It knows nothing of phases that never ran, or of bias in the sampling. */
    double overlap;

    /* How many times as many samples would give HL_GOOD_OVERLAP; at most 1 if there are enough. */
    double factor;
};

/* Needs no symbols, and takes about as long as sorting the records.  Both numbers are 0 if no
   sample was logged with a range, as for a recording that was read from a file. */
struct hl_convergence hl_convergence_of(const struct hl_recording *recording);

#endif
