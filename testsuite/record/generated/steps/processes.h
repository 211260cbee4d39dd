/* Ways to run a part of the program in another process.  After exec, the program's argument says
   which part that is.  No such part returns. */
#include <spawn.h>

static char *program;

struct command {
    char number[16];
    char *words[3];
};

static inline char **command_for(struct command *command, int part)
{
    snprintf(command->number, sizeof command->number, "%d", part);
    command->words[0] = program;
    command->words[1] = command->number;
    command->words[2] = NULL;
    return command->words;
}

static inline void by_fork(void (*part)(void))
{
    pid_t child = fork();
    if (child == 0) {
        threads_alive = 1;
        part();
    }
    await(child, 0);
}

static inline void by_vfork(int part)
{
    struct command command;
    char **words = command_for(&command, part);
    pid_t child = vfork();
    if (child == 0) {
        work(WORK_MS);
        execv(program, words);
        _exit(127);
    }
    await(child, 0);
}

static inline void by_posix_spawn(int part)
{
    struct command command;
    pid_t child = -1;
    errno = posix_spawn(&child, program, NULL, NULL, command_for(&command, part), environ);
    await(child, 0);
}

static inline void by_system(int part)
{
    char *line;
    if (asprintf(&line, "exec '%s' %d", program, part) < 0)
        abort();
    say_status(system(line));
    free(line);
}

static inline void end_by_exec(int part)
{
    struct command command;
    execv(program, command_for(&command, part));
    say("exec failed: %s", strerror(errno)); /* Another user may not reach the program. */
    _exit(127);
}

static inline void end_by_exec_without_environment(int part)
{
    static char *nothing[] = {NULL};
    environ = nothing;
    end_by_exec(part);
}

static inline void *work_and_exec(void *part)
{
    work(WORK_MS);
    end_by_exec((int)(intptr_t)part);
    return NULL;
}

static inline void end_by_exec_from_thread(int part)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_and_exec, (void *)(intptr_t)part);
    for (;;)
        work(1);
}

static inline void end_by_signal(int variety)
{
    static const int numbers[] = {SIGTERM, SIGKILL, SIGSEGV, SIGABRT, SIGTRAP, SIGPROF, SIGUSR1};
    signal(numbers[variety % 7], SIG_DFL);
    raise(numbers[variety % 7]);
    say("WRONG: still alive");
    _exit(1);
}

/* Only LeakSanitizer minds, and then changes the exit status. */
static inline void end_with_leak(int status)
{
    static void *volatile block;
    for (int i = 0; i < 100; i++)
        block = malloc(100);
    exit(block ? status : 1);
}

static inline void failed_exec(int variety)
{
    static char *const paths[] = {"/nowhere/nothing", "/", "/dev/null"};
    char *words[] = {paths[variety % 3], NULL};
    work(WORK_MS);
    execv(words[0], words);
    say("exec of %s failed with error %d", words[0], errno);
    say_mask_and_pending();
    work(WORK_MS);
}

/* The child computes until it is killed, or until it is sure to have been forgotten. */
static inline void stop_and_continue(int variety)
{
    pid_t child = fork();
    if (child == 0) {
        work(WORK_MS);
        raise(SIGSTOP);
        work(FOREVER_MS);
        _exit(1);
    }
    for (int round = 0; round <= variety % 3; round++) {
        if (round)
            kill(child, SIGSTOP);
        await(child, WUNTRACED);
        clockid_t clock;
        clock_getcpuclockid(child, &clock);
        int64_t used = microseconds(clock);
        work(WORK_MS);
        EXPECT(microseconds(clock) - used < WORK_MS * 1000 / 2);
        kill(child, SIGCONT);
        await(child, WCONTINUED);
        work(WORK_MS);
        EXPECT(waitpid(child, NULL, WNOHANG | WUNTRACED | WCONTINUED) == 0);
    }
    kill(child, SIGTERM);
    await(child, 0);
}

static inline void say_descriptors(void)
{
    int count = 0, lowest = dup(STDOUT_FILENO);
    close(lowest);
    for (int file = 0; file < 1100; file++)
        count += fcntl(file, F_GETFD) >= 0;
    say("%d descriptors are open, and the lowest free one is %d", count, lowest);
}

static inline void descriptors(int variety)
{
    work(WORK_MS);
    say_descriptors();
    if (variety % 2)
        closefrom(STDERR_FILENO + 1);
    int file = dup(STDOUT_FILENO);
    work(WORK_MS);
    say_descriptors();
    close(file);
}
