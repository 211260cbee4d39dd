/* The text of /proc/PID/maps. */
#ifndef HOTLINE_TRACEE_MAPPINGS_H
#define HOTLINE_TRACEE_MAPPINGS_H

#include "support/text.h"

struct hl_maps_line {
    uint64_t start, end, offset, inode;
    bool writable, executable, shared, is_deleted;
    struct hl_text path; /* empty for anonymous memory; without " (deleted)" */
};

/* Consumes one line.  False at the end, or at anything else. */
bool hl_take_maps_line(struct hl_text *text, struct hl_maps_line *line);

/* The highest address at which `size` free bytes lie below `near`, within reach of a 32-bit jump
   from there; 0 if there is none.  `maps` is the whole text. */
uint64_t hl_free_address_near(struct hl_text maps, uint64_t near, uint64_t size);

#endif
