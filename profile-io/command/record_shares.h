/* Which binaries went into a recording.  A wrapper may run more than the program that was meant,
   such as its load generator, and the profile itself does not show that. */
#ifndef HOTLINE_COMMAND_RECORD_SHARES_H
#define HOTLINE_COMMAND_RECORD_SHARES_H

#include <stddef.h>
#include <stdint.h>

struct share {
    const char *path; /* borrowed */
    uint64_t counts;
};

/* An HL_ARRAY. */
struct shares {
    struct share *items;
    size_t count;
};

void add_share(struct shares *shares, const char *path, uint64_t counts);

/* Prints a line for each path, the largest share first, and releases the list. */
void list_shares(struct shares *shares);

#endif
