#include "tracee/thread_state.h"

#include "tracee/proc.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { LONG_MODE_SEGMENT = 0x33, FXSAVE_SIZE = 512, FRAME_ROOM = 320 };

/* The start of x86-64's ucontext_t. */
struct context {
    uint64_t context_flags, link, stack[3];
    uint64_t r8_to_r15[8], rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp, rip, flags;
    uint16_t segments[4];
    uint64_t fault[4];
    uint64_t xsave;
};

/* The kernel puts the XSAVE area a little above the context, so one read gets both.  The area is
   shorter on a processor with fewer registers, and may end with its mapping. */
bool hl_thread_state_read(struct hl_thread_state *state, int memory, uint64_t context)
{
    struct {
        struct context saved;
        uint8_t rest[FRAME_ROOM + HL_XSAVE_SIZE];
    } frame;
    const struct context *saved = &frame.saved;
    ssize_t size = pread(memory, &frame, sizeof frame, (off_t)context);
    if (size < (ssize_t)sizeof *saved || saved->segments[0] != LONG_MODE_SEGMENT)
        return false;
    uint64_t xsave = saved->xsave - context;
    if (xsave > sizeof *saved + FRAME_ROOM || xsave + FXSAVE_SIZE > (size_t)size)
        return false;
    memcpy(state->xsave, (const char *)&frame + xsave, MIN(size - xsave, sizeof state->xsave));
    const uint64_t first[] = {saved->rax, saved->rcx, saved->rdx, saved->rbx,
                              saved->rsp, saved->rbp, saved->rsi, saved->rdi};
    memcpy(mempcpy(state->general, first, sizeof first), saved->r8_to_r15, sizeof saved->r8_to_r15);
    state->address = saved->rip;
    state->flags = saved->flags;
    return true;
}
