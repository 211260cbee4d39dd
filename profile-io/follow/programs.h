/* What is known of a program before a thread calls exec on it. */
#ifndef HOTLINE_FOLLOW_PROGRAMS_H
#define HOTLINE_FOLLOW_PROGRAMS_H

#include "support/memory.h"
#include "support/numbering.h"

#include <sys/types.h>

struct hl_exec {
    bool is_missing;            /* as are most of the files that a search of $PATH tries */
    bool would_lose_privileges; /* if the thread were traced */
    struct hl_key file;
};

/* `directory` and `path` are the arguments of the system call, in the process that has `memory`. */
struct hl_exec hl_foresee_exec(pid_t thread, int memory, int directory, uint64_t path);

/* Following an exec costs about as much as a whole run of sed or cat.  So we remember the programs
   that have run several times, and have neither had code of interest nor started another.  All
   zeros is the empty list. */
struct hl_programs {
    struct hl_program {
        unsigned runs;
        bool matters;
    } * items;
    size_t count;
    struct hl_numbering *numbers;
};

/* Valid until the next call. */
struct hl_program *hl_program_of(struct hl_programs *programs, struct hl_key file);
bool hl_is_bystander(const struct hl_program *program);
void hl_programs_free(struct hl_programs *programs);

#endif
