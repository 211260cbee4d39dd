/* Turns bursts into branch records, each with the calls that led to it. */
#ifndef HOTLINE_RECORD_BURSTS_H
#define HOTLINE_RECORD_BURSTS_H

#include "binary/size_takers.h"
#include "lookahead/lookahead.h"
#include "model/branches.h"

/* A mapped file, and where its records go. */
struct hl_sampled_image {
    const struct hl_image *image;
    struct hl_object *object;          /* NULL if its records are not wanted */
    struct hl_size_takers size_takers; /* none in that case */
    uint64_t ranges;
};

/* Adds one sample to each object that the burst touches, with what was observed in it.  `images`
   is indexed by the images' numbers.  Only one thread may call this. */
void hl_add_burst(struct hl_sampled_image *images, const struct hl_burst *burst,
                  struct hl_burst_observations observations);

#endif
