/* Passes on the signals that were meant for the command and reached only us. */
#ifndef HOTLINE_TRACEE_RELAY_H
#define HOTLINE_TRACEE_RELAY_H

#include "tracee/launch.h"

/* Takes one pending signal and deals with it.  Returns false if there was none. */
bool hl_relay_next_signal(struct hl_launch *launch);

#endif
