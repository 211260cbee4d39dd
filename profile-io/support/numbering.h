/* Numbers keys of up to four words from 0, in order of arrival, so that what belongs to them can
   live in a plain array.  NULL is the empty numbering. */
#ifndef HOTLINE_SUPPORT_NUMBERING_H
#define HOTLINE_SUPPORT_NUMBERING_H

#include <stddef.h>
#include <stdint.h>

struct hl_numbering;

struct hl_key {
    uint64_t words[4];
};

/* A new key's number is the count of the keys before it. */
size_t hl_number(struct hl_numbering **numbering, struct hl_key key);
void hl_numbering_free(struct hl_numbering *numbering);

#endif
