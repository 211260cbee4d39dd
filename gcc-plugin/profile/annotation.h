// The counts that are planned for a function, which LTO has to stream to its partition.
#ifndef HOTLINE_PLUGIN_PROFILE_ANNOTATION_H
#define HOTLINE_PLUGIN_PROFILE_ANNOTATION_H

#include "profile/profile.h"

namespace hotline
{

struct InstanceCounts {
    const hl_context *context;
    std::vector<hl_evidence> by_probe; // [0] is for probe 1
};

// Those of the inline instances in the code of one out-of-line function, and its own.
std::vector<InstanceCounts> &planned_counts_of(tree function);

} // namespace hotline

#endif
