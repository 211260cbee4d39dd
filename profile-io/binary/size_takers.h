/* Finds where a binary's code reaches memcpy, memmove and memset.  Its symbol table, which may be
   long, is read only if it imports none of them. */
#ifndef HOTLINE_BINARY_SIZE_TAKERS_H
#define HOTLINE_BINARY_SIZE_TAKERS_H

#include "binary/plt.h"

struct hl_size_takers {
    /* An HL_ARRAY of link-time addresses: the slots of the global offset table that hold those
       functions, and any of the functions that the binary defines itself. */
    uint64_t *items;
    size_t count;

    struct hl_segments plt; /* whose jumps go through the slots on their callers' behalf */
};

struct hl_size_takers hl_find_size_takers(const struct hl_binary *binary);
void hl_size_takers_free(struct hl_size_takers *takers);

#endif
