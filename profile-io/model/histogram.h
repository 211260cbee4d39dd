/* What a profile knows of a probe besides how often it ran.  Each kind of knowledge is a histogram:
   a count for each of a few small values.  Histograms belong to a record, so they are kept apart by
   calling context, and are added up, reshaped and matched to edited code as its counts are.

   A value says how the program behaved, and is never its data. */
#ifndef HOTLINE_MODEL_HISTOGRAM_H
#define HOTLINE_MODEL_HISTOGRAM_H

/* Files of addresses store these numbers. */
enum hl_histogram {
    /* For a block that ends in a two-way branch: how a model of the processor's branch predictor
       fared with it.  The values are those of hl_prediction. */
    HL_PREDICTIONS,

    HL_HISTOGRAMS
};

enum hl_prediction {
    HL_PREDICTED,
    HL_MISPREDICTED,

    /* It gave away the outcome of a later branch, which would otherwise have been mispredicted.  The
       run is in one of the other bins too. */
    HL_FORETOLD,

    HL_PREDICTION_VALUES
};

#endif
