/* A seccomp filter passes only if no call of the agent's can end badly under it. */
#include "follow/seccomp.h"
#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <errno.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF(test, value, yes, no) BPF_JUMP(BPF_JMP | BPF_##test | BPF_K, value, yes, no)
#define RETURN(verdict) BPF_STMT(BPF_RET | BPF_K, verdict)
#define ALLOW RETURN(SECCOMP_RET_ALLOW)
#define KILL RETURN(SECCOMP_RET_KILL_PROCESS)

#define SPARES(...)                                                                                \
    hl_filter_spares_agent((const struct sock_filter[]){__VA_ARGS__},                              \
                           sizeof((const struct sock_filter[]){__VA_ARGS__}) /                     \
                               sizeof(struct sock_filter))

static bool spares_with(long call, uint32_t verdict)
{
    return SPARES(LOAD(arch), IF(JEQ, AUDIT_ARCH_X86_64, 1, 0), KILL, LOAD(nr),
                  IF(JGE, 1 << 30, 0, 1), KILL, IF(JEQ, call, 0, 1), RETURN(verdict), ALLOW);
}

static void only_the_agents_calls_matter(void **state)
{
    (void)state;
    assert_true(spares_with(SYS_mount, SECCOMP_RET_KILL_PROCESS));
    assert_false(spares_with(SYS_futex, SECCOMP_RET_KILL_THREAD));
    assert_false(spares_with(SYS_timer_create, SECCOMP_RET_TRAP));
    assert_false(spares_with(SYS_mmap, SECCOMP_RET_USER_NOTIF));
}

static void an_error_is_harmless_where_it_can_be_seen(void **state)
{
    (void)state;
    assert_true(spares_with(SYS_timer_create, SECCOMP_RET_ERRNO | EPERM));
    assert_false(spares_with(SYS_timer_create, SECCOMP_RET_ERRNO));
    assert_false(spares_with(SYS_rt_sigreturn, SECCOMP_RET_ERRNO | EPERM));
}

static void arguments_may_be_anything(void **state)
{
    (void)state;
    assert_false(
        SPARES(LOAD(nr), IF(JEQ, SYS_mmap, 0, 3), LOAD(args[2]), IF(JSET, 4, 0, 1), KILL, ALLOW));
    assert_true(
        SPARES(LOAD(nr), IF(JEQ, SYS_socket, 0, 3), LOAD(args[0]), IF(JEQ, 1, 1, 0), KILL, ALLOW));
}

static void what_cannot_be_told_fails(void **state)
{
    (void)state;
    assert_false(SPARES(LOAD(nr), BPF_STMT(BPF_RET | BPF_A, 0)));
    assert_false(SPARES(LOAD(nr), BPF_STMT(BPF_JMP | BPF_JA, UINT32_MAX), ALLOW));
    assert_false(hl_filter_spares_agent(NULL, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_agents_calls_matter),
        cmocka_unit_test(an_error_is_harmless_where_it_can_be_seen),
        cmocka_unit_test(arguments_may_be_anything),
        cmocka_unit_test(what_cannot_be_told_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
