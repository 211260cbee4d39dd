/* Where the linker has put its stubs for calls to other files. */
#ifndef HOTLINE_BINARY_PLT_H
#define HOTLINE_BINARY_PLT_H

#include "binary/binary.h"

/* An HL_ARRAY. */
struct hl_segments {
    struct hl_segment *items;
    size_t count;
};

/* The sections of the procedure linkage table.  The caller frees `items`. */
struct hl_segments hl_find_plt(const struct hl_binary *binary);
bool hl_segments_hold(const struct hl_segments *segments, uint64_t address);

#endif
