/* A private view of a stopped thread's memory.  A page is copied when it is first touched, and
   writes go to the copy alone. */
#ifndef HOTLINE_LOOKAHEAD_COPIES_H
#define HOTLINE_LOOKAHEAD_COPIES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { HL_COPY_SIZE = 4096, HL_MAX_COPIES = 512, HL_COPY_SLOTS = 2 * HL_MAX_COPIES };

/* All zeros is ready for hl_copies_reset. */
struct hl_copies {
    struct hl_copy_slot {
        uint64_t last_address; /* of the page, so never 0 */
        uint8_t *page;
    } slots[HL_COPY_SLOTS];
    uint8_t pages[HL_MAX_COPIES][HL_COPY_SIZE];
    size_t count;
    pid_t thread;
};

/* Forgets all copies. */
void hl_copies_reset(struct hl_copies *copies, pid_t thread);

/* These fail if a page cannot be read, or there is no room for it. */
bool hl_copies_read(struct hl_copies *copies, uint64_t address, void *value, size_t size);
bool hl_copies_write(struct hl_copies *copies, uint64_t address, const void *value, size_t size);

#endif
