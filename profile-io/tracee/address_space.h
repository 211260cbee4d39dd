/* Which file a running process has at an address.  Files are opened once for all processes, and
   stay readable even if they are deleted or rebuilt meanwhile. */
#ifndef HOTLINE_TRACEE_ADDRESS_SPACE_H
#define HOTLINE_TRACEE_ADDRESS_SPACE_H

#include "binary/binary.h"
#include "support/names.h"

#include <sys/types.h>

/* A file whose code some process has mapped. */
struct hl_image {
    struct hl_binary *binary; /* NULL if the file cannot be read */
    size_t number;            /* from 0, in order of arrival */
};

/* All zeros is the empty set. */
struct hl_images {
    struct hl_image **items;
    size_t count;
    struct hl_names keys;
};

/* A mapping of code. */
struct hl_region {
    uint64_t start, end;
    uint64_t bias;                /* an address here, less this, is the link-time address */
    const struct hl_image *image; /* NULL for generated code and the like */
    bool confirmed;
};

/* Set `images` and zero the rest. */
struct hl_address_space {
    struct hl_images *images;
    HL_ARRAY(struct hl_region) regions;
    pid_t thread;
    int memory; /* /proc/PID/mem, or 0 until it is needed */
    bool is_fresh;
};

/* Says that the process has run since the last question, and may have changed its mappings.  Later
   questions are put to this thread of it. */
void hl_address_space_visit(struct hl_address_space *space, pid_t thread);

/* The region with that address; its image is NULL unless a file's code is there. */
struct hl_region hl_address_space_find(struct hl_address_space *space, uint64_t address);

/* False unless all of it can be read. */
bool hl_address_space_read(struct hl_address_space *space, uint64_t address, void *copy,
                           size_t size);

void hl_address_space_free(struct hl_address_space *space);
void hl_images_free(struct hl_images *images);

#endif
