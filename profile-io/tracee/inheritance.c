/* Signals are saved and restored by plain system calls.  The C library hides two real-time signals
   from its callers, and changes their action and mask when the first thread is created. */
#include "tracee/inheritance.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { KERNEL_SIGSET_SIZE = NSIG / 8 };

static void note_if_inherited(struct hl_inheritance *inheritance, int file)
{
    if (fcntl(file, F_GETFD) == 0) /* all of our own are closed on exec */
        *HL_PUSH(inheritance->files) = file;
}

static void list_files(struct hl_inheritance *inheritance)
{
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            (void)!open("/dev/null", O_RDONLY | O_CLOEXEC);
        else
            note_if_inherited(inheritance, file);

    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int file = (int)strtol(entry->d_name, NULL, 10);
        if (file > STDERR_FILENO)
            note_if_inherited(inheritance, file);
    }
    closedir(folder);
}

void hl_inheritance_save(struct hl_inheritance *inheritance)
{
    *inheritance = (struct hl_inheritance){0};
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &inheritance->mask, KERNEL_SIGSET_SIZE);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        syscall(SYS_rt_sigaction, number, NULL, inheritance->actions[number], KERNEL_SIGSET_SIZE);
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inheritance->ignored, number);
    }
    for (int resource = 0; resource < RLIM_NLIMITS; resource++)
        getrlimit(resource, &inheritance->limits[resource]);
    list_files(inheritance);
}

void hl_inheritance_restore(const struct hl_inheritance *inheritance)
{
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, inheritance->actions[number], NULL, KERNEL_SIGSET_SIZE);

    /* Setting a limit to the value that it has may still be refused, or logged. */
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        const struct rlimit *inherited = &inheritance->limits[resource];
        struct rlimit current;
        if (getrlimit(resource, &current) == 0 &&
            (current.rlim_cur != inherited->rlim_cur || current.rlim_max != inherited->rlim_max))
            setrlimit(resource, inherited);
    }
}

void hl_inheritance_restore_mask(const struct hl_inheritance *inheritance)
{
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &inheritance->mask, NULL, KERNEL_SIGSET_SIZE);
}

/* The output may be a name for a descriptor, such as /dev/stdout or a shell's /dev/fd/63. */
static bool is_output(int file, const char *output)
{
    if (!strcmp(output, "-"))
        return file == STDOUT_FILENO;
    struct stat opened, named;
    return fstat(file, &opened) == 0 && stat(output, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void hl_inheritance_close_files(struct hl_inheritance *inheritance, const char *output)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    HL_EACH(file, inheritance->files) {
        if (*file == STDERR_FILENO || (output && is_output(*file, output)))
            continue;
        if (*file > STDERR_FILENO)
            close(*file);
        else if (nothing >= 0)
            dup2(nothing, *file);
    }
    inheritance->files.count = 0;
    if (nothing >= 0)
        close(nothing);
}

void hl_inheritance_free(struct hl_inheritance *inheritance)
{
    free(inheritance->files.items);
}
