/* Each scenario, named by the first argument, spends time in functions whose names start with
   "f_", and aborts if anything is not as it would be without a recorder. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static __thread volatile unsigned sink;
static char **arguments;

#define DEFINE(name)                                                                               \
    __attribute__((noipa)) void f_##name(void)                                                     \
    {                                                                                              \
        sink += sizeof #name;                                                                      \
    }
DEFINE(often) DEFINE(seldom) DEFINE(a) DEFINE(b) DEFINE(c)

static double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void *spin(void *function)
{
    double end = seconds_by(CLOCK_THREAD_CPUTIME_ID) + 0.15;
    while (seconds_by(CLOCK_THREAD_CPUTIME_ID) < end)
        for (int i = 0; i < 20000; i++)
            ((void (*)(void))function)();
    return NULL;
}

__attribute__((noipa)) void choose(void)
{
    static void (*volatile table[])(void) = {f_often, f_often, f_seldom, f_often};
    static unsigned turn;
    table[turn++ % 4]();
    sink++;
}

static void plain(void)
{
    spin(choose);
}

static void threads(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_t a, b;
    pthread_create(&a, NULL, spin, f_a);
    pthread_create(&b, NULL, spin, f_b);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
}

static void forks(void)
{
    int status;
    if (!fork()) {
        spin(f_a);
        execl(arguments[0], arguments[0], "plain", NULL);
    }
    assert(wait(&status) > 0 && status == 0);
}

static void loads(void)
{
    void (*entry)(void (*)(void)) = dlsym(dlopen("./libf.so", RTLD_NOW), "f_entry");
    double end = seconds_by(CLOCK_THREAD_CPUTIME_ID) + 0.15;
    while (seconds_by(CLOCK_THREAD_CPUTIME_ID) < end)
        for (int i = 0; i < 20000; i++)
            entry(f_c);
}

/* A look-ahead that wrote to shared memory or made a system call would add to these. */
static void has_effects(void)
{
    enum { TURNS = 60000000, TURNS_PER_BYTE = 1000 };
    volatile long *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int file = creat("effects", 0600);
    for (long i = 0; i < TURNS; i++) {
        f_a();
        ++*shared;
        if (i % TURNS_PER_BYTE == 0)
            assert(write(file, "", 1) == 1);
    }
    assert(*shared == TURNS && lseek(file, 0, SEEK_END) == TURNS / TURNS_PER_BYTE);
}

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

/* Most bursts run into a fault, or into code that is in no file. */
static void faults(void)
{
    static volatile int zero, *volatile nowhere;
    void (*generated)(void) =
        mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(generated, "\xc3", 1);
    signal(SIGSEGV, recover), signal(SIGFPE, recover), signal(SIGILL, recover);
    for (volatile int round = 0; round < 4000; round++) {
        const int expected[] = {SIGSEGV, SIGFPE, SIGILL, -1};
        int caught = sigsetjmp(recovery, 1);
        if (caught) {
            assert(caught == expected[round % 4]);
            continue;
        }
        for (int i = 0; i < 20000; i++)
            f_a();
        switch (round % 4) {
        case 0: sink = *nowhere; break;
        case 1: sink = round / zero; break;
        case 2: __builtin_trap();
        default: generated();
        }
        assert(round % 4 == 3);
    }
}

static void *drain(void *end)
{
    static char buffer[4096];
    while (read(*(int *)end, buffer, sizeof buffer) > 0)
        continue;
    return NULL;
}

/* No call fails with EINTR, and no write is cut short. */
static void waits(void)
{
    static char block[1 << 18];
    int ends[2], poller = epoll_create(1);
    pthread_t reader;
    assert(pipe(ends) == 0 && pthread_create(&reader, NULL, drain, ends) == 0);
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 200000; i++)
            f_a();
        assert(write(ends[1], block, sizeof block) == sizeof block);
        assert(nanosleep(&(struct timespec){0, 100000}, NULL) == 0);
        assert(poll(NULL, 0, 1) == 0 && epoll_wait(poller, &(struct epoll_event){0}, 1, 1) == 0);
    }
    spin(f_a);
}

/* Prints its id, and is busy until the file `go` is there. */
static void serves(void)
{
    alarm(60);
    spin(f_a);
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    while (access("go", F_OK) != 0)
        for (int i = 0; i < 20000; i++)
            f_b();
    puts("survived");
}

static void crashes(void)
{
    spin(f_a);
    raise(SIGSEGV);
}

static void count_to(long end, void (*function)(void))
{
    for (long i = 0; i < end; i++)
        function();
}

/* Lives for less than a kernel tick. */
static void *flash(void *function)
{
    count_to(100000, function);
    return NULL;
}

static void short_threads(void)
{
    for (int i = 0; i < 1500; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, flash, f_b);
        pthread_join(thread, NULL);
    }
}

/* Has one turn of 20 ms, or as many as the second argument says. */
static void brief(void)
{
    int turns = arguments[2] ? atoi(arguments[2]) : 1;
    double end = seconds_by(CLOCK_THREAD_CPUTIME_ID) + 0.02 * turns;
    while (seconds_by(CLOCK_THREAD_CPUTIME_ID) < end)
        count_to(50000, f_a);
    puts("done");
}

static void daemonises(void)
{
    assert(daemon(1, 0) == 0);
    usleep(500000);
    spin(f_b);
}

/* The worker of a server that starts as root. */
static void drops_root(void)
{
    int status;
    if (!fork()) {
        assert(chroot(".") == 0 && setuid(65534) == 0);
        spin(f_a);
        _exit(0);
    }
    assert(wait(&status) > 0 && status == 0);
}

static void forks_as_nobody(void)
{
    int status;
    assert(setuid(65534) == 0);
    if (!fork())
        _exit(!!spin(f_a));
    assert(wait(&status) > 0 && status == 0);
}

/* Installs a filter that kills for the system call that the second argument numbers.  Any further
   arguments are a command. */
static void sandboxed(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(arguments[2]), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    spin(f_a);
    assert(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
           !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &(struct sock_fprog){4, steps}));
    if (arguments[3])
        execv(arguments[3], arguments + 3);
    spin(f_b);
}

/* Goes round the C library's sigprocmask, and would see any signal that came. */
static void blocks_all(void)
{
    unsigned long all = ~0UL, pending;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof all);
    spin(f_a);
    assert(syscall(SYS_rt_sigpending, &pending, sizeof pending) == 0 && !pending);
}

static void exits(void)
{
}

static void in_kernel(void)
{
    static char block[1 << 22];
    int noise = open("/dev/urandom", O_RDONLY);
    while (seconds_by(CLOCK_THREAD_CPUTIME_ID) < 0.3)
        assert(read(noise, block, sizeof block) == sizeof block);
}

int main(int argc, char **argv)
{
#define SCENARIO(name)                                                                             \
    if (argc > 1 && !strcmp(argv[1], #name))                                                       \
        return name(), 0;
    arguments = argv;
    SCENARIO(plain) SCENARIO(threads) SCENARIO(forks) SCENARIO(loads) SCENARIO(has_effects)
    SCENARIO(faults) SCENARIO(waits) SCENARIO(serves) SCENARIO(crashes) SCENARIO(short_threads)
    SCENARIO(brief) SCENARIO(daemonises) SCENARIO(drops_root) SCENARIO(forks_as_nobody)
    SCENARIO(sandboxed) SCENARIO(blocks_all) SCENARIO(exits) SCENARIO(in_kernel)
    return 42;
}
