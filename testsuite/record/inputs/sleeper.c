/* Usage: sleeper KIND

   Prints its id and its child's, waits in the way that KIND names, and prints how that ended.  It
   catches SIGUSR1 and SIGCHLD without SA_RESTART and SIGUSR2 with it, and prints a line for each.
 */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LIFETIME = 100 };

static volatile sig_atomic_t has_caught;

static void take_signal(int number)
{
    (void)number;
    has_caught = write(STDOUT_FILENO, "caught\n", strlen("caught\n")) > 0;
}

/* Begins a new wait often, since one for input that has long begun is never joined. */
static int poll_until_signal(void)
{
    int poller = epoll_create1(0);
    while (!has_caught && epoll_wait(poller, &(struct epoll_event){0}, 1, 20) == 0)
        continue;
    return EINTR;
}

static int suspend_without(int number)
{
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, number);
    return sigsuspend(&mask) == 0 ? 0 : errno;
}

/* Returns 0 or an error number. */
static int wait_for(const char *kind, pid_t child)
{
    sem_t never;
    sem_init(&never, 0, 0);
    if (!strcmp(kind, "deadline"))
        return clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME,
                               &(struct timespec){.tv_sec = time(NULL) + LIFETIME}, NULL);
    if (!strcmp(kind, "duration"))
        return clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_sec = LIFETIME}, NULL);
    if (!strcmp(kind, "semaphore"))
        return sem_wait(&never) == 0 ? 0 : errno;
    if (!strcmp(kind, "input"))
        return poll_until_signal();
    if (!strcmp(kind, "signal"))
        return suspend_without(SIGTERM);
    return waitpid(child, NULL, 0) == child ? 0 : errno;
}

int main(int argc, char **argv)
{
    pid_t child = fork();
    alarm(LIFETIME);
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return pause();
    }
    struct sigaction action = {.sa_handler = take_signal};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGCHLD, &action, NULL);
    action.sa_flags = SA_RESTART;
    sigaction(SIGUSR2, &action, NULL);
    dprintf(STDOUT_FILENO, "%d %d\n", getpid(), child);
    int error = wait_for(argv[argc - 1], child);
    dprintf(STDOUT_FILENO, "%s\n", error == EINTR ? "interrupted" : error ? "failed" : "finished");
    for (;;)
        pause();
}
