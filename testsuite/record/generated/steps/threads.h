/* Threads that are many, short or cancelled, and counting them. */
#include <dirent.h>
#include <limits.h>
#include <semaphore.h>

struct thread_start {
    void (*part)(void);
    sem_t go;
};

static inline void *run_part(void *data)
{
    struct thread_start *start = data;
    sem_wait(&start->go); /* until the creator has its signals unblocked again */
    start->part();
    return NULL;
}

static inline void in_thread(void (*part)(void))
{
    struct thread_start start = {.part = part};
    pthread_t thread;
    sem_init(&start.go, 0, 0);
    threads_alive++;
    EXPECT(pthread_create(&thread, NULL, run_part, &start) == 0);
    sem_post(&start.go);
    pthread_join(thread, NULL);
    threads_alive--;
}

static inline void *work_briefly(void *ms)
{
    work((int)(intptr_t)ms);
    return ms;
}

/* Most of them end at once, and every other batch has the smallest stack that is allowed. */
static inline void short_threads(int variety)
{
    int finished = 0, batches = 10 + variety % 20;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    for (int batch = 0; batch < batches; batch++) {
        pthread_t threads[4];
        int count = 0;
        for (int i = 0; i < 4; i++)
            count += !pthread_create(&threads[count], batch % 2 ? &small : NULL, work_briefly,
                                     (void *)(intptr_t)(batch < 2 && i == 0 ? WORK_MS : 0));
        while (count)
            finished += !pthread_join(threads[--count], NULL);
    }
    pthread_attr_destroy(&small);
    EXPECT(finished == 4 * batches);
}

struct victim {
    int manner;
    sem_t ready;
    bool cleaned_up;
};

static inline void clean_up(void *victim)
{
    ((struct victim *)victim)->cleaned_up = true;
}

static inline void *await_cancellation(void *data)
{
    struct victim *victim = data;
    pthread_cleanup_push(clean_up, victim);
    work(WORK_MS);
    sem_post(&victim->ready);
    if (victim->manner == 0)
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    for (int ms = 0; ms < FOREVER_MS; ms++) {
        work(1);
        if (victim->manner == 1)
            pthread_testcancel();
        else if (victim->manner == 2)
            usleep(1000);
    }
    pthread_cleanup_pop(false);
    return NULL;
}

static inline void cancellation(int variety)
{
    struct victim victim = {.manner = variety % 3};
    pthread_t thread;
    void *result;
    sem_init(&victim.ready, 0, 0);
    pthread_create(&thread, NULL, await_cancellation, &victim);
    sem_wait(&victim.ready);
    work(WORK_MS);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    EXPECT(result == PTHREAD_CANCELED && victim.cleaned_up);
    work(WORK_MS);
}

struct witness_of_user {
    atomic_bool changed;
    long user;
};

static inline void *work_until_changed(void *data)
{
    struct witness_of_user *witness = data;
    do
        work(1);
    while (!witness->changed);
    witness->user = syscall(SYS_getuid);
    return NULL;
}

/* The C library has every thread make the call, by a signal of its own. */
static inline void setuid_with_threads(uid_t user)
{
    struct witness_of_user witness = {0};
    pthread_t thread;
    pthread_create(&thread, NULL, work_until_changed, &witness);
    work(WORK_MS);
    say("setuid gave %d", setuid(user));
    work(WORK_MS);
    witness.changed = true;
    pthread_join(thread, NULL);
    EXPECT(witness.user == getuid());
}

static inline void same_user_again(int variety)
{
    (void)variety;
    setuid_with_threads(getuid());
}

static inline int count_threads(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

/* A thread is still listed for a moment after it has been joined. */
static inline void census(int variety)
{
    (void)variety;
    work(WORK_MS);
    for (int64_t end = now_ms() + FOREVER_MS; count_threads() > threads_alive && now_ms() < end;)
        usleep(1000);
    EXPECT(count_threads() == threads_alive);
    EXPECT(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
}
