/* What we inherited from our parent, and owe to the command unchanged: the signal mask, the ignored
   signals, the limits and the open files. */
#ifndef HOTLINE_TRACEE_INHERITANCE_H
#define HOTLINE_TRACEE_INHERITANCE_H

#include "support/memory.h"

#include <signal.h>
#include <sys/resource.h>

struct hl_inheritance {
    sigset_t mask, ignored;
    unsigned long actions[NSIG][8]; /* in the kernel's layout, which we never look into */
    struct rlimit limits[RLIM_NLIMITS];
    HL_ARRAY(int) files;
};

/* Also takes the numbers of any closed standard descriptors, until exec, so that no file of ours is
   mistaken for one of them. */
void hl_inheritance_save(struct hl_inheritance *inheritance);

/* These two are for a forked child, and are async-signal-safe.  The first leaves the mask alone. */
void hl_inheritance_restore(const struct hl_inheritance *inheritance);
void hl_inheritance_restore_mask(const struct hl_inheritance *inheritance);

/* Closes our copies of the inherited files, so that a pipe ends or a lock is freed when the command
   closes its own.  Standard error stays, and so does the file that `output` names, if not NULL. */
void hl_inheritance_close_files(struct hl_inheritance *inheritance, const char *output);

void hl_inheritance_free(struct hl_inheritance *inheritance);

#endif
