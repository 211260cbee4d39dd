/* Usage: service KIND

   A service to be joined.  It prints its id, and then works and waits by turns, in the way that
   KIND names.  At SIGTERM it prints how many of its system calls were cut short.  From SIGUSR1 on,
   it starts short-lived children and threads. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIFETIME = 100, TURN = 300000 };

static volatile long sink;
static volatile sig_atomic_t is_ending, has_family, alarms, was_in_agent;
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

static void *work_for_ever(void *unused)
{
    while (!is_ending) {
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

/* Notes whether the signal found the thread in code that is in no file, which is the agent's. */
static void note_alarm(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    void *address = (void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    alarms++;
    was_in_agent |= !dladdr(address, &(Dl_info){0});
}

/* The first signal has to end the sleep, unless it came before that began. */
static bool sleep_until_alarm(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = note_alarm, .sa_flags = SA_SIGINFO},
              NULL);
    alarms = was_in_agent = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 1500}}, NULL);
    struct timespec end = {.tv_sec = time(NULL) + LIFETIME};
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &end, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    return alarms == 1 || !was_in_agent;
}

static void do_nothing(int number)
{
    (void)number;
}

/* The kernel looks for the child before it looks for a signal, so SIGCHLD never ends this wait. */
static bool reap_child(void)
{
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    pid_t child = fork();
    if (!child)
        _exit(usleep(1000));
    return waitpid(child, NULL, 0) == child;
}

/* Returns whether the call ran its full course. */
static bool wait_once(const char *kind)
{
    if (!strcmp(kind, "reads"))
        return read(noise, block, sizeof block / 16) == sizeof block / 16;
    if (!strcmp(kind, "writes"))
        return write(ends[0], block, sizeof block / 2) == sizeof block / 2;
    if (!strcmp(kind, "wakes"))
        return sleep_until_alarm();
    if (!strcmp(kind, "reaps"))
        return reap_child();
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
