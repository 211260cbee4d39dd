/* Preload this to learn how many pages of a program's code run.  It takes away the right to execute
   them, gives each back at its first fault, and prints "TOUCHED of TOTAL" on standard error at
   exit.  Unlike resident memory, the count does not depend on the kernel's read-ahead.  It suits
   programs that leave SIGSEGV alone. */
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static uintptr_t start, end, page_size;
static _Atomic unsigned touched;

static void on_fault(int signal_number, siginfo_t *fault, void *context)
{
    (void)context;
    uintptr_t page = (uintptr_t)fault->si_addr & -page_size;
    if (page < start || page >= end) {
        signal(signal_number, SIG_DFL);
        return;
    }
    mprotect((void *)page, page_size, PROT_READ | PROT_EXEC);
    touched++;
}

/* The first object is the executable. */
static int find_code(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size, (void)data;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            uintptr_t address = object->dlpi_addr + segment->p_vaddr;
            start = address & -page_size;
            end = (address + segment->p_memsz + page_size - 1) & -page_size;
        }
    }
    return 1;
}

__attribute__((constructor)) static void begin_counting(void)
{
    page_size = (uintptr_t)getpagesize();
    dl_iterate_phdr(find_code, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    mprotect((void *)start, end - start, PROT_READ);
}

__attribute__((destructor)) static void report(void)
{
    dprintf(STDERR_FILENO, "%u of %zu\n", touched, (end - start) / page_size);
}
