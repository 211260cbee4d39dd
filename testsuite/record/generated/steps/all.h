/* What every generated program includes.  Each of these files may use those before it. */
#define _GNU_SOURCE 1

#include "basics.h"

#include "disturbance.h"
#include "signals.h"
#include "timers.h"
#include "transfers.h"
#include "waits.h"

#include "processes.h"
#include "stacks.h"
#include "threads.h"

#include "confinement.h"

static inline void run(char **arguments, void (*const parts[])(void))
{
    program = arguments[0];
    calibrate();
    say("the answer is %llx", (unsigned long long)right_answer);
    parts[arguments[1] ? strtol(arguments[1], NULL, 10) : 0]();
}
