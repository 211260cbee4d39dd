/* Where and when the calling thread runs.  The kernel may refuse any of these requests. */
#ifndef HOTLINE_FOLLOW_SCHEDULING_H
#define HOTLINE_FOLLOW_SCHEDULING_H

#include <stdbool.h>
#include <stdint.h>

/* The first version of struct sched_attr; see sched_setattr(2). */
struct hl_scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice, deadline, period;
};

bool hl_move_to_processor(int processor);

/* Asks for a short time slice, with which Linux 6.12 and later run us as soon as we wake. */
void hl_ask_to_run_promptly(void);

/* Asks for the lowest real-time priority, so that no ordinary thread can preempt this one.  Returns
   what it had before, for the second. */
struct hl_scheduling hl_forbid_preemption(void);
void hl_set_scheduling(struct hl_scheduling scheduling);

#endif
