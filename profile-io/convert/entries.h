#ifndef HOTLINE_CONVERT_ENTRIES_H
#define HOTLINE_CONVERT_ENTRIES_H

#include "convert/activity.h"
#include "convert/code_map.h"

/* Sets the iterations and the inferred entries of each record whose function the map describes, and
   takes the iterations out of its head. */
void hl_infer_entries(struct hl_profile *profile, const struct hl_code_map *map,
                      const struct hl_activity *activity);

#endif
