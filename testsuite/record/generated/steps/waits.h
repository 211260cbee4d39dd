/* Waits that only their timeout can end.  One that starts afresh at each disturbance lasts as long
   as the disturbance does, which is FOREVER_MS, so no tight bound is needed to tell. */
#include <linux/futex.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/socket.h>

struct timeout {
    int ms;
    struct timespec spec;
    struct timeval value;
    int64_t began;
};

static inline struct timeout begin_wait(int variety)
{
    int ms = 10 + variety % 15;
    return (struct timeout){ms, {0, ms * 1000000L}, {0, ms * 1000L}, now_ms()};
}

/* A socket's timeout is counted in the kernel's ticks, and may end one of them early. */
static inline void end_wait(const struct timeout *timeout, const char *call, long result,
                            int expected_error)
{
    int error = result < 0 ? errno : 0;
    int64_t elapsed = now_ms() - timeout->began;
    say("%s %s gave %ld, error %d", result <= 0 && error == expected_error ? "ok" : "WRONG", call,
        result, error);
    EXPECT(elapsed >= timeout->ms - 10 && elapsed < FOREVER_MS * 3 / 4);
}

static inline void timed_epoll_wait(int variety)
{
    int file = epoll_create1(0);
    struct epoll_event event;
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "epoll_wait", epoll_wait(file, &event, 1, timeout.ms), 0);
    close(file);
}

static inline void timed_poll(int variety)
{
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "poll", poll(NULL, 0, timeout.ms), 0);
}

static inline void timed_select(int variety)
{
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "select", select(0, NULL, NULL, NULL, &timeout.value), 0);
}

static inline void timed_nanosleep(int variety)
{
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "nanosleep", nanosleep(&timeout.spec, NULL), 0);
}

static inline void timed_sigtimedwait(int variety)
{
    sigset_t set = set_of(SIGUSR1);
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "sigtimedwait", sigtimedwait(&set, NULL, &timeout.spec), EAGAIN);
}

static inline void timed_semtimedop(int variety)
{
    int semaphore = semget(IPC_PRIVATE, 1, 0600);
    struct sembuf take = {.sem_op = -1};
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "semtimedop", semtimedop(semaphore, &take, 1, &timeout.spec), EAGAIN);
    semctl(semaphore, 0, IPC_RMID);
}

static inline void timed_recv(int variety)
{
    int ends[2];
    char byte;
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    struct timeout timeout = begin_wait(variety);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout.value, sizeof timeout.value);
    end_wait(&timeout, "recv", recv(ends[0], &byte, 1, 0), EAGAIN);
    close(ends[0]);
    close(ends[1]);
}

static inline void timed_futex(int variety)
{
    int word = 0;
    struct timeout timeout = begin_wait(variety);
    end_wait(&timeout, "futex", syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &timeout.spec),
             ETIMEDOUT);
}
