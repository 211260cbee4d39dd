/* Two idle processes that tell us who else got a signal, and wake us when the command goes on. */
#ifndef HOTLINE_TRACEE_WITNESS_H
#define HOTLINE_TRACEE_WITNESS_H

#include "support/memory.h"

#include <signal.h>
#include <stdint.h>

enum hl_witness_place { HL_IN_GROUP, HL_OUTSIDE_GROUP, HL_WITNESS_COUNT };

/* A signal that a witness got. */
struct hl_sighting {
    int number, code;
    pid_t sender;
    enum hl_witness_place place;
    int64_t time; /* when we heard of it, as from hl_milliseconds */
};

struct hl_witnesses {
    pid_t processes[HL_WITNESS_COUNT];
    int channels[HL_WITNESS_COUNT]; /* readable when there is news; -1 if the witness is missing */
    HL_ARRAY(struct hl_sighting) sightings;
};

/* The caller has all signals blocked.  Its waitpid sees no witness, unless it passes __WALL.  If
   they cannot be started, or get killed, they see nothing. */
void hl_witnesses_start(struct hl_witnesses *witnesses, pid_t command, char *const *words);
void hl_witnesses_stop(struct hl_witnesses *witnesses);

/* Returns a bit for each place whose witness also got this signal, which the caller has just taken,
   and forgets those sightings.  Waits up to `patience` milliseconds for the one outside the group,
   or for either if `either_will_do`.  Once this returns, the caller's own copy of every group
   signal that it has heard of is pending or taken. */
unsigned hl_witnesses_saw(struct hl_witnesses *witnesses, const siginfo_t *info, int patience,
                          bool either_will_do);

/* Reads the news, and forgets signals that never reached us.  Call it when no signal is pending,
   and this often while there are sightings. */
enum { HL_TIDY_MILLISECONDS = 50 };
void hl_witnesses_tidy(struct hl_witnesses *witnesses);

/* While this is on, we are sent SIGCONT if we are stopped and the command is not. */
void hl_witnesses_watch(struct hl_witnesses *witnesses, bool on);

/* Of the monotonic clock. */
int64_t hl_milliseconds(void);

#endif
