/* Finds the branches of a burst that a processor would mispredict, and the conditional moves that
   it would mispredict if they were branches. */
#ifndef HOTLINE_LOOKAHEAD_PREDICTOR_H
#define HOTLINE_LOOKAHEAD_PREDICTOR_H

#include "lookahead/burst.h"

/* The caller frees it with free(). */
struct hl_predictor *hl_predictor_new(void);

/* Learns from the burst, and appends what it finds, other than correct predictions. */
void hl_predict(struct hl_predictor *predictor, const struct hl_burst *burst,
                struct hl_burst_observations *observations);

#endif
