/* Confines itself in the ways that its arguments name, then forks a worker that calls new
   functions, one of them in the C library and through a pointer. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int (*volatile convert)(const char *) = atoi;

__attribute__((noipa)) int worker(void)
{
    return convert("7") != 7;
}

static int forbid(int resource)
{
    return setrlimit(resource, &(struct rlimit){0, 0});
}

int main(int argc, char **argv)
{
    for (char **way = argv + 1; way < argv + argc; way++) {
        if (!strcmp(*way, "descriptors"))
            for (int file = 0; file < 256; file++)
                close(file);
        if ((!strcmp(*way, "file-size") && forbid(RLIMIT_FSIZE)) ||
            (!strcmp(*way, "open-files") && forbid(RLIMIT_NOFILE)) ||
            (!strcmp(*way, "memory") && forbid(RLIMIT_AS)) ||
            (!strcmp(*way, "root") && chroot("empty")) || (!strcmp(*way, "user") && setuid(65534)))
            return 2;
    }
    if (!fork()) {
        errno = EDOM;
        int wrong = worker();
        sigset_t blocked;
        sigprocmask(SIG_BLOCK, NULL, &blocked);
        _exit(wrong || errno != EDOM || sigismember(&blocked, SIGXFSZ));
    }
    int status;
    wait(&status);
    return status != 0;
}
