// The counts that are planned for a function, which LTO has to stream to its partition.
#ifndef HOTLINE_PLUGIN_PROFILE_ANNOTATION_H
#define HOTLINE_PLUGIN_PROFILE_ANNOTATION_H

#include "ir/root_counts.h"
#include "profile/profile.h"

namespace hotline
{

// The sizes of a call probe, or the predictions of the branch that comes next after a block probe.
struct PlannedHistogram {
    uint32_t probe;
    hl_shares shares;
};

struct InstanceCounts {
    const hl_context *context;
    std::vector<hl_evidence> by_probe;        // [0] is for probe 1
    std::vector<PlannedHistogram> histograms; // of the probes that were seen
};

// Those of the inline instances in the code of one out-of-line function, and its own.
std::vector<InstanceCounts> &planned_counts_of(tree function);

// histograms.cc: the first completes a plan, and the second puts it on the current function.
void plan_histograms(const RootCounts &counts, InstanceCounts &plan);
void apply_histograms(const std::vector<InstanceCounts> &plan);

} // namespace hotline

#endif
