/* Launches in sequence, waiting for orphans, and tracing threads.  What a shell sees of a launch is
   tested by the scenarios in testsuite/record. */
#include "tracee/launch.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static void start(struct hl_launch *launch, const char *script)
{
    struct hl_error error;
    char *const command[] = {"sh", "-c", (char *)script, NULL};
    launch->runs_again = true; /* the test's own output stays open */
    assert_true(hl_launch_prepare(launch, command, &error));
    hl_launch_release(launch);
}

static int finish(struct hl_launch *launch)
{
    struct hl_error error;
    assert_true(hl_launch_finish(launch, &error));
    return launch->status;
}

static void later_runs_inherit_what_the_first_did(void **state)
{
    (void)state;
    struct hl_launch launch = {0};
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    char script[64];
    snprintf(script, sizeof script, "[ $(ulimit -n) = %ld ] && kill -USR1 $$",
             (long)files.rlim_cur);
    for (int run = 0; run < 20; run++) {
        start(&launch, script);
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, files.rlim_max});
        signal(SIGUSR1, SIG_IGN);
        assert_int_equal(finish(&launch), W_EXITCODE(0, SIGUSR1));
        assert_false(launch.left_others || launch.asked_to_end);
    }
    hl_launch_close(&launch);
    assert_int_equal(waitpid(-1, NULL, WNOHANG | __WALL), -1);
    setrlimit(RLIMIT_NOFILE, &files);
    signal(SIGUSR1, SIG_DFL);
}

/* A signal that we sent ourselves would count as our own business. */
static void have_sent(int number)
{
    pid_t us = getpid(), sender = fork();
    if (!sender)
        _exit(kill(us, number));
    assert_int_equal(waitpid(sender, NULL, 0), sender);
}

static void a_request_to_end_between_runs_reaches_the_next(void **state)
{
    (void)state;
    struct hl_launch launch = {0};
    start(&launch, "exit 3");
    assert_int_equal(finish(&launch), W_EXITCODE(3, 0));
    have_sent(SIGTERM);
    start(&launch, "exec sleep 20");
    assert_int_equal(finish(&launch), W_EXITCODE(0, SIGTERM));
    assert_true(launch.asked_to_end);
    hl_launch_close(&launch);
}

static void orphans_are_awaited_until_they_or_our_patience_end(void **state)
{
    (void)state;
    int lifeline[2];
    assert_int_equal(pipe2(lifeline, O_CLOEXEC), 0);
    fcntl(lifeline[0], F_SETFD, 0);
    char script[64];
    snprintf(script, sizeof script, "head -c 1 /dev/fd/%d >/dev/null &", lifeline[0]);
    struct hl_launch launch = {0};
    start(&launch, script);
    assert_true(hl_launch_wait(&launch, -1));
    assert_false(hl_launch_wait_for_others(&launch, 20));

    have_sent(SIGTERM);
    assert_true(hl_launch_wait_for_others(&launch, -1));
    launch.asked_to_end = false;
    assert_false(hl_launch_wait_for_others(&launch, 200)); /* it was not passed on */

    assert_int_equal(write(lifeline[1], "x", 1), 1);
    assert_true(hl_launch_wait_for_others(&launch, -1));
    assert_false(launch.left_others);
    assert_int_equal(finish(&launch), 0);
    hl_launch_close(&launch);
}

struct tracing {
    struct hl_launch *launch;
    int stops;
};

/* Stops the command many times, and at last reaps it. */
static void *trace(void *data)
{
    struct tracing *tracing = data;
    pid_t process = tracing->launch->process;
    for (int round = 200, status; round >= 0; round--) {
        hl_launch_begin_tracing(tracing->launch);
        if (ptrace(PTRACE_SEIZE, process, NULL, NULL) == 0 &&
            ptrace(PTRACE_INTERRUPT, process, NULL, NULL) == 0) {
            usleep(100);
            tracing->stops += waitpid(process, &status, __WALL) == process;
            ptrace(PTRACE_DETACH, process, NULL, NULL);
        }
        if (!round && kill(process, SIGKILL) == 0 && waitpid(process, &status, __WALL) == process)
            hl_launch_observe(tracing->launch, process, status);
        hl_launch_end_tracing(tracing->launch);
    }
    return NULL;
}

static void a_tracing_thread_keeps_its_stops(void **state)
{
    (void)state;
    struct hl_launch launch = {0};
    struct tracing tracing = {.launch = &launch};
    start(&launch, "exec sleep 20");
    assert_false(hl_launch_wait(&launch, 0));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, trace, &tracing), 0);
    assert_int_equal(finish(&launch), W_EXITCODE(0, SIGKILL));
    pthread_join(thread, NULL);
    hl_launch_close(&launch);
    if (!tracing.stops)
        skip(); /* ptrace is not allowed */
    assert_int_equal(tracing.stops, 201);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_runs_inherit_what_the_first_did),
        cmocka_unit_test(a_request_to_end_between_runs_reaches_the_next),
        cmocka_unit_test(orphans_are_awaited_until_they_or_our_patience_end),
        cmocka_unit_test(a_tracing_thread_keeps_its_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
