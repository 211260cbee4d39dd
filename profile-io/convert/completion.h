/* A fifth of what runs is in blocks that optimisation has left without an address, and merged
   blocks count for each other.  The function's flow graph mends most of that. */
#ifndef HOTLINE_CONVERT_COMPLETION_H
#define HOTLINE_CONVERT_COMPLETION_H

#include "convert/code_map.h"

/* Gives each probe of the map's functions the count that flow inference finds, in every record that
   the profile has of them.  A count that the samples leave open stays as it was, or unknown. */
void hl_complete_counts(struct hl_profile *profile, const struct hl_code_map *map);

#endif
