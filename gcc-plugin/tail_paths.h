// Finds the calls that would be tail calls, were the function not instrumented.
#ifndef HOTLINE_PLUGIN_TAIL_PATHS_H
#define HOTLINE_PLUGIN_TAIL_PATHS_H

#include "plugin.h"

namespace hotline
{

using TailPath = std::vector<edge>; // from the call's block to the one that returns

enum class Allowing {
    counters,  // and nothing else, on a single path
    dead_code, // also what only counters keep alive: empty branches and loops, and idle calls
};

// The paths from a call to the return, or none if one of them has real work left to do.  A path
// goes round no loop.  This is a forecast of what GCC will find, and no proof.
std::vector<TailPath> tail_paths(gcall *call, Allowing);

inline bool is_self_call(const gcall *call)
{
    return gimple_call_fndecl(call) && recursive_call_p(cfun->decl, gimple_call_fndecl(call));
}

} // namespace hotline

#endif
