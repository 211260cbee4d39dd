/* Finds the places where a C library makes the system calls that the agent has to see. */
#ifndef HOTLINE_FOLLOW_HOOK_SITES_H
#define HOTLINE_FOLLOW_HOOK_SITES_H

#include "binary/binary.h"

enum hl_hook_kind {
    HL_HOOK_NONE,
    HL_HOOK_CALL,        /* the agent looks at the call's number */
    HL_HOOK_CREDENTIALS, /* likewise, but no harm comes of missing it */
    HL_HOOK_MAP,
    HL_HOOK_CLONE,
    HL_HOOK_FORK,
};

enum { HL_LONGEST_HOOK_SITE = 40 };

/* Straight code that leads up to a syscall instruction, and can run at any address.  Its first
   instruction has room for a jump, or for one to an island (islands.h). */
struct hl_hook_site {
    uint64_t address; /* at link time */
    uint64_t island;  /* likewise; 0 if none is used */
    uint8_t length;
    enum hl_hook_kind kind;
};

/* Whether the site can change while other threads run it. */
bool hl_is_atomic_site(uint64_t address, uint64_t island);

typedef HL_ARRAY(struct hl_hook_site) hl_hook_sites;

/* None unless this is a C library, a dynamic loader or a static program.  The caller frees them. */
hl_hook_sites hl_find_hook_sites(const struct hl_binary *binary);

#endif
