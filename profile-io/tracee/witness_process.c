/* The witness outside our process group is our child, and the one inside is its child.  So the
   outer one learns from waitpid when the group gets SIGSTOP, which nobody in the group can report.
   It has a session of its own, or it would keep the group from ever counting as orphaned.

   Both are cloned without an exit signal, which hides them from a plain waitpid.  The C library
   knows nothing of such a clone, and other threads may have held its locks, so nothing here
   allocates.  Each keeps only its channel and a signalfd open, and is killed when its parent
   dies. */
#include "tracee/witness_process.h"

#include "tracee/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* `pkill hotline` must miss the witnesses, or its signal would seem to have reached everyone. */
#define WITNESS_NAME "signal-witness"

enum { WATCH_MILLISECONDS = 20 };

struct witness {
    int channel, signals;
    pid_t recorder, command;
    bool recorder_leads_group;
    pid_t inner; /* 0 in the inner witness itself */
    bool asked_to_watch, group_is_stopped;
    bool were_apart; /* at the last look, the recorder was stopped and the command was not */
};

/* ---- Watching a stopped job ---- */

static bool thread_is_stopped(int folder, const char *id)
{
    char text[128];
    snprintf(text, sizeof text, "%.20s/stat", id);
    int file = openat(folder, text, O_RDONLY);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length < 0 ? 0 : length] = '\0';
    const char *name_end = strrchr(text, ')');
    return name_end && name_end[1] && (name_end[2] == 'T' || name_end[2] == 't');
}

/* The main thread may have exited, so the first few threads are asked. */
static bool is_stopped(pid_t process)
{
    _Alignas(struct dirent64) char buffer[512];
    snprintf(buffer, sizeof buffer, "/proc/%d/task", process);
    int folder = open(buffer, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return false;
    bool stopped = false;
    ssize_t size = getdents64(folder, buffer, sizeof buffer);
    for (ssize_t offset = 0; offset < size && !stopped;) {
        const struct dirent64 *entry = (const struct dirent64 *)(buffer + offset);
        stopped = entry->d_name[0] != '.' && thread_is_stopped(folder, entry->d_name);
        offset += entry->d_reclen;
    }
    close(folder);
    return stopped;
}

/* Only a parent is told that a process goes on, and the command's parent is stopped.  So we look.
   It takes two looks, because the members of a group do not stop at the same instant. */
static void watch(struct witness *witness)
{
    bool apart = is_stopped(witness->recorder) && !is_stopped(witness->command);
    if (apart && witness->were_apart) {
        if (witness->group_is_stopped)
            kill(witness->inner, SIGCONT);
        kill(witness->recorder, SIGCONT);
    }
    witness->were_apart = apart;
}

/* A command that made a group of its own would, without us, have led the one that was stopped. */
static void follow_group(struct witness *witness)
{
    int status;
    while (witness->inner &&
           waitpid(witness->inner, &status, WNOHANG | WUNTRACED | WCONTINUED | __WALL) > 0) {
        witness->group_is_stopped = WIFSTOPPED(status);
        if (witness->group_is_stopped && witness->recorder_leads_group)
            kill(-witness->command, SIGSTOP);
    }
}

/* ---- Reporting ---- */

static void tell(const struct witness *witness, struct hl_sighting sighting)
{
    send(witness->channel, &sighting, sizeof sighting, MSG_NOSIGNAL);
}

static void report_signals(struct witness *witness)
{
    struct signalfd_siginfo info;
    while (read(witness->signals, &info, sizeof info) == sizeof info)
        if (info.ssi_signo != SIGCHLD || info.ssi_code <= 0)
            tell(witness, (struct hl_sighting){.number = (int)info.ssi_signo,
                                               .code = info.ssi_code,
                                               .sender = (pid_t)info.ssi_pid});
    follow_group(witness);
}

static _Noreturn void serve(struct witness *witness)
{
    sigset_t all;
    sigfillset(&all);
    witness->signals = signalfd(-1, &all, SFD_NONBLOCK);
    while (witness->signals >= 0) {
        struct pollfd sources[] = {{witness->channel, POLLIN, 0}, {witness->signals, POLLIN, 0}};
        bool watching = witness->asked_to_watch || witness->group_is_stopped;
        if (poll(sources, HL_LENGTH(sources), watching ? WATCH_MILLISECONDS : -1) == 0)
            watch(witness);
        else
            witness->were_apart = false;

        char request;
        ssize_t length = recv(witness->channel, &request, 1, MSG_DONTWAIT);
        if (length == 0 || (length < 0 && errno != EAGAIN))
            break;
        report_signals(witness);
        if (length > 0 && request == HL_WITNESS_REPORT)
            tell(witness, (struct hl_sighting){.sender = getpid()});
        else if (length > 0)
            witness->asked_to_watch = request == HL_WITNESS_WATCH;
    }
    _exit(0);
}

/* ---- Starting ---- */

static pid_t clone_unseen(void)
{
    pid_t parent = getpid(), child = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(0);
    return child;
}

/* The command's words follow the name, so that a `pkill -f` which finds both the command and the
   recorder also finds the witnesses. */
static void change_name(char *const *words, size_t room)
{
    char title[4096] = WITNESS_NAME;
    for (size_t length = strlen(title); *words && length < sizeof title; words++)
        length += (size_t)snprintf(title + length, sizeof title - length, " %s", *words);
    if (room) {
        memset(program_invocation_name, 0, room);
        snprintf(program_invocation_name, room, "%s", title);
    }
    prctl(PR_SET_NAME, WITNESS_NAME);
    prctl(PR_SET_DUMPABLE, 0); /* hides the executable from pidof and killall */
}

/* Leaves the channel as descriptor 0. */
static void close_other_files(int channel)
{
    dup2(channel, 0);
    if (syscall(SYS_close_range, 1, ~0U, 0) != 0)
        for (long file = sysconf(_SC_OPEN_MAX); file > 0; file--)
            close((int)file);
    (void)!chdir("/");
}

static size_t size_of_arguments(void)
{
    struct hl_input input;
    if (!hl_proc_open(&input, getpid(), "cmdline"))
        return 0;
    /* They lie elsewhere if the dynamic loader was run by hand. */
    size_t size = strncmp(input.data, program_invocation_name, input.size) ? 0 : input.size;
    hl_input_close(&input);
    return size;
}

pid_t hl_witness_processes_start(const int channels[HL_WITNESS_COUNT], pid_t command,
                                 char *const *words)
{
    struct witness witness = {
        .recorder = getpid(), .command = command, .recorder_leads_group = getpgrp() == getpid()};
    size_t room = size_of_arguments();
    pid_t outer = clone_unseen();
    if (outer != 0)
        return outer;

    change_name(words, room);
    witness.inner = clone_unseen();
    if (witness.inner < 0 || (witness.inner && setsid() < 0))
        _exit(0);
    close_other_files(channels[witness.inner ? HL_OUTSIDE_GROUP : HL_IN_GROUP]);
    serve(&witness);
}
