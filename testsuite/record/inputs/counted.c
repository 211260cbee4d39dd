/* Each mode calls `step` a known number of times, directly and through a pointer, in a way that
   defeats a runtime which writes its counts at exit. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

static void step(void)
{
    sink++;
}
void left(void)
{
    sink += 2;
}
void right(void)
{
    sink += 3;
}
void in_child(void)
{
    sink += 4;
}
void in_grandchild(void)
{
    sink += 5;
}
void after_fork(void)
{
    sink += 6;
}
void never(void)
{
    sink += 7;
}

void (*volatile choices[])(void) = {left, right, right, right};

void *work(void *times)
{
    for (long i = 0; i < (long)times; i++) {
        step();
        choices[i % 4]();
    }
    return NULL;
}

static void threads(void)
{
    pthread_t others[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&others[i], NULL, work, (void *)100000);
    for (int i = 0; i < 4; i++)
        pthread_join(others[i], NULL);
}

static void forks(void)
{
    work((void *)4);
    if (fork() == 0) { /* calls nothing new */
        work((void *)40);
        _exit(0);
    }
    int go[2];
    char byte;
    if (pipe(go) == 0 && fork() == 0 && read(go[0], &byte, 1) == 1) {
        in_child();
        if (fork() == 0) {
            in_grandchild();
            _exit(0);
        }
        wait(NULL);
        work((void *)400);
        _exit(0);
    }
    after_fork();
    if (write(go[1], "", 1) == 1)
        while (wait(NULL) > 0)
            continue;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    if (!strcmp(mode, "threads")) {
        threads();
        return 0;
    }
    if (!strcmp(mode, "fork")) {
        forks();
        return 0;
    }
    errno = EDOM;
    work((void *)8);
    if (errno != EDOM)
        return 99;
    if (!strcmp(mode, "exec"))
        execl(argv[0], argv[0], NULL);
    if (!strcmp(mode, "kill"))
        raise(SIGKILL);
    if (!strcmp(mode, "serve")) {
        puts("ready");
        fflush(stdout);
        pause();
    }
    return argc > 2 ? atoi(argv[2]) : 0;
}
