// Keeps code that training missed as fast as it is without a profile.
#ifndef HOTLINE_PLUGIN_UNTRAINED_H
#define HOTLINE_PLUGIN_UNTRAINED_H

#include "function_options.h"

namespace hotline
{

// GCC takes code that ran at most once for cold, whatever its threshold.
constexpr gcov_type least_count_for_speed = 2;

// The count that any block or call keeps, unless GCC's static analysis finds it dead.
constexpr gcov_type count_floor = HL_PRIOR / 16;

// False if the user has asked for such code to be small.
bool keeps_speed(const Options &options);
bool keeps_speed(tree function);

// True for a rare call that GCC's inliner turns down only because it knows how rare it is.
bool would_be_inlined_without_counts(cgraph_edge *call);

// Tops up the counts of the current function, and holds them within bounds.
void restore_prior();

} // namespace hotline

#endif
