// Counts per inline context.  Once all inlining is decided, each copy of a function whose branches
// go otherwise than on average gets a correction per probe.  When the bodies have been copied,
// which under LTO is in another process, the markers show which blocks to apply it to.
#ifndef HOTLINE_PLUGIN_CORRECTIONS_H
#define HOTLINE_PLUGIN_CORRECTIONS_H

#include "plugin.h"

namespace hotline
{

struct Correction {
    const hl_context *context;
    std::vector<float> by_probe; // [0] is for probe 1
};

// Those for the code of one stand-alone function.
std::vector<Correction> &corrections_of(tree function);

} // namespace hotline

#endif
