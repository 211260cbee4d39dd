/* Makes the C library show a few system calls to the agent (agent/system_calls.c). */
#ifndef HOTLINE_FOLLOW_HOOKS_H
#define HOTLINE_FOLLOW_HOOKS_H

#include "tracee/address_space.h"

/* Link-time addresses. */
typedef HL_ARRAY(uint64_t) hl_hook_sites;

/* None unless this is a C library, a dynamic loader or a static program.  The caller frees them. */
hl_hook_sites hl_find_hook_sites(const struct hl_binary *binary);

/* Whether the code is in use, and by how many threads.  One of them waits for us. */
enum hl_code_use { HL_NOT_YET_RUN, HL_RUN_BY_ONE, HL_RUN_BY_MANY };

/* Hooks the sites that lie in the region.  `memory` is the process's, open for writing. */
void hl_hook(int memory, uint64_t agent, const struct hl_region *region, hl_hook_sites sites,
             enum hl_code_use use);

/* Restores the process's code.  A thread that is inside a hook still finds its way back. */
void hl_unhook(int memory, uint64_t agent);

#endif
