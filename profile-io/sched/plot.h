/* Measured against modelled latency, as SVG for the report's page. */
#ifndef HOTLINE_SCHED_PLOT_H
#define HOTLINE_SCHED_PLOT_H

#include "sched/findings.h"

/* Writes nothing if no point has both.  A mark links to "#finding-N" if it has a member there. */
void hl_plot_write(FILE *stream, const struct hl_findings *findings);

#endif
