/* The registers of an x86-64 thread at a tick. */
#ifndef HOTLINE_TRACEE_THREAD_STATE_H
#define HOTLINE_TRACEE_THREAD_STATE_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

enum { HL_XSAVE_SIZE = 2688 }; /* up to the end of AVX-512's registers */

struct hl_thread_state {
    uint64_t general[16]; /* in the order of their encoding: %rax, %rcx, %rdx, %rbx, %rsp... */
    uint64_t address, flags, fs_base;
    alignas(16) uint8_t xsave[HL_XSAVE_SIZE]; /* the others, in XSAVE's standard layout */
};

/* Fills in all but `fs_base`, from the ucontext_t that the kernel made for a signal handler.
   `memory` is the process's /proc/PID/mem.  False if the thread was not in 64-bit code. */
bool hl_thread_state_read(struct hl_thread_state *state, int memory, uint64_t context);

#endif
