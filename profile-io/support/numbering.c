#include "support/numbering.h"

#include "support/memory.h"

#include <stdlib.h>
#include <uthash.h>

struct hl_numbering {
    UT_hash_handle hh;
    struct hl_key key;
    size_t number;
};

/* The recorder comes here for every branch, so this goes by words where uthash's goes by bytes. */
static unsigned hash_key(const struct hl_key *key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    for (size_t i = 0; i < HL_LENGTH(key->words); i++)
        hash = (hash ^ (hash >> 32) ^ key->words[i]) * golden_ratio;
    return hash >> 32;
}

size_t hl_number(struct hl_numbering **numbering, struct hl_key key)
{
    unsigned hash = hash_key(&key);
    struct hl_numbering *entry;
    HASH_FIND_BYHASHVALUE(hh, *numbering, &key, sizeof key, hash, entry);
    if (!entry) {
        entry = HL_NEW(struct hl_numbering, 1);
        entry->key = key;
        entry->number = HASH_COUNT(*numbering);
        HASH_ADD_BYHASHVALUE(hh, *numbering, key, sizeof key, hash, entry);
    }
    return entry->number;
}

void hl_numbering_free(struct hl_numbering *numbering)
{
    struct hl_numbering *entry = numbering;
    HASH_CLEAR(hh, numbering);
    while (entry) {
        struct hl_numbering *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
