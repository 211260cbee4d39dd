/* Finds static functions in profiles and remarks when their file has been renamed, or they have
   moved to another. */
#ifndef HOTLINE_PLUGIN_MOVED_FUNCTIONS_H
#define HOTLINE_PLUGIN_MOVED_FUNCTIONS_H

#include "guide.h"
#include "model/remarks.h"

/* `functions` are all those of one unit.  Sets `profile_name` in static ones that have none. */
void hl_find_moved_functions(const struct hl_guide *guide, struct hl_outline *const *functions,
                             size_t count, const char *source_root);

/* `defined` has the identities of a unit's functions, or a program's.  Where the remarks know one
   of its files under an old path, they get today's. */
void hl_update_paths(struct hl_remarks *remarks, const struct hl_names *defined);

#endif
