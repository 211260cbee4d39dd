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

/* Serves a process and those forked from it, which mostly have the same code at the same addresses.
   Set `images` and zero the rest. */
struct hl_address_space {
    struct hl_images *images;
    HL_ARRAY(struct hl_region) regions, devices;
    pid_t thread;
    int memory;
    bool is_fresh;
    bool is_doubted; /* set it when one of several processes maps code */
    unsigned visits;
};

/* Says which process the next questions are about, and that it may have changed its mappings.
   `memory` is its /proc/PID/mem, which is only borrowed. */
void hl_address_space_visit(struct hl_address_space *space, pid_t thread, int memory);

/* Brings `regions` up to date.  The first reads them all.  The second adds one mapping, of the file
   that the process has open as `descriptor`. */
void hl_address_space_refresh(struct hl_address_space *space);
void hl_address_space_add(struct hl_address_space *space, uint64_t start, uint64_t end,
                          int descriptor, uint64_t offset);

/* The region with that address; its image is NULL unless a file's code is there. */
struct hl_region hl_address_space_find(struct hl_address_space *space, uint64_t address);

/* False unless all of it can be read.  A device's memory never can, as that might have effects. */
bool hl_address_space_read(struct hl_address_space *space, uint64_t address, void *copy,
                           size_t size);

void hl_address_space_free(struct hl_address_space *space);
void hl_images_free(struct hl_images *images);

#endif
