/* Under which name the profile knows each function of a unit. */
#ifndef HOTLINE_PLUGIN_CORE_PROFILE_NAMES_H
#define HOTLINE_PLUGIN_CORE_PROFILE_NAMES_H

#include "core/profile_loader.h"

struct hl_unit_function {
    struct hl_probe_cfg *cfg;
    bool is_comdat; /* then its counts may have come from any unit */
};

/* Sets `profile_name` in the probe CFGs.  `functions` must be all that the unit defines, because
   some are found through the others. */
void hl_find_in_profile(const struct hl_profile_loader *loader,
                        const struct hl_unit_function *functions, size_t count);

#endif
