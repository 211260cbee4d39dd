/* Usage: shell STEP... -- COMMAND...
   Runs the command as a job on a new terminal, does what a user and a shell would, and prints what
   they would see.  The job's output comes through a pipe, and starts with the id of the process
   that does the work (see job.c).  Signals are given by number.

     background, member  the job starts without the terminal, or in a group that it does not lead
     job:N, group:N      sends the signal to the job's process, or to its group
     worker:N            ... to the process that does the work
     all:N               ... to the job's process and then to each descendant, as systemd does
     named:N             ... to those that have the job's name, as pkill does
     queue:N             ... to the job's process, with a value
     type:TEXT, tostop   types on the terminal, or forbids writing to it from the background
     fg, bg              continues the job
     line                prints the job's next line, or that there is none
     fence               prints the job's lines until it has handled every signal sent so far
     wait                prints how the job stopped or ended
     running             waits until neither the job's process nor the worker is stopped
     feed                writes to the job's descriptor 3 until that fails
     remember, vanished  notes the job's descendants, and waits until only the worker is left */
#define _GNU_SOURCE 1
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20, MAX_FAMILY = 32 };

static pid_t job, group, worker, family[MAX_FAMILY];
static int family_size, keyboard, terminal, feed;
static FILE *output;

static void end_job(void)
{
    if (worker > 0)
        kill(worker, SIGKILL);
    if (group > 0)
        kill(-group, SIGKILL);
}

static void give_up(int number)
{
    (void)!write(STDOUT_FILENO, "timed out\n", 10);
    end_job(); /* NOLINT(bugprone-signal-handler): it only calls kill */
    _exit(number);
}

static const char *read_proc(pid_t process, const char *name)
{
    static char text[512];
    snprintf(text, sizeof text, "/proc/%d/task/%d/%s", process, process, name);
    int file = open(text, O_RDONLY);
    ssize_t length = read(file, text, sizeof text - 1);
    text[length < 0 ? 0 : length] = '\0';
    close(file);
    return text;
}

static char state_of(pid_t process)
{
    const char *name_end = strrchr(read_proc(process, "stat"), ')');
    return name_end ? name_end[2] : 'Z';
}

static void find_family(void)
{
    family[0] = job;
    family_size = 1;
    for (int i = 0; i < family_size; i++) {
        char *rest = (char *)read_proc(family[i], "children");
        for (pid_t child; family_size < MAX_FAMILY && (child = (pid_t)strtol(rest, &rest, 10));)
            family[family_size++] = child;
    }
}

static void signal_family(int number, bool by_name)
{
    char name[32];
    snprintf(name, sizeof name, "%.30s", read_proc(job, "comm"));
    find_family();
    for (int i = 0; i < family_size; i++, usleep(1000))
        if (!by_name || !strcmp(name, read_proc(family[i], "comm")))
            kill(family[i], number);
}

static bool print_line(void)
{
    char line[256];
    if (!fgets(line, sizeof line, output)) {
        puts("no more output");
        return false;
    }
    bool is_fence = !strcmp(line, "fence\n");
    if (!is_fence)
        fputs(line, stdout);
    return !is_fence;
}

static void wait_for_job(void)
{
    int status;
    while (waitpid(job, &status, WUNTRACED) != job)
        continue;
    tcsetpgrp(terminal, getpgrp());
    if (WIFSTOPPED(status)) {
        while (state_of(worker) != 'T')
            usleep(1000);
        printf("stopped by %s\n", sigabbrev_np(WSTOPSIG(status)));
    } else if (WIFSIGNALED(status)) {
        printf("killed by %s%s\n", sigabbrev_np(WTERMSIG(status)),
               WCOREDUMP(status) ? " with a core dump" : "");
    } else {
        printf("exited with %d\n", WEXITSTATUS(status));
    }
}

static void wait_for_family_to_vanish(void)
{
    for (int i = 0; i < family_size; i++)
        while (family[i] != worker && state_of(family[i]) != 'Z')
            usleep(1000);
    puts("vanished");
}

