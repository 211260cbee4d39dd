/* Tells which of a profile's functions a binary still has, and which of those have changed. */
#ifndef HOTLINE_CONVERT_BINARY_MATCH_H
#define HOTLINE_CONVERT_BINARY_MATCH_H

#include "convert/code_map.h"
#include "model/remarks.h"

/* From worst to best. */
enum hl_function_state {
    HL_FUNCTION_MISSING,
    HL_FUNCTION_AMBIGUOUS, /* several static functions fit its name */
    HL_FUNCTION_STALE,
    HL_FUNCTION_MATCHED, /* unchanged; or only found, if checksums cannot be compared */
};

struct hl_function_match {
    enum hl_function_state state;
    const struct hl_description *description; /* the binary's, if checksums can be compared */
};

bool hl_can_compare_checksums(const struct hl_profile *profile, const struct hl_code_map *map);

/* Returns an array by the number of a name in the profile, which the caller frees.  Without
   checksums, `remarks` reveal the functions that were inlined everywhere.  They may be empty. */
struct hl_function_match *hl_match_binary(const struct hl_profile *profile,
                                          const struct hl_code_map *map,
                                          const struct hl_remarks *remarks);

#endif
