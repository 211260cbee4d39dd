/* Finds the calls of memcpy, memmove and memset in a burst, and the class of each one's size.  It
   is all that a recording keeps of any register. */
#ifndef HOTLINE_RECORD_SIZES_H
#define HOTLINE_RECORD_SIZES_H

#include "record/bursts.h"

/* `images` is indexed by the images' numbers. */
void hl_observe_sizes(const struct hl_sampled_image *images, const struct hl_burst *burst,
                      struct hl_burst_observations *observations);

#endif
