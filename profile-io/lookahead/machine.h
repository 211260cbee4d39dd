/* A copy of an x86-64 thread's registers, for the look-ahead to change. */
#ifndef HOTLINE_LOOKAHEAD_MACHINE_H
#define HOTLINE_LOOKAHEAD_MACHINE_H

#include "tracee/thread_state.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

/* The general registers, in the order of their encoding, and then three pseudo-registers for
   forming addresses: a constant zero, the base of thread-local storage, and the address of the
   block that is running. */
enum hl_register {
    HL_RAX,
    HL_RCX,
    HL_RDX,
    HL_RBX,
    HL_RSP,
    HL_RBP,
    HL_RSI,
    HL_RDI,
    HL_R12 = 12,
    HL_GENERAL_REGISTERS = 16,
    HL_ZERO = HL_GENERAL_REGISTERS,
    HL_FS_BASE,
    HL_BLOCK_START,
    HL_REGISTER_COUNT
};

/* The arithmetic flags, where `lahf; seto %al` leaves them. */
enum {
    HL_OVERFLOW = 1,
    HL_CARRY = 0x100,
    HL_PARITY = 0x400,
    HL_ZERO_FLAG = 0x4000,
    HL_SIGN = 0x8000
};

enum { HL_VECTOR_SIZE = 64, HL_VECTORS = 32, HL_MASKS = 8, HL_FXSAVE_SIZE = 512 };

struct hl_machine {
    alignas(HL_VECTOR_SIZE) uint8_t operand[HL_VECTOR_SIZE]; /* stands in for any memory operand */
    uint64_t registers[HL_REGISTER_COUNT];
    uint64_t address; /* of the instruction at which the thread stopped */
    uint64_t masks[HL_MASKS];
    uint32_t mxcsr;
    uint16_t flags;
    alignas(HL_VECTOR_SIZE) uint8_t vectors[HL_VECTORS][HL_VECTOR_SIZE];
    uint8_t x87[HL_FXSAVE_SIZE];
};

/* The size of this CPU's widest vector register, or 0 if it is not an x86-64. */
unsigned hl_machine_vector_size(void);

/* False if the direction flag is set, which the look-ahead does not follow. */
bool hl_machine_load(struct hl_machine *machine, const struct hl_thread_state *state);

/* Exchanges the recorder's MXCSR with the machine's, so that stubs round as the thread would.  Call
   it before a burst, and again afterwards. */
void hl_machine_swap_control(struct hl_machine *machine);

#endif
