#include "follow/scheduling.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SHORT_SLICE = 300000 }; /* nanoseconds */

/* Its size is 0 if it is not known. */
static struct hl_scheduling own_scheduling(void)
{
    struct hl_scheduling scheduling = {0};
    syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0);
    return scheduling;
}

void hl_set_scheduling(struct hl_scheduling scheduling)
{
    if (scheduling.size)
        syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

bool hl_move_to_processor(int processor)
{
    cpu_set_t there;
    CPU_ZERO(&there);
    CPU_SET(processor, &there);
    return sched_setaffinity(0, sizeof there, &there) == 0;
}

void hl_ask_to_run_promptly(void)
{
    struct hl_scheduling scheduling = own_scheduling();
    scheduling.slice = SHORT_SLICE;
    hl_set_scheduling(scheduling);
}

struct hl_scheduling hl_forbid_preemption(void)
{
    struct hl_scheduling former = own_scheduling();
    if (!former.priority)
        hl_set_scheduling((struct hl_scheduling){former.size, SCHED_FIFO, .priority = 1});
    return former;
}
