/* How far two profiles agree.  Each is summed per function, whatever its contexts, and scaled to a
   total of 1; the overlap is the sum, over all locations, of the smaller of the two shares. */
#ifndef HOTLINE_ANALYSIS_OVERLAP_H
#define HOTLINE_ANALYSIS_OVERLAP_H

#include "model/profile.h"

struct hl_function_overlap {
    const struct hl_node *sides[2]; /* NULL where the function is missing */
    double shares[2];
    double common;  /* its part of the overlap */
    bool edited;    /* the checksums differ, so no location is common */
    double differs; /* its part of 1 - overlap */
};

struct hl_overlap {
    struct hl_profile *flat[2];
    /* False if one has probes and the other lines.  Then only whole functions are compared. */
    bool same_locations;
    double locations, functions; /* the overlap, at both grains */
    size_t shared, edited, only[2];
    HL_ARRAY(struct hl_function_overlap) differences; /* largest first */
};

/* A static function is paired with one of another path, or none, when only one fits. */
struct hl_overlap hl_overlap_of(const struct hl_profile *a, const struct hl_profile *b);
void hl_overlap_free(struct hl_overlap *overlap);

#endif
