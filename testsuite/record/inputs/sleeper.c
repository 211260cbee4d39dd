/* Usage: sleeper KIND

   Prints its id and its child's, waits in the way that KIND names, and prints how that ended.  It
   catches SIGUSR1 and SIGCHLD without SA_RESTART.  SIGUSR2 has that flag, and kills the child. */
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LIFETIME = 100 };

static pid_t child;

static void take_signal(int number)
{
    if (number == SIGUSR2)
        kill(child, SIGKILL);
}

/* Returns 0 or an error number. */
static int wait_once(const char *kind)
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
    return waitpid(child, NULL, 0) == child ? 0 : errno;
}

int main(int argc, char **argv)
{
    child = fork();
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
    int error = wait_once(argv[argc - 1]);
    dprintf(STDOUT_FILENO, "%s\n", error == EINTR ? "interrupted" : error ? "failed" : "finished");
    for (;;)
        pause();
}
