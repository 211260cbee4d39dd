/* A count, and how far it can be believed. */
#ifndef HOTLINE_PLUGIN_CORE_EVIDENCE_H
#define HOTLINE_PLUGIN_CORE_EVIDENCE_H

/* From the weakest to the strongest. */
enum hl_origin {
    HL_UNKNOWN,  /* the profile says nothing, and the count is 0 */
    HL_BOUNDED,  /* it is no more than this */
    HL_GUESSED,  /* a measured count, shared out by estimated probabilities */
    HL_IMPLIED,  /* the only count that agrees with the measured ones around it */
    HL_MEASURED, /* as the profile has it */
};

/* All zeros is a count that is unknown. */
struct hl_evidence {
    double count; /* scaled, as thresholds.h describes */

    /* How many independent observations there are of the block.  One sample holds about a thousand
       counts, which may all be of one run of a loop.  In an exact profile each count is one. */
    float samples;

    enum hl_origin origin;
};

#endif
