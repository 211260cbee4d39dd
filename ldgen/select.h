/* Choosing the cheapest items that fill a given number of bytes, in linear time. */
#ifndef LDGEN_SELECT_H
#define LDGEN_SELECT_H

#include <stddef.h>
#include <stdint.h>

/* Of equal prices, the lower item is the cheaper. */
struct offer {
    uint64_t key; /* the price, in bits that sort as it does, above the item */
    uint32_t size;
};

static inline struct offer offer_of(float price, uint32_t item, uint32_t size)
{
    union {
        float value;
        uint32_t bits;
    } number = {price};
    uint32_t ordered = number.bits ^ (-(number.bits >> 31) | UINT32_C(1) << 31);
    return (struct offer){(uint64_t)ordered << 32 | item, size};
}

static inline uint32_t item_of(struct offer offer)
{
    return (uint32_t)offer.key;
}

/* Brings the cheapest offers to the front, up to the first that does not fit in `room`.  Returns
   how many they are, and takes their sizes off `room`.  The next in price follows them. */
size_t select_cheapest(struct offer *offers, size_t count, uint64_t *room);

/* The same, but passes over those that do not fit until none does. */
size_t select_to_fill(struct offer *offers, size_t count, uint64_t *room);

#endif
