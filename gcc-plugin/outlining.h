// The steps that work on a function at the moment when it is outlined.
#ifndef HOTLINE_PLUGIN_OUTLINING_H
#define HOTLINE_PLUGIN_OUTLINING_H

#include "plugin.h"

namespace hotline
{

// The current function's outline, and what its numbers stand for.
struct Outlined {
    hl_outline *outline;
    std::vector<basic_block> blocks; // [0] is null
    std::vector<edge> edges;         // null for the way out of a block that has none
    std::vector<gcall *> calls;      // by probe, like outline->probes; null for a block's
};

// instrumentation.cc
unsigned instrument(const Outlined &function);
void describe_instrumented_unit();

// annotation.cc
void annotate(const Outlined &function);

} // namespace hotline

#endif
