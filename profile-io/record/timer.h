/* A timer on one thread's CPU time.  It sends that thread SIGSTOP, which cannot be blocked or
   caught, and only while it is in user code, so no system call is disturbed. */
#ifndef HOTLINE_RECORD_TIMER_H
#define HOTLINE_RECORD_TIMER_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns a file descriptor, or -1 where perf_event_open is denied.  Times are in nanoseconds. */
int hl_timer_open(pid_t thread, uint64_t period);
void hl_timer_set(int timer, uint64_t period);

bool hl_is_tick(const siginfo_t *info);

#endif
