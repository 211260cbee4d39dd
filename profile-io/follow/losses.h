/* Why a process could not be followed, and what the user can do about it. */
#ifndef HOTLINE_FOLLOW_LOSSES_H
#define HOTLINE_FOLLOW_LOSSES_H

#include "support/numbering.h"

#include <sys/types.h>

enum hl_loss {
    HL_NO_LOSS,
    HL_LOSS_FORBIDDEN, /* ptrace failed */
    HL_LOSS_HIDDEN,    /* its memory cannot be opened */
    HL_LOSS_SANDBOXED,
    HL_LOSS_UNWRITABLE,
    HL_LOSS_NO_ROOM,
    HL_LOSS_TAKEN,
    HL_LOSS_OTHER_VERSION,
    HL_LOSS_SHADOW_STACK,
    HL_LOSS_REAL_TIME,
    HL_LOSS_RESOURCES,
    HL_LOSS_NO_MOMENT,
    HL_LOSS_STOPPED,
    HL_LOSS_PRIVILEGED,
    HL_LOSS_FOREIGN,
    HL_LOSS_KINDS
};

/* All zeros is no loss. */
struct hl_losses {
    struct hl_loss_tally {
        size_t processes;
        char *first; /* the name and id of the first of them */
        char *cause; /* a sentence about that one */
    } kinds[HL_LOSS_KINDS];
    struct hl_numbering *seen;
    size_t count;
};

/* Counts each process once for a kind.  Call it while the process exists, to get the exact cause.
 */
void hl_losses_add(struct hl_losses *losses, enum hl_loss loss, pid_t task);
void hl_losses_free(struct hl_losses *losses);

/* The caller frees the sentence. */
char *hl_explain_loss(enum hl_loss loss, pid_t task);

#endif
