/* The log, the work that draws ticks, and waiting for children.

   A step logs only what is the same in every plain run.  It cleans up after itself, and works in
   any thread.  Steps are inline functions, so that a program compiles only those that it uses. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    WORK_MS = 6,       /* a little more than the time between two ticks */
    FOREVER_MS = 4000, /* longer than any step takes, even on a busy machine */
    NOBODY = 65534,
};

/* The generator writes this.  It only computes, with integers and floating point. */
static uint64_t compute(uint64_t value);

static long rounds_per_ms;
static uint64_t right_answer;
static atomic_int wrong_answers;
static int threads_alive = 1;

__attribute__((format(printf, 1, 2))) static inline void say(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    line[length] = '\n';
    (void)!write(STDOUT_FILENO, line, length + 1);
}

/* The runner also rejects a plain run that logs WRONG, so a step cannot quietly test nothing. */
#define EXPECT(condition) say("%s %s: %s", (condition) ? "ok" : "WRONG", __func__, #condition)

static inline int64_t microseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static inline int64_t now_ms(void)
{
    return microseconds(CLOCK_MONOTONIC) / 1000;
}

/* Makes no system call and needs little stack.  Every round has the same answer, unless something
   changes the registers. */
static inline void work(int ms)
{
    static volatile uint64_t question = 1;
    for (long round = 0; round < ms * rounds_per_ms; round++)
        if (compute(question) != right_answer)
            wrong_answers++;
}

/* The fastest try counts, since the first may pay for page faults and breakpoints. */
static inline void calibrate(void)
{
    enum { ROUNDS = 16 };
    int64_t fastest = INT64_MAX;
    right_answer = compute(1);
    rounds_per_ms = ROUNDS;
    for (int try = 0; try < 3; try++) {
        int64_t began = microseconds(CLOCK_THREAD_CPUTIME_ID);
        work(1);
        int64_t took = 1 + microseconds(CLOCK_THREAD_CPUTIME_ID) - began;
        fastest = took < fastest ? took : fastest;
    }
    rounds_per_ms = 1 + ROUNDS * 1000 / fastest;
}

static inline void computing(int ms)
{
    errno = EDOM;
    work(ms);
    EXPECT(errno == EDOM && wrong_answers == 0);
}

static inline sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static inline void set_handler(int number, void (*handler)(int, siginfo_t *, void *), int flags,
                               struct sigaction *old)
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
              old);
}

static inline void say_status(int status)
{
    if (WIFSIGNALED(status))
        say("the child was killed by signal %d", WTERMSIG(status));
    else if (WIFSTOPPED(status))
        say("the child was stopped by signal %d", WSTOPSIG(status));
    else if (WIFCONTINUED(status))
        say("the child went on");
    else
        say("the child exited with %d", WEXITSTATUS(status));
}

static inline void await(pid_t child, int options)
{
    int status;
    if (child > 0 && waitpid(child, &status, options) == child)
        say_status(status);
    else
        say("WRONG: no child: %s", strerror(errno));
}
