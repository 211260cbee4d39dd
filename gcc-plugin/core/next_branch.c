#include "core/next_branch.h"

/* Enough for the returns of a deep nest of inlined functions. */
enum { MAX_STEPS = 16 };

/* Edges are sorted by their source, and probes by their block. */
static size_t edges_before(const struct hl_probe_cfg *cfg, uint32_t block)
{
    size_t first = 0;
    for (size_t end = cfg->edges.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (cfg->edges.items[middle].source < block)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static uint32_t probe_of_block(const struct hl_probe_cfg *cfg, uint32_t block)
{
    size_t first = 0;
    for (size_t end = cfg->probes.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (cfg->probes.items[middle].block < block)
            first = middle + 1;
        else
            end = middle;
    }
    return first + 1;
}

struct hl_site hl_next_branch(struct hl_site site)
{
    for (int step = 0; step < MAX_STEPS && site.context; step++) {
        const struct hl_probe_cfg *cfg = site.context->function;
        const struct hl_probe *probe = hl_probe_of(cfg, site.probe);
        if (!probe)
            break;
        size_t first = edges_before(cfg, probe->block);
        size_t edges = edges_before(cfg, probe->block + 1) - first;
        if (edges == 2)
            return (struct hl_site){site.context, probe_of_block(cfg, probe->block)};
        if (edges != 1)
            break;
        uint32_t next = cfg->edges.items[first].target;
        site = next ? (struct hl_site){site.context, probe_of_block(cfg, next)}
                    : hl_inlined_at(site.context);
    }
    return (struct hl_site){0};
}
