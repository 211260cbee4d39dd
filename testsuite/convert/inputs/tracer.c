/* A main() that single-steps work() with the trap flag, and prints every branch it took as one long
   sample of `perf script`.  So the profile that comes of it must be exact.

   With an argument, it prints each instruction as a plain sample instead. */
#define _GNU_SOURCE
#include <Zydis/Zydis.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

int work(void);

enum { TRAP_FLAG = 0x100, MOST_STEPS = 1 << 20 };
static unsigned long steps[MOST_STEPS];
static size_t step_count;
static volatile sig_atomic_t tracing;

static void on_trap(int number, siginfo_t *info, void *data)
{
    (void)number, (void)info;
    greg_t *registers = ((ucontext_t *)data)->uc_mcontext.gregs;
    registers[REG_EFL] &= ~TRAP_FLAG;
    if (tracing && step_count < MOST_STEPS) {
        registers[REG_EFL] |= TRAP_FLAG;
        steps[step_count++] = registers[REG_RIP];
    }
}

static void print_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    unsigned long start, end, offset;
    char line[1024], path[1024];
    while (fgets(line, sizeof line, maps))
        if (sscanf(line, "%lx-%lx r-xp %lx %*s %*s %[^\n]", &start, &end, &offset, path) == 4)
            printf("PERF_RECORD_MMAP2 1/1: [%#lx(%#lx) @ %#lx 08:01 1 0]: r-xp %s\n", start,
                   end - start, offset, path);
    fclose(maps);
}

static unsigned long after(unsigned long address)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderDecodeInstruction(&decoder, NULL, (void *)address, 15, &instruction);
    return address + instruction.length;
}

int main(int argc, char **argv)
{
    (void)argv;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    tracing = 1;
    __asm__ volatile("int3");
    work();
    tracing = 0;

    print_mappings();
    for (size_t i = 0; argc > 1 && i < step_count; i++)
        printf("%16lx\n", steps[i]);
    if (argc > 1)
        return 0;
    printf("\t%16lx\n", steps[step_count - 1]);
    for (size_t i = step_count - 1; i > 0; i--)
        if (steps[i] != after(steps[i - 1]))
            printf(" %#lx/%#lx/P/-/-/0 ", steps[i - 1], steps[i]);
    printf("\n");
    return 0;
}
