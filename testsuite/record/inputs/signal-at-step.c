/* Is preloaded into the recorder, whose ptrace requests to $TRACEE are the steps of a join.  Sends
   $SIGNAL to $TARGET before step number $STEP, or before the last if there are fewer. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/ptrace.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static int setting(const char *name)
{
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : 0;
}

/* The pause gives a killed child the time to end. */
static void send_signal(bool is_last)
{
    if (is_last)
        close(creat("last-step", 0600));
    kill(setting("TARGET"), setting("SIGNAL"));
    usleep(2000);
}

long ptrace(int request, pid_t thread, void *address, void *data)
{
    static int steps;
    static bool has_sent;
    if (thread == setting("TRACEE") && !has_sent) {
        has_sent = ++steps == setting("STEP") || request == PTRACE_DETACH;
        if (has_sent)
            send_signal(request == PTRACE_DETACH);
    }
    long (*real)(int, ...) = dlsym(RTLD_NEXT, "ptrace");
    return real(request, thread, address, data);
}
