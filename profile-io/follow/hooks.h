/* Makes the C library show a few system calls to the agent (agent/system_calls.c). */
#ifndef HOTLINE_FOLLOW_HOOKS_H
#define HOTLINE_FOLLOW_HOOKS_H

#include "follow/hook_sites.h"
#include "tracee/address_space.h"

/* Whether the code is in use, and by how many threads.  One of them waits for us. */
enum hl_code_use { HL_NOT_YET_RUN, HL_RUN_BY_ONE, HL_RUN_BY_MANY };

/* Whether the hooks that keep a process from harm can all be set under HL_RUN_BY_MANY. */
bool hl_can_guard_running_code(hl_hook_sites sites);

/* Hooks the sites that lie in the region.  `memory` is the process's, open for writing.  Returns
   whether the agent will see new threads from there: it has clones, and all of them are hooked. */
bool hl_hook(int memory, uint64_t agent, const struct hl_region *region, hl_hook_sites sites,
             enum hl_code_use use);

/* Restores the process's code.  A thread that is inside a hook still finds its way back. */
void hl_unhook(int memory, uint64_t agent);

#endif
