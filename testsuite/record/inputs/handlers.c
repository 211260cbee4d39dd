/* Programs that use signal stacks and system calls in rare ways.  The first argument names one.
   Each spends time in f_a, and aborts or crashes if anything is not as it would be without a
   recorder. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, SMALL_STACK = 8192 };

static volatile unsigned sink;
static sigjmp_buf recovery;

__attribute__((noinline)) void f_a(void)
{
    sink++;
}

static void *spin(void *unused)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 7; clock() < end;)
        for (int i = 0; i < 50000; i++)
            f_a();
    return unused;
}

static void handle_on_stack(int number, void (*handler)(int))
{
    struct sigaction actual;
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    sigaction(number, NULL, &actual);
    assert(*(const unsigned long *)&actual.sa_mask == 0);
}

static void in_thread(void *(*function)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, NULL);
    pthread_join(thread, NULL);
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void *fault_and_recover(void *unused)
{
    if (!sigsetjmp(recovery, 1))
        raise(SIGSEGV);
    return spin(unused);
}

/* With _FORTIFY_SOURCE, longjmp checks which stack it is on. */
static void jumps_out(void)
{
    handle_on_stack(SIGSEGV, recover);
    for (int i = 0; i < 3; i++)
        in_thread(fault_and_recover);
}

static void use_much_stack(int number)
{
    volatile char frame[400000];
    for (size_t i = sizeof frame; i--;)
        frame[i] = (char)number;
    assert(frame[0] == number);
}

static void has_large_handler(void)
{
    handle_on_stack(SIGUSR1, use_much_stack);
    raise(SIGUSR1);
    spin(NULL);
}

static void work_in_handler(int number)
{
    volatile char frame[2500];
    frame[0] = (char)number;
    spin(NULL);
    assert(frame[0] == number);
}

static void has_small_stack(void)
{
    char *guard =
        mmap(NULL, PAGE + SMALL_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(guard, PAGE, PROT_NONE);
    sigaltstack(&(stack_t){.ss_sp = guard + PAGE, .ss_size = SMALL_STACK}, NULL);
    spin(NULL);
    handle_on_stack(SIGUSR1, work_in_handler);
    raise(SIGUSR1);
}

static void unblock_and_jump(int number)
{
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    sigprocmask(SIG_UNBLOCK, &own, NULL);
    siglongjmp(recovery, number);
}

static void *change_group(void *unused)
{
    assert(setgid(getgid()) == 0);
    return unused;
}

/* The other thread needs the C library's signal to reach this one. */
static void keeps_handlers_mask(void)
{
    alarm(20);
    handle_on_stack(SIGUSR1, unblock_and_jump);
    if (!sigsetjmp(recovery, 0))
        raise(SIGUSR1);
    in_thread(change_group);
    spin(NULL);
}

static void *spin_and_exit(void *unused)
{
    usleep(200000);
    spin(unused);
    _exit(0);
}

static void outlives_main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, spin_and_exit, NULL);
    pthread_exit(NULL);
}

static void starts_thread(void)
{
    in_thread(spin);
}

/* Sleeps until the file `profile` is there, and then forbids nearly every system call. */
static void confines_late(void)
{
    enum { STRICT_MODE = 1 };
    spin(NULL);
    while (access("profile", F_OK) != 0)
        usleep(100000);
    assert(syscall(SYS_prctl, PR_SET_SECCOMP, STRICT_MODE) == 0 || prctl(PR_GET_SECCOMP) > 0);
    for (long i = 0; i < 100000000; i++)
        f_a();
    syscall(SYS_exit, 0);
}

/* The last five bytes before the instruction look like those of rt_sigaction. */
static void resembles_a_hook(void)
{
    long process = SYS_getpid;
    __asm__ volatile("mov $13, %%r8d; syscall" : "+a"(process) : : "r8", "rcx", "r11");
    assert(process == getpid());
    spin(NULL);
}

static void locks_memory(void)
{
    assert(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    spin(NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"jumps_out", jumps_out},
        {"has_large_handler", has_large_handler},
        {"has_small_stack", has_small_stack},
        {"outlives_main", outlives_main},
        {"starts_thread", starts_thread},
        {"keeps_handlers_mask", keeps_handlers_mask},
        {"confines_late", confines_late},
        {"resembles_a_hook", resembles_a_hook},
        {"locks_memory", locks_memory},
    };
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (!strcmp(argv[argc - 1], scenarios[i].name)) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    return EXIT_FAILURE;
}
