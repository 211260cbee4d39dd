/* An open-addressed hash table.  In a flat table a key costs one cache miss, where it would cost
   three in uthash. */
#include "support/numbering.h"

#include "support/memory.h"

#include <stdlib.h>

enum { FIRST_BITS = 4 };

struct slot {
    struct hl_key key;
    size_t position; /* the number plus one; 0 in a free slot */
};

struct hl_numbering {
    size_t count;
    unsigned bits; /* of a slot's index */
    struct slot slots[];
};

static inline struct slot *slot_for(struct hl_numbering *table, const uint64_t *words)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15, mask = (UINT64_C(1) << table->bits) - 1;
    uint64_t hash = 0;
    for (size_t i = 0; i < HL_LENGTH(table->slots->key.words); i++)
        hash = (hash ^ (hash >> 32) ^ words[i]) * golden_ratio;
    for (size_t i = hash >> (64 - table->bits);; i = (i + 1) & mask) {
        struct slot *slot = &table->slots[i];
        const uint64_t *own = slot->key.words;
        if (!slot->position ||
            (own[0] == words[0] && own[1] == words[1] && own[2] == words[2] && own[3] == words[3]))
            return slot;
    }
}

static struct hl_numbering *doubled(struct hl_numbering *old)
{
    unsigned bits = old ? old->bits + 1 : FIRST_BITS;
    struct hl_numbering *table = hl_allocate(1, sizeof *table + (sizeof(struct slot) << bits));
    table->bits = bits;
    if (!old)
        return table;
    table->count = old->count;
    for (size_t i = 0; i < (size_t)1 << old->bits; i++)
        if (old->slots[i].position)
            *slot_for(table, old->slots[i].key.words) = old->slots[i];
    free(old);
    return table;
}

size_t hl_number(struct hl_numbering **numbering, struct hl_key key)
{
    if (!*numbering || (*numbering)->count == (size_t)3 << ((*numbering)->bits - 2))
        *numbering = doubled(*numbering);
    struct slot *slot = slot_for(*numbering, key.words);
    if (!slot->position)
        *slot = (struct slot){key, ++(*numbering)->count};
    return slot->position - 1;
}

void hl_numbering_free(struct hl_numbering *numbering)
{
    free(numbering);
}
