/* Is preloaded into the recorder, and pauses a join after some of its ptrace requests.  It reads
   their number from the FIFO `go`, and writes to the FIFO `paused` when it has made them.  After
   the last of a join it pauses in any case, with the word `last`.  The number 0 lets it run on. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/ptrace.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int go, paused;
static long steps;

static void await_order(void)
{
    char line[16] = "";
    steps = read(go, line, sizeof line - 1) > 0 ? strtol(line, NULL, 10) : 0;
}

__attribute__((constructor)) static void begin(void)
{
    go = open("go", O_RDONLY);
    paused = open("paused", O_WRONLY);
    await_order();
}

long ptrace(int request, pid_t thread, void *address, void *data)
{
    long (*real)(int, ...) = dlsym(RTLD_NEXT, "ptrace");
    long result = real(request, thread, address, data);
    int error = errno;
    if (steps && (!--steps || request == PTRACE_DETACH)) {
        dprintf(paused, request == PTRACE_DETACH ? "last\n" : "more\n");
        await_order();
    }
    errno = error;
    return result;
}
