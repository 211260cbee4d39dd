/* Steps that a process cannot take back. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* The working directory has no /proc and no libraries.  Only root gets in. */
static inline void change_root(int variety)
{
    (void)variety;
    say("chroot gave %d", chroot("."));
    work(WORK_MS);
}

static inline void change_user(int variety)
{
    (void)variety;
    setuid_with_threads(NOBODY);
}

static inline void lower_limits(int variety)
{
    static const struct {
        int resource;
        rlim_t value;
    } limits[] = {{RLIMIT_NOFILE, 4},  {RLIMIT_SIGPENDING, 0},    {RLIMIT_FSIZE, 0},
                  {RLIMIT_MEMLOCK, 0}, {RLIMIT_STACK, 256 << 10}, {RLIMIT_AS, 1 << 30}};
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < 6; i++)
        if ((variety | 1 << variety % 6) >> i & 1)
            EXPECT(
                !setrlimit(limits[i].resource, &(struct rlimit){limits[i].value, limits[i].value}));
    work(WORK_MS);
}

static inline _Noreturn void work_in_sandbox(int status)
{
    work(3 * WORK_MS);
    EXPECT(wrong_answers == 0);
    for (;;)
        syscall(SYS_exit, status);
}

#define ALLOW(call)                                                                                \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

/* A program without handlers has no reason to allow rt_sigreturn, though many do. */
static inline void end_in_filter(int variety)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        ALLOW(SYS_write),
        ALLOW(SYS_exit),
        ALLOW(variety % 2 ? SYS_rt_sigreturn : SYS_exit_group),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    EXPECT(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    work_in_sandbox(variety % 100);
}

/* This also makes rdtsc fault.  It is refused under a filter, such as a container's. */
static inline void end_in_strict_mode(int variety)
{
    say("strict mode gave %d", prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
    work_in_sandbox(variety % 100);
}
