/* Masks, pending sets, dispositions and queues.  Signals are sent to the calling thread. */
#include <sys/signalfd.h>

static inline unsigned long long bits_of(const sigset_t *set)
{
    unsigned long long bits = 0;
    for (int number = 1; number < NSIG; number++)
        bits |= (unsigned long long)(sigismember(set, number) == 1) << (number - 1);
    return bits;
}

static inline void say_mask_and_pending(void)
{
    sigset_t mask, pending;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    sigpending(&pending);
    say("blocked %llx, pending %llx", bits_of(&mask), bits_of(&pending));
}

static inline sigset_t block_all(sigset_t *old)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, old);
    return all;
}

static inline void masks(int variety)
{
    sigset_t some, old;
    sigemptyset(&some);
    for (int number = 1; number < NSIG; number++)
        if ((variety * 2654435761U >> number % 29) & 1)
            sigaddset(&some, number);
    say_mask_and_pending();
    pthread_sigmask(SIG_SETMASK, &some, &old);
    work(WORK_MS);
    say_mask_and_pending();
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static atomic_int strays;

static inline void count_stray(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    strays++;
}

/* Daemons reset or ignore every signal, and crash reporters catch every one. */
static inline void dispositions(int variety)
{
    struct sigaction old[NSIG] = {0}, changed[] = {
                                          {.sa_handler = SIG_DFL},
                                          {.sa_handler = SIG_IGN},
                                          {.sa_sigaction = count_stray, .sa_flags = SA_SIGINFO},
                                      };
    char kinds[NSIG] = "";
    for (int number = 1; number < NSIG; number++)
        kinds[number - 1] = sigaction(number, &changed[variety % 3], &old[number]) != 0 ? '-'
                            : old[number].sa_handler == SIG_DFL                         ? 'd'
                            : old[number].sa_handler == SIG_IGN                         ? 'i'
                                                                                        : 'h';
    say("dispositions %s", kinds);
    work(2 * WORK_MS);
    EXPECT(strays == 0);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &old[number], NULL);
}

/* A stop signal would discard the SIGCONT. */
static inline void raise_some_and_work(int variety)
{
    static const int numbers[] = {SIGHUP, SIGTRAP, SIGUSR1, SIGALRM, SIGCONT, SIGVTALRM, SIGPROF};
    for (int i = 0; i < 7; i++)
        if (variety >> i & 1)
            tgkill(getpid(), gettid(), numbers[i]);
    work(2 * WORK_MS);
    say_mask_and_pending();
}

static inline void sigwait_on_all(int variety)
{
    sigset_t old, all = block_all(&old);
    raise_some_and_work(variety);
    for (int number; (number = sigtimedwait(&all, NULL, &(struct timespec){0, 2000000})) > 0;)
        say("took signal %d", number);
    EXPECT(errno == EAGAIN);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static inline void signalfd_on_all(int variety)
{
    sigset_t old, all = block_all(&old);
    int file = signalfd(-1, &all, SFD_NONBLOCK);
    raise_some_and_work(variety);
    for (struct signalfd_siginfo info; read(file, &info, sizeof info) == sizeof info;)
        say("read signal %u", info.ssi_signo);
    EXPECT(errno == EAGAIN);
    close(file);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static atomic_int queued_count, queued_out_of_order;

static inline void count_queued(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    queued_out_of_order += info->si_value.sival_int != queued_count++;
    work(1);
}

static inline void queued_signals(int variety)
{
    int number = variety % 4 ? SIGRTMIN + variety % (SIGRTMAX - SIGRTMIN) : SIGRTMAX;
    int count = 5 + variety % 10;
    struct sigaction old;
    sigset_t set = set_of(number);
    queued_count = 0;
    set_handler(number, count_queued, 0, &old);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    for (int i = 0; i < count; i++)
        pthread_sigqueue(pthread_self(), number, (union sigval){.sival_int = i});
    work(WORK_MS);
    EXPECT(queued_count == 0);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    EXPECT(queued_count == count && queued_out_of_order == 0);
    sigaction(number, &old, NULL);
}
