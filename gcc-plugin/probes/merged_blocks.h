// Block probes whose code GCC has merged with that of other blocks.
#ifndef HOTLINE_PLUGIN_PROBES_MERGED_BLOCKS_H
#define HOTLINE_PLUGIN_PROBES_MERGED_BLOCKS_H

#include "probes/probes.h"

namespace hotline
{

// Whether some copy of the probe, in the current function, runs more often than its block.
bool is_merged(hl_site site);
void mark_as_merged(hl_site site);

} // namespace hotline

#endif
