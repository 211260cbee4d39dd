#ifndef HOTLINE_CONVERT_ITERATIONS_H
#define HOTLINE_CONVERT_ITERATIONS_H

#include "convert/code_map.h"

/* Sets the iterations of each record whose function the map describes, and takes them out of its
   head. */
void hl_infer_iterations(struct hl_profile *profile, const struct hl_code_map *map);

#endif
