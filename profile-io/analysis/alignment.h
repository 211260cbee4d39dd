/* Sequence alignment: pairs the items of two versions of a list, in near-linear time. */
#ifndef HOTLINE_ANALYSIS_ALIGNMENT_H
#define HOTLINE_ANALYSIS_ALIGNMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An HL_ARRAY. */
struct hl_sequence {
    uint64_t *items;
    size_t count;
};

struct hl_scoring {
    /* What pairing two items is worth; 0 forbids it.  An item is worth most with its equal. */
    unsigned (*score)(uint64_t old, uint64_t new);

    /* Whether the item can be trusted alone, if each side has just one like it. */
    bool (*is_anchor)(uint64_t item);
};

/* Sets partners[i] to one more than the place of new item i in `old`, or to 0.  Pairs keep their
   order, and no old item is used twice. */
void hl_align(struct hl_sequence old, struct hl_sequence new, const struct hl_scoring *scoring,
              uint32_t *partners);

/* Adds pairs for the runs of items that hl_align left out because they had moved. */
void hl_align_moved(struct hl_sequence old, struct hl_sequence new, uint32_t *partners);

#endif
