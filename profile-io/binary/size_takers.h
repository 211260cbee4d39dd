/* Finds where a binary's code reaches memcpy, memmove and memset, without its symbol table unless it
   is linked statically. */
#ifndef HOTLINE_BINARY_SIZE_TAKERS_H
#define HOTLINE_BINARY_SIZE_TAKERS_H

#include "binary/binary.h"

/* Link-time addresses, as an HL_ARRAY. */
struct hl_size_takers {
    uint64_t *items;
    size_t count;
};

/* The slots of the global offset table that hold those functions, and any of the functions that the
   binary defines itself.  The caller frees `items`. */
struct hl_size_takers hl_find_size_takers(const struct hl_binary *binary);

#endif
