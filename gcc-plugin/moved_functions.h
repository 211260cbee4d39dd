/* Finds the profile's names for static functions whose file has been renamed, or that have moved to
   another file. */
#ifndef HOTLINE_PLUGIN_MOVED_FUNCTIONS_H
#define HOTLINE_PLUGIN_MOVED_FUNCTIONS_H

#include "guide.h"

/* `functions` are all those of one unit.  Sets `profile_name` in static ones that have none. */
void hl_find_moved_functions(const struct hl_guide *guide, struct hl_outline *const *functions,
                             size_t count, const char *source_root);

#endif
