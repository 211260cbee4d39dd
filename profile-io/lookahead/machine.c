/* Loads a thread's registers into the machine.  The kernel gives the vector registers in the
   layout of XSAVE, where the low, middle and high parts of each are stored apart.  Here each is put
   together, so that a stub can load it with one instruction. */
#include "lookahead/machine.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <string.h>
#include <sys/user.h>
#include <xmmintrin.h>

enum { DIRECTION_BIT = 10, OVERFLOW_BIT = 11, XSAVE_LEAF = 0xd };
enum { XMM_SIZE = 16, YMM_SIZE = 32, LOW_VECTORS = 16 };

/* The parts of an XSAVE area, by their numbers. */
enum { YMM_HALVES = 2, OPMASKS = 5, ZMM_HALVES, HIGH_ZMM, PARTS };

unsigned hl_machine_vector_size(void)
{
    return __builtin_cpu_supports("avx512bw") ? HL_VECTOR_SIZE
           : __builtin_cpu_supports("avx")    ? YMM_SIZE
                                              : XMM_SIZE;
}

/* Remembered, because cpuid takes microseconds in a virtual machine. */
static size_t offset_of_part(unsigned part)
{
    static unsigned offsets[PARTS];
    unsigned size, unused[2];
    if (!offsets[part])
        __cpuid_count(XSAVE_LEAF, part, size, offsets[part], unused[0], unused[1]);
    return offsets[part];
}

static void spread(struct hl_machine *machine, const void *part, size_t offset, size_t size)
{
    for (size_t i = 0; i < LOW_VECTORS; i++)
        memcpy(machine->vectors[i] + offset, (const char *)part + i * size, size);
}

/* XSAVE may skip a part whose registers are all zero, and says so in its header. */
static const uint8_t *part_of(const struct hl_thread_state *state, unsigned part)
{
    static const uint8_t zeros[LOW_VECTORS * HL_VECTOR_SIZE];
    return state->xsave[HL_FXSAVE_SIZE] >> part & 1 ? state->xsave + offset_of_part(part) : zeros;
}

static void load_vectors(struct hl_machine *machine, const struct hl_thread_state *state)
{
    const struct user_fpregs_struct *legacy = (const void *)state->xsave;
    unsigned size = hl_machine_vector_size();
    memcpy(machine->x87, legacy, sizeof machine->x87);
    machine->mxcsr = (uint16_t)legacy->mxcsr | _MM_MASK_MASK;
    spread(machine, legacy->xmm_space, 0, XMM_SIZE);
    if (size > XMM_SIZE)
        spread(machine, part_of(state, YMM_HALVES), XMM_SIZE, XMM_SIZE);
    if (size > YMM_SIZE) {
        spread(machine, part_of(state, ZMM_HALVES), YMM_SIZE, YMM_SIZE);
        memcpy(machine->vectors[LOW_VECTORS], part_of(state, HIGH_ZMM),
               sizeof machine->vectors / 2);
        memcpy(machine->masks, part_of(state, OPMASKS), sizeof machine->masks);
    }
}

bool hl_machine_load(struct hl_machine *machine, const struct hl_thread_state *state)
{
    memcpy(machine->registers, state->general, sizeof state->general);
    machine->registers[HL_FS_BASE] = state->fs_base;
    machine->address = state->address;
    machine->flags = (uint16_t)(state->flags << 8 | (state->flags >> OVERFLOW_BIT & 1));
    load_vectors(machine, state);
    return !(state->flags >> DIRECTION_BIT & 1);
}

void hl_machine_swap_control(struct hl_machine *machine)
{
    uint32_t former = _mm_getcsr();
    _mm_setcsr(machine->mxcsr);
    machine->mxcsr = former;
}

#else

unsigned hl_machine_vector_size(void)
{
    return 0;
}

bool hl_machine_load(struct hl_machine *machine, const struct hl_thread_state *state)
{
    (void)machine, (void)state;
    return false;
}

void hl_machine_swap_control(struct hl_machine *machine)
{
    (void)machine;
}

#endif
