#include "tracee/thread_state.h"

#include "tracee/proc.h"

#include <string.h>
#include <unistd.h>

enum { LONG_MODE_SEGMENT = 0x33, FXSAVE_SIZE = 512 };

/* The start of x86-64's ucontext_t. */
struct context {
    uint64_t context_flags, link, stack[3];
    uint64_t r8_to_r15[8], rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp, rip, flags;
    uint16_t segments[4];
    uint64_t fault[4];
    uint64_t xsave;
};

/* The XSAVE area is shorter on a processor with fewer registers, and may end with its mapping. */
bool hl_thread_state_read(struct hl_thread_state *state, int memory, uint64_t context)
{
    struct context saved;
    if (!hl_read_memory(memory, context, &saved, sizeof saved))
        return false;
    const uint64_t first[] = {saved.rax, saved.rcx, saved.rdx, saved.rbx,
                              saved.rsp, saved.rbp, saved.rsi, saved.rdi};
    memcpy(mempcpy(state->general, first, sizeof first), saved.r8_to_r15, sizeof saved.r8_to_r15);
    state->address = saved.rip;
    state->flags = saved.flags;
    return saved.segments[0] == LONG_MODE_SEGMENT &&
           pread(memory, state->xsave, sizeof state->xsave, (off_t)saved.xsave) >= FXSAVE_SIZE;
}
