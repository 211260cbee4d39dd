/* Each scenario, named by the first argument, spends time in functions whose names start with
   "f_", and aborts if anything is not as it would be without a recorder. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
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
    for (int i = 0; i < 20000000; i++)
        entry(f_c);
}

/* A look-ahead that wrote to shared memory or made a system call would add to these. */
static void has_effects(void)
{
    enum { TURNS = 20000000, TURNS_PER_BYTE = 1000 };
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
    for (volatile int round = 0; round < 1200; round++) {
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
    spin(f_a); /* ticks by the clock may all have come during the waits */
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

int main(int argc, char **argv)
{
#define SCENARIO(name)                                                                             \
    if (argc > 1 && !strcmp(argv[1], #name))                                                       \
        return name(), 0;
    arguments = argv;
    SCENARIO(plain) SCENARIO(threads) SCENARIO(forks) SCENARIO(loads) SCENARIO(has_effects)
    SCENARIO(faults) SCENARIO(waits) SCENARIO(serves) SCENARIO(crashes)
    return 42;
}