static void forbid_background_output(void)
{
    struct termios modes;
    tcgetattr(terminal, &modes);
    modes.c_lflag |= TOSTOP;
    tcsetattr(terminal, TCSANOW, &modes);
}

static bool is(const char *step, const char *name)
{
    return strcspn(step, ":") == strlen(name) && !strncmp(step, name, strlen(name));
}

static void take(const char *step)
{
    const char *argument = strchr(step, ':') ? strchr(step, ':') + 1 : "";
    int number = (int)strtol(argument, NULL, 10);
    if (is(step, "job") || is(step, "group") || is(step, "worker")) {
        kill(is(step, "job") ? job : is(step, "group") ? -group : worker, number);
    } else if (is(step, "all") || is(step, "named")) {
        signal_family(number, is(step, "named"));
    } else if (is(step, "queue")) {
        sigqueue(job, number, (union sigval){.sival_int = 1000 + number});
    } else if (is(step, "type")) {
        (void)!write(keyboard, argument, strlen(argument));
    } else if (is(step, "fg") || is(step, "bg")) {
        tcsetpgrp(terminal, is(step, "fg") ? group : getpgrp());
        kill(-group, SIGCONT);
    } else if (is(step, "line")) {
        print_line();
    } else if (is(step, "fence")) {
        kill(job, SIGRTMAX); /* the last to be delivered */
        while (print_line())
            continue;
    } else if (is(step, "wait")) {
        wait_for_job();
    } else if (is(step, "running")) {
        while (state_of(job) == 'T' || state_of(worker) == 'T')
            usleep(1000);
        puts("running");
    } else if (is(step, "feed")) {
        while (write(feed, "x", 1) == 1)
            usleep(1000);
        puts("broken pipe");
    } else if (is(step, "remember")) {
        find_family();
    } else if (is(step, "vanished")) {
        wait_for_family_to_vanish();
    }
}

static bool has_step(char **steps, const char *name)
{
    while (strcmp(*steps, "--") != 0 && !is(*steps, name))
        steps++;
    return is(*steps, name);
}

static void start_job(char **steps, char **command)
{
    if (has_step(steps, "member")) {
        group = fork();
        if (!group)
            for (sigset_t all; !sigfillset(&all) && !sigprocmask(SIG_BLOCK, &all, NULL);)
                pause();
        setpgid(group, group);
    }
    int out[2], in[2];
    if (pipe2(out, O_CLOEXEC) != 0 || pipe2(in, O_CLOEXEC) != 0 || (job = fork()) < 0)
        exit(2);
    if (!job) {
        setpgid(0, group);
        if (!has_step(steps, "background"))
            tcsetpgrp(terminal, getpgrp());
        dup2(terminal, STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(in[0], 3);
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        execvp(command[0], command);
        _exit(127);
    }
    group = group ? group : job;
    close(out[1]);
    close(in[0]);
    feed = in[1];
    output = fdopen(out[0], "r");
    char line[32];
    if (!fgets(line, sizeof line, output))
        exit(2);
    worker = (pid_t)strtol(line, NULL, 10);
}

static void report_signal(int number)
{
    (void)number;
    (void)!write(STDOUT_FILENO, "the shell got a signal\n", 23);
}

int main(int argc, char **argv)
{
    int status, command = 1;
    while (command < argc && strcmp(argv[command++], "--") != 0)
        continue;
    if (fork() != 0) /* The leader of a group cannot start a session. */
        return wait(&status) < 0 || status;

    setvbuf(stdout, NULL, _IOLBF, 0);
    keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (setsid() < 0 || unlockpt(keyboard) != 0)
        return 2;
    terminal = open(ptsname(keyboard), O_RDWR | O_CLOEXEC);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGUSR2, report_signal);
    signal(SIGALRM, give_up);
    alarm(PATIENCE_SECONDS);
    if (has_step(argv + 1, "tostop"))
        forbid_background_output();
    start_job(argv + 1, argv + command);
    for (int i = 1; i < command - 1; i++)
        take(argv[i]);
    end_job();
    return 0;
}
