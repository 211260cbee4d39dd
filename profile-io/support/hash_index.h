/* Numbers keys from 0, in order of arrival, as numbering.h does, but knows a key only by its 64-bit
   hash.  That makes the table small, and lets a caller fetch the memory for many keys at once.  Two
   keys with one hash are taken for the same.  Among a million keys, the chance that any two are is
   one in 37 million. */
#ifndef HOTLINE_SUPPORT_HASH_INDEX_H
#define HOTLINE_SUPPORT_HASH_INDEX_H

#include <stddef.h>
#include <stdint.h>

struct hl_hash_slot {
    uint64_t hash;
    size_t position; /* the number plus one; 0 in a free slot */
};

/* All zeros is the empty index.  The owner frees `slots`. */
struct hl_hash_index {
    struct hl_hash_slot *slots;
    size_t count, mask;
};

#define HL_NOT_INDEXED SIZE_MAX

/* Extends a hash by one word.  Start from 0. */
static inline uint64_t hl_hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15, root_of_three = 0xbb67ae8584caa73b;
    hash = ((hash ^ word) + 1) * golden_ratio;
    hash = (hash ^ (hash >> 32)) * root_of_three;
    return hash ^ (hash >> 32);
}

static inline void hl_hash_prefetch(const struct hl_hash_index *index, uint64_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

/* The key's number, or HL_NOT_INDEXED. */
size_t hl_hash_find(const struct hl_hash_index *index, uint64_t hash);

/* A new key's number is the count of the keys before it. */
size_t hl_hash_number(struct hl_hash_index *index, uint64_t hash);

/* Grows now, so that it need not for so many new keys. */
void hl_hash_make_room(struct hl_hash_index *index, size_t keys);

#endif
