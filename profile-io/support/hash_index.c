/* An open-addressed table that is at most half full, so that a search seldom leaves the cache line
   that was prefetched for it. */
#include "support/hash_index.h"

#include "support/memory.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 16 };

static struct hl_hash_slot *slot_for(const struct hl_hash_index *index, uint64_t hash)
{
    size_t i = hash & index->mask;
    while (index->slots[i].position && index->slots[i].hash != hash)
        i = (i + 1) & index->mask;
    return &index->slots[i];
}

size_t hl_hash_find(const struct hl_hash_index *index, uint64_t hash)
{
    return index->slots ? slot_for(index, hash)->position - 1 : HL_NOT_INDEXED;
}

static void grow(struct hl_hash_index *index)
{
    struct hl_hash_slot *old = index->slots;
    size_t old_size = old ? index->mask + 1 : 0, size = old ? 2 * old_size : FIRST_SLOTS;
    index->slots = HL_NEW(struct hl_hash_slot, size);
    index->mask = size - 1;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].position)
            *slot_for(index, old[i].hash) = old[i];
    free(old);
}

void hl_hash_make_room(struct hl_hash_index *index, size_t keys)
{
    while (index->count + keys > (index->mask + 1) / 2)
        grow(index);
}

size_t hl_hash_number(struct hl_hash_index *index, uint64_t hash)
{
    hl_hash_make_room(index, 1);
    struct hl_hash_slot *slot = slot_for(index, hash);
    if (!slot->position)
        *slot = (struct hl_hash_slot){hash, ++index->count};
    return slot->position - 1;
}
