/* Whether the agent's own system calls are safe under a process's seccomp filters, any of which may
   kill it for a call that it does not expect. */
#ifndef HOTLINE_FOLLOW_SECCOMP_H
#define HOTLINE_FOLLOW_SECCOMP_H

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

bool hl_filter_spares_agent(const struct sock_filter *steps, size_t count);

/* For a filter that is about to be installed: a struct sock_fprog in that process's memory. */
bool hl_new_filter_spares_agent(int memory, uint64_t address);

/* For the filters that we run under ourselves, and that a command inherits. */
bool hl_own_filters_spare_agent(void);

/* Whether they let us choose our own processor and time slice, which we can do without. */
bool hl_own_filters_spare_scheduling(void);

/* For a thread that we have stopped.  Reading its filters takes CAP_SYS_ADMIN.  Without that, it
   passes only if it has as many as we do, as in one container. */
bool hl_filters_spare_agent(pid_t thread);

#endif
