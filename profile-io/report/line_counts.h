/* How often each line of a function ran. */
#ifndef HOTLINE_REPORT_LINE_COUNTS_H
#define HOTLINE_REPORT_LINE_COUNTS_H

#include "report/report.h"

/* `record` is from the flat profile, and `description` may be NULL.  The locations of the result
   are lines, counted from the function's first.  The caller frees its items. */
struct hl_counts hl_line_counts(const struct hl_profile *flat, const struct hl_node *record,
                                const struct hl_function_lines *lines,
                                const struct hl_description *description);

#endif
