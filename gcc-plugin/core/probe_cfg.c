#include "core/probe_cfg.h"

#include "support/hash_table.h"

#include <endian.h>
#include <stdlib.h>

struct hl_probe_cfg_entry {
    struct hl_probe_cfg cfg;
    UT_hash_handle hh;
};

struct hl_probe_cfg *hl_probe_cfg_by_guid(struct hl_probe_cfgs *cfgs, uint64_t guid)
{
    struct hl_probe_cfg_entry *entry;
    HASH_FIND(hh, cfgs->index, &guid, sizeof guid, entry);
    if (!entry) {
        entry = HL_NEW(struct hl_probe_cfg_entry, 1);
        entry->cfg.guid = guid;
        HASH_ADD(hh, cfgs->index, cfg.guid, sizeof guid, entry);
    }
    return &entry->cfg;
}

struct hl_probe_cfg *hl_probe_cfg_by_identity(struct hl_probe_cfgs *cfgs, struct hl_text identity)
{
    struct hl_probe_cfg *cfg = hl_probe_cfg_by_guid(cfgs, hl_guid(identity));
    if (!cfg->identity)
        cfg->identity = hl_names_add(&cfgs->names, identity);
    return cfg;
}

static void free_arrays(struct hl_probe_cfg *cfg)
{
    free(cfg->probes.items);
    free(cfg->edges.items);
    free(cfg->lines.items);
    free(cfg->probe_lines.items);
    free(cfg->token_edges.items);
}

void hl_probe_cfgs_free(struct hl_probe_cfgs *cfgs)
{
    struct hl_probe_cfg_entry *entry = cfgs->index;
    HASH_CLEAR(hh, cfgs->index);
    while (entry) {
        struct hl_probe_cfg_entry *next = entry->hh.next;
        free_arrays(&entry->cfg);
        free(entry);
        entry = next;
    }
    hl_names_free(&cfgs->names);
}

struct hl_flow_graph hl_flow_graph_of(const struct hl_probe_cfg *cfg)
{
    return (struct hl_flow_graph){cfg->block_count, cfg->edges.count, cfg->edges.items};
}

bool hl_starts_with_loop(const struct hl_probe_cfg *cfg)
{
    struct hl_flow_graph graph = hl_flow_graph_of(cfg);
    return hl_flow_reenters(&graph);
}

const struct hl_probe *hl_probe_of(const struct hl_probe_cfg *cfg, uint32_t id)
{
    return id >= 1 && id <= cfg->probes.count ? &cfg->probes.items[id - 1] : NULL;
}

/* Lines, names and operands play no part, so most small edits leave the checksum as it is. */
static uint64_t checksum_of(const struct hl_probe_cfg *cfg)
{
    size_t length = 0;
    uint32_t *words = HL_NEW(uint32_t, cfg->probes.count + 2 * cfg->edges.count);
    HL_EACH(probe, cfg->probes)
        words[length++] = htole32(probe->kind);
    HL_EACH(edge, cfg->edges) {
        words[length++] = htole32(edge->source);
        words[length++] = htole32(edge->target);
    }
    uint64_t digest = hl_guid((struct hl_text){(const char *)words, length * sizeof *words});
    free(words);
    return digest >> (64 - HL_PROBE_VERSION_SHIFT) | (uint64_t)HL_PROBE_VERSION
                                                         << HL_PROBE_VERSION_SHIFT;
}

static int by_position(const void *left, const void *right)
{
    const struct hl_probe *a = *(struct hl_probe *const *)left;
    const struct hl_probe *b = *(struct hl_probe *const *)right;
    if (a->line != b->line)
        return HL_COMPARE(a->line, b->line);
    return a->column != b->column ? HL_COMPARE(a->column, b->column) : HL_COMPARE(a, b);
}

static int by_line_and_callee(const void *left, const void *right)
{
    const struct hl_probe *a = *(struct hl_probe *const *)left;
    const struct hl_probe *b = *(struct hl_probe *const *)right;
    if (a->line != b->line)
        return HL_COMPARE(a->line, b->line);
    return HL_COMPARE((uintptr_t)a->callee, (uintptr_t)b->callee);
}

void hl_probe_cfg_finish(struct hl_probe_cfg *cfg)
{
    cfg->checksum = checksum_of(cfg);

    HL_ARRAY(struct hl_probe *) calls = {0};
    HL_EACH(probe, cfg->probes)
        if (probe->kind != HOTLINE_BLOCK) {
            probe->alone_on_line = true;
            *HL_PUSH(calls) = probe;
        }
    HL_SORT(calls, by_position);
    for (size_t i = 1; i < calls.count; i++) {
        struct hl_probe *previous = calls.items[i - 1], *call = calls.items[i];
        if (previous->line == call->line && previous->column == call->column)
            call->discriminator = previous->discriminator + 1;
    }
    HL_SORT(calls, by_line_and_callee);
    for (size_t i = 1; i < calls.count; i++)
        if (by_line_and_callee(&calls.items[i - 1], &calls.items[i]) == 0)
            calls.items[i - 1]->alone_on_line = calls.items[i]->alone_on_line = false;
    free(calls.items);
}

void hl_probe_cfgs_adopt(struct hl_probe_cfgs *cfgs, struct hl_probe_cfg *cfg)
{
    struct hl_probe_cfg *known = hl_probe_cfg_by_guid(cfgs, cfg->guid);
    if (known->probes.count)
        free_arrays(cfg);
    else
        *known = *cfg;
}
