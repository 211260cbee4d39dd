// The marks that carry probes through optimisation without changing the code.
//
// A block's is a debug marker: GCC promises that debug statements change nothing, and copies them
// when it inlines, clones or unrolls.  A call's is an empty scope around it that poses as an
// inlined function, which is the one kind of scope that GCC keeps without -g, and under which it
// hangs the callee's scopes when it inlines the call.
#ifndef HOTLINE_PLUGIN_MARKS_H
#define HOTLINE_PLUGIN_MARKS_H

#include "site_locations.h"

namespace hotline
{

// False for calls that stand for a few instructions, and so have no probe.
bool is_real_call(const gimple *statement);

void mark_block(basic_block block, hl_site site, SiteLocations &locations);
void mark_call(gimple *call, hl_site site, SiteLocations &locations);

// In each case the context is null if there is no mark.
hl_site site_of_marker(const gimple *statement);
hl_site site_of_scope(tree scope); // once inlining is over

// Relative to `caller`, in whose body the call is.  A call that GCC made up gets HL_NO_PROBE.
hl_site site_of_call(const gimple *call, tree caller);

} // namespace hotline

#endif
