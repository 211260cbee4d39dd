/* Usage: job ACTION...
   A command for shell.c to run.  It does the actions in order, and then waits for signals.  It
   answers SIGRTMAX with "fence".

     catch        from now on, prints each signal that it gets
     editor       from now on, tidies up at SIGTSTP before it stops
     own-group    makes a process group of its own
     terminal     takes the terminal, as an interactive shell does
     ready        prints its process id
     foreground   prints whether it has the terminal
     read, write  uses the terminal
     close        closes its output and descriptor 3
     raise:N, parent:N, group:N  sends the signal to itself, its parent or its group
     exit:N       exits with that status */
#define _GNU_SOURCE 1
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void report(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (number == SIGRTMAX)
        dprintf(STDOUT_FILENO, "fence\n");
    else if (info->si_code == SI_QUEUE)
        dprintf(STDOUT_FILENO, "got %d with %d\n", number, info->si_value.sival_int);
    else
        dprintf(STDOUT_FILENO, "got %d\n", number);
}

static void catch_signal(int number)
{
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void suspend(int number)
{
    (void)!write(STDOUT_FILENO, "tidied\n", 7);
    signal(number, SIG_DFL);
    raise(number);
    struct sigaction action = {.sa_handler = suspend, .sa_flags = SA_NODEFER};
    sigaction(number, &action, NULL);
    (void)!write(STDOUT_FILENO, "redrawn\n", 8);
}

static bool is(const char *action, const char *name)
{
    return strcspn(action, ":") == strlen(name) && !strncmp(action, name, strlen(name));
}

static void perform(const char *action)
{
    int number = strchr(action, ':') ? (int)strtol(strchr(action, ':') + 1, NULL, 10) : 0;
    char line[64] = "";
    if (is(action, "catch")) {
        for (int each = 1; each < NSIG; each++)
            catch_signal(each);
    } else if (is(action, "editor")) {
        sigaction(SIGTSTP, &(struct sigaction){.sa_handler = suspend, .sa_flags = SA_NODEFER},
                  NULL);
    } else if (is(action, "own-group")) {
        setpgid(0, 0);
    } else if (is(action, "terminal")) {
        signal(SIGTTOU, SIG_IGN);
        tcsetpgrp(STDIN_FILENO, getpgrp());
    } else if (is(action, "ready")) {
        dprintf(STDOUT_FILENO, "%d\n", getpid());
    } else if (is(action, "foreground")) {
        dprintf(STDOUT_FILENO, tcgetpgrp(STDIN_FILENO) == getpgrp() ? "in front\n" : "behind\n");
    } else if (is(action, "read") && read(STDIN_FILENO, line, sizeof line - 1) > 0) {
        dprintf(STDOUT_FILENO, "read %s", line);
    } else if (is(action, "write") && write(STDIN_FILENO, "\n", 1) == 1) {
        dprintf(STDOUT_FILENO, "written\n");
    } else if (is(action, "close")) {
        close(STDOUT_FILENO);
        close(3);
    } else if (is(action, "raise") || is(action, "parent") || is(action, "group")) {
        kill(is(action, "raise") ? getpid() : is(action, "parent") ? getppid() : 0, number);
    } else if (is(action, "exit")) {
        exit(number);
    }
}

int main(int argc, char **argv)
{
    catch_signal(SIGRTMAX);
    for (int i = 1; i < argc; i++)
        perform(argv[i]);
    for (;;)
        pause();
}
