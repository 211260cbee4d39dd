/* The page model.  Each run is replayed against a table that says which run touched a page last. */
#include "analysis/pages.h"

#include <stdlib.h>

struct mean {
    struct hl_pages sum;
    double weight;
};

static void add_run(struct mean *mean, const struct hl_trace *trace, uint64_t end, double area)
{
    double weight = (double)trace->weight;
    mean->weight += weight;
    mean->sum.end += weight * (double)end;
    if (trace->functions.count)
        mean->sum.area += weight * area / (double)trace->functions.count;
}

static struct hl_pages value_of(struct mean mean)
{
    if (mean.weight == 0)
        return mean.sum;
    return (struct hl_pages){mean.sum.end / mean.weight, mean.sum.area / mean.weight};
}

/* An empty function still lies on a page. */
static uint64_t size_of(struct hl_extent extent)
{
    return extent.size ? extent.size : 1;
}

uint64_t hl_extent_last_page(struct hl_extent extent, uint64_t page_size)
{
    return (extent.address + size_of(extent) - 1) / page_size;
}

/* By page, the last run that touched it. */
typedef HL_ARRAY(uint32_t) page_table;

/* Extents are fetched in a loop of their own, where the cache misses can overlap. */
static void replay(const struct hl_trace *trace, uint32_t run, const struct hl_extent *extents,
                   uint64_t page_size, page_table *last_run, struct mean *mean)
{
    struct hl_extent *called = HL_NEW(struct hl_extent, trace->functions.count);
    for (size_t i = 0; i < trace->functions.count; i++)
        called[i] = extents[trace->functions.items[i]];
    uint64_t touched = 0;
    double area = 0;
    for (size_t i = 0; i < trace->functions.count; i++) {
        uint64_t last = hl_extent_last_page(called[i], page_size);
        while (last_run->count <= last)
            HL_PUSH(*last_run);
        for (uint64_t page = called[i].address / page_size; page <= last; page++) {
            touched += last_run->items[page] != run;
            last_run->items[page] = run;
        }
        area += (double)touched;
    }
    add_run(mean, trace, touched, area);
    free(called);
}

struct hl_pages hl_pages_touched(const struct hl_trace *traces, size_t count,
                                 const struct hl_extent *extents, uint64_t page_size)
{
    page_table last_run = {0};
    struct mean mean = {0};
    for (uint32_t run = 1; run <= count; run++)
        replay(&traces[run - 1], run, extents, page_size, &last_run, &mean);
    free(last_run.items);
    return value_of(mean);
}

struct hl_pages hl_pages_bound(const struct hl_trace *traces, size_t count,
                               const struct hl_extent *extents, uint64_t page_size)
{
    struct mean mean = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t bytes = 0, touched = 0;
        double area = 0;
        HL_EACH(function, traces[i].functions) {
            bytes += size_of(extents[*function]);
            touched = (bytes + page_size - 1) / page_size;
            area += (double)touched;
        }
        add_run(&mean, &traces[i], touched, area);
    }
    return value_of(mean);
}
