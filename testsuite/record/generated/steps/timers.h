/* The program's own timers, on the clocks and signals that a profiler would want. */
#include <sys/time.h>

static atomic_int expiries, foreign_expiries;

static inline void count_expiry(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    bool ours = info->si_code == SI_KERNEL ||
                (info->si_code == SI_TIMER && info->si_value.sival_ptr == &expiries);
    *(ours ? &expiries : &foreign_expiries) += 1;
}

static inline void work_until_expiries(int count)
{
    for (int ms = 0; expiries < count && ms < FOREVER_MS; ms++)
        work(1);
}

/* Ignoring the signal discards one that is on its way to another thread. */
static inline void end_timer(int number, const struct sigaction *old)
{
    signal(number, SIG_IGN);
    sigaction(number, old, NULL);
    EXPECT(expiries >= 3 && foreign_expiries == 0);
    work(WORK_MS);
}

static inline void interval_timer(int variety)
{
    static const int timers[] = {ITIMER_PROF, ITIMER_VIRTUAL, ITIMER_REAL};
    static const int numbers[] = {SIGPROF, SIGVTALRM, SIGALRM};
    int timer = timers[variety % 3], number = numbers[variety % 3];
    struct sigaction old;
    struct itimerval before, after;
    expiries = 0;
    set_handler(number, count_expiry, SA_RESTART, &old);
    setitimer(timer, &(struct itimerval){{0, 3000}, {0, 3000}}, &before);
    work_until_expiries(3);
    setitimer(timer, &(struct itimerval){0}, &after);
    EXPECT(!timerisset(&before.it_value) && after.it_interval.tv_usec == 3000);
    end_timer(number, &old);
}

static inline void posix_timer(int variety)
{
    static const clockid_t clocks[] = {CLOCK_THREAD_CPUTIME_ID, CLOCK_PROCESS_CPUTIME_ID,
                                       CLOCK_MONOTONIC};
    int numbers[] = {SIGPROF, SIGRTMIN, SIGRTMAX, SIGURG}, number = numbers[variety % 4];
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = number, .sigev_value.sival_ptr = &expiries};
    struct sigaction old;
    timer_t timer;
    expiries = 0;
    set_handler(number, count_expiry, SA_RESTART, &old);
    EXPECT(timer_create(clocks[variety % 3], &event, &timer) == 0);
    timer_settime(timer, 0, &(struct itimerspec){{0, 3000000}, {0, 3000000}}, NULL);
    work_until_expiries(3);
    EXPECT(timer_delete(timer) == 0);
    end_timer(number, &old);
}
