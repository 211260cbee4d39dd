/* The page model: how many pages of code a run touches, given where its functions lie.

   Running a function touches every page that it overlaps.  Here a trace's numbers index an array
   of extents, and no trace repeats a number. */
#ifndef HOTLINE_ANALYSIS_PAGES_H
#define HOTLINE_ANALYSIS_PAGES_H

#include "model/traces.h"

/* Linux maps this much around a fault, so it predicts resident code better than 4 KiB does. */
enum { HL_DEFAULT_PAGE_SIZE = 64 * 1024 };
enum { HL_HARDWARE_PAGE_SIZE = 4096 };

struct hl_extent {
    uint64_t address, size;
};

uint64_t hl_extent_last_page(struct hl_extent extent, uint64_t page_size);

/* Both are means over the traces, by weight. */
struct hl_pages {
    double end; /* pages touched by the whole run */
    double
        area; /* pages touched so far, averaged over the run's steps: lower if faults come late */
};

struct hl_pages hl_pages_touched(const struct hl_trace *traces, size_t count,
                                 const struct hl_extent *extents, uint64_t page_size);

/* What each trace would touch if the program were packed for it alone.  No order does better. */
struct hl_pages hl_pages_bound(const struct hl_trace *traces, size_t count,
                               const struct hl_extent *extents, uint64_t page_size);

#endif
