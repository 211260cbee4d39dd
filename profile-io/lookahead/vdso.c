/* A server reads the time for nearly every request, through the code that the kernel maps into
   each process, the vDSO.  The look-ahead cannot follow that code, because it reads pages of the
   kernel's that no other process can copy.  But the recorder runs on the same kernel, and so has
   the same vDSO.  It recognises a function by its offset and its first bytes, reads its own clock,
   and gives the thread's copy the answer. */
#include "lookahead/vdso.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

enum { BYTES_COMPARED = 16 };

struct hl_vdso hl_vdso_find(void)
{
    void *library = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return (struct hl_vdso){0};
    struct hl_vdso vdso = {(const uint8_t *)getauxval(AT_SYSINFO_EHDR),
                           dlsym(library, "__vdso_clock_gettime"),
                           dlsym(library, "__vdso_gettimeofday"), dlsym(library, "__vdso_time")};
    dlclose(library);
    return vdso;
}

/* The clocks of CPU time would be the recorder's, and need a system call anyway. */
static bool is_shared(clockid_t clock)
{
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_MONOTONIC ||
           clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_MONOTONIC_RAW ||
           clock == CLOCK_BOOTTIME;
}

static bool answer(const struct hl_vdso *vdso, const uint8_t *function, uint64_t *registers,
                   struct hl_page_cache *memory)
{
    clockid_t clock = function == vdso->clock_gettime ? (clockid_t)registers[HL_RDI]
                      : function == vdso->time        ? CLOCK_REALTIME_COARSE
                                                      : CLOCK_REALTIME;
    struct timespec now;
    if (!is_shared(clock) || clock_gettime(clock, &now) != 0)
        return false;
    registers[HL_RAX] = function == vdso->time ? now.tv_sec : 0;
    if (function == vdso->clock_gettime)
        return hl_page_cache_write(memory, registers[HL_RSI], &now, sizeof now);
    now.tv_nsec /= 1000;
    size_t size = function == vdso->time ? sizeof now.tv_sec : sizeof now;
    return !registers[HL_RDI] || hl_page_cache_write(memory, registers[HL_RDI], &now, size);
}

bool hl_vdso_run(const struct hl_vdso *vdso, struct hl_region region,
                 struct hl_execution *execution)
{
    struct hl_machine *machine = execution->machine;
    struct hl_page_cache *memory = &execution->page_cache;
    const uint8_t *function =
        (const uint8_t *)((uintptr_t)vdso->start + machine->address - region.start);
    uint8_t code[BYTES_COMPARED];
    enum hl_branch_kind kind;
    struct hl_insn ret = hl_insn_for(HL_RETURN);
    return function && region.start &&
           (function == vdso->clock_gettime || function == vdso->gettimeofday ||
            function == vdso->time) &&
           hl_page_cache_read(memory, machine->address, code, sizeof code) &&
           !memcmp(code, function, sizeof code) &&
           answer(vdso, function, machine->registers, memory) &&
           hl_execute_branch(execution, &ret, &kind);
}
