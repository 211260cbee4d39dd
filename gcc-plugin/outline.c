#include "outline.h"

#include <endian.h>
#include <stdlib.h>
#include <uthash.h>

struct hl_outline_entry {
    struct hl_outline outline;
    UT_hash_handle hh;
};

struct hl_outline *hl_outline_by_guid(struct hl_outlines *outlines, uint64_t guid)
{
    struct hl_outline_entry *entry;
    HASH_FIND(hh, outlines->index, &guid, sizeof guid, entry);
    if (!entry) {
        entry = HL_NEW(struct hl_outline_entry, 1);
        entry->outline.guid = guid;
        HASH_ADD(hh, outlines->index, outline.guid, sizeof guid, entry);
    }
    return &entry->outline;
}

struct hl_outline *hl_outline_by_identity(struct hl_outlines *outlines, struct hl_text identity)
{
    struct hl_outline *outline = hl_outline_by_guid(outlines, hl_guid(identity));
    if (!outline->identity)
        outline->identity = hl_names_add(&outlines->names, identity);
    return outline;
}

static void free_arrays(struct hl_outline *outline)
{
    free(outline->probes.items);
    free(outline->edges.items);
    free(outline->lines.items);
}

void hl_outlines_free(struct hl_outlines *outlines)
{
    struct hl_outline_entry *entry = outlines->index;
    HASH_CLEAR(hh, outlines->index);
    while (entry) {
        struct hl_outline_entry *next = entry->hh.next;
        free_arrays(&entry->outline);
        free(entry);
        entry = next;
    }
    hl_names_free(&outlines->names);
}

const struct hl_probe *hl_outline_probe(const struct hl_outline *outline, uint32_t id)
{
    return id >= 1 && id <= outline->probes.count ? &outline->probes.items[id - 1] : NULL;
}

/* Covers the edges and the kind of each probe, so it changes exactly when old counts would land in
   the wrong place.  Lines, names and operands play no part. */
static uint64_t checksum_of(const struct hl_outline *outline)
{
    size_t length = 0;
    uint32_t *words = HL_NEW(uint32_t, outline->probes.count + 2 * outline->edges.count);
    HL_EACH(probe, outline->probes)
        words[length++] = htole32(probe->kind);
    HL_EACH(edge, outline->edges) {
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

void hl_outline_finish(struct hl_outline *outline)
{
    outline->checksum = checksum_of(outline);

    HL_ARRAY(struct hl_probe *) calls = {0};
    HL_EACH(probe, outline->probes)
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

void hl_outlines_adopt(struct hl_outlines *outlines, struct hl_outline *outline)
{
    struct hl_outline *known = hl_outline_by_guid(outlines, outline->guid);
    if (known->probes.count)
        free_arrays(outline);
    else
        *known = *outline;
}
