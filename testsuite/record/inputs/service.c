/* Usage: service KIND

   A service to be joined.  It prints its id, and then works and waits by turns, in the way that
   KIND names.  At SIGTERM it prints how many of its system calls were cut short.  From SIGUSR1 on,
   it starts short-lived children and threads. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LIFETIME = 100, TURN = 300000 };

static volatile long sink;
static volatile sig_atomic_t is_ending, has_family;
static char block[1 << 20];
static int noise, poller, ends[2];

#define DEFINE(name, step)                                                                         \
    __attribute__((noinline)) void *f_##name(void *unused)                                         \
    {                                                                                              \
        for (long i = 0; i < TURN; i++)                                                            \
            sink += i & 1 ? i : (step);                                                            \
        return unused;                                                                             \
    }
DEFINE(main, 2)
DEFINE(old, 3)
DEFINE(thread, 5)
DEFINE(child, 7)

static void take_signal(int number)
{
    *(number == SIGTERM ? &is_ending : &has_family) = true;
}

/* From straddling.S, if that is linked. */
__attribute__((weak)) void make_straddling_calls(void);

static void *work_for_ever(void *unused)
{
    while (!is_ending) {
        if (make_straddling_calls)
            make_straddling_calls();
        f_old(unused);
        usleep(500);
    }
    return unused;
}

static void start_family(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, f_thread, NULL);
    pthread_join(thread, NULL);
    if (!fork())
        _exit(!!f_child(NULL));
    wait(NULL);
}

/* Returns whether the call ran its full course. */
static bool wait_once(const char *kind)
{
    if (!strcmp(kind, "reads"))
        return read(noise, block, sizeof block / 16) == sizeof block / 16;
    if (!strcmp(kind, "writes"))
        return write(ends[0], block, sizeof block / 2) == sizeof block / 2;
    if (!strcmp(kind, "polls"))
        return epoll_wait(poller, &(struct epoll_event){0}, 1, 1) == 0;
    return !strcmp(kind, "computes") || usleep(500) == 0;
}

int main(int argc, char **argv)
{
    const char *kind = argv[argc - 1];
    pthread_t old;
    time_t end = time(NULL) + LIFETIME;
    noise = open("/dev/urandom", O_RDONLY);
    poller = epoll_create1(0);
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (!strcmp(kind, "writes") && !fork()) {
        close(ends[0]);
        while (read(ends[1], block, sizeof block / 16) > 0)
            continue;
        _exit(0);
    }
    if (!strcmp(kind, "threads"))
        pthread_create(&old, NULL, work_for_ever, NULL);
    signal(SIGTERM, take_signal);
    signal(SIGUSR1, take_signal);
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    while (!strcmp(kind, "idles") && !is_ending && time(NULL) < end)
        sleep(1);

    long cut = 0;
    while (!is_ending && time(NULL) < end) {
        f_main(NULL);
        bool had_family = has_family;
        cut += !wait_once(kind) && !is_ending && had_family == has_family;
        if (has_family)
            start_family();
    }
    printf("%ld\n", cut);
    return 0;
}
