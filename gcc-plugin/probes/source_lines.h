// `probes`: where a function and its probes are in the source.  model/probe_lines.h has the layout.
#ifndef HOTLINE_PLUGIN_PROBES_SOURCE_LINES_H
#define HOTLINE_PLUGIN_PROBES_SOURCE_LINES_H

#include "probes/probes.h"

namespace hotline
{

// Writes the record of a function for which note_source_lines has run.
void put_source_lines(FILE *stream, const hl_probe_cfg *cfg);

} // namespace hotline

#endif
