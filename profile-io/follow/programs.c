#include "follow/programs.h"

#include "tracee/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { RUNS_OF_A_BYSTANDER = 8 };

/* The kernel grants a program's privileges to a traced thread only if its tracer has
 * CAP_SYS_PTRACE. */
static bool would_lose_privileges(pid_t thread, const char *route, const struct stat *status)
{
    bool has_capabilities = getxattr(route, "security.capability", NULL, 0) > 0;
    if (!(has_capabilities || status->st_mode & (S_ISUID | S_ISGID)) ||
        hl_task_status(getpid()).capabilities >> CAP_SYS_PTRACE & 1)
        return false;
    struct hl_task_status its = hl_task_status(thread);
    return (status->st_mode & S_ISUID && status->st_uid != its.user) ||
           (status->st_mode & S_ISGID && status->st_gid != its.group) ||
           (has_capabilities && its.user);
}

static bool shares_root(pid_t thread)
{
    struct stat its, ours;
    char *root = hl_format("/proc/%d/root", thread);
    bool is_same = stat(root, &its) == 0 && stat("/", &ours) == 0 && its.st_dev == ours.st_dev &&
                   its.st_ino == ours.st_ino;
    free(root);
    return is_same;
}

/* How we reach the file that the thread names.  The caller frees the result. */
static char *route_to(pid_t thread, int directory, const char *name)
{
    return *name == '/' ? hl_format("/proc/%d/root%s", thread, name)
           : directory == AT_FDCWD
               ? hl_format("/proc/%d/cwd/%s", thread, name)
               : hl_format("/proc/%d/fd/%d%s%s", thread, directory, *name ? "/" : "", name);
}

/* A script runs with the privileges of its interpreter, which may be a script itself. */
static bool script_would_lose_privileges(pid_t thread, const char *route, unsigned depth)
{
    enum { DEEPEST_SCRIPT = 5, LONGEST_LINE = 256 };
    struct stat status;
    if (stat(route, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char line[LONGEST_LINE + 1] = "";
    int file = open(route, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_script = read(file, line, LONGEST_LINE) > 2 && line[0] == '#' && line[1] == '!';
    close(file);
    if (!is_script || depth == DEEPEST_SCRIPT)
        return would_lose_privileges(thread, route, &status);
    char *name = line + 2 + strspn(line + 2, " \t");
    name[strcspn(name, " \t\n")] = '\0';
    char *interpreter = route_to(thread, AT_FDCWD, name);
    bool would = script_would_lose_privileges(thread, interpreter, depth + 1);
    free(interpreter);
    return would;
}

/* A symbolic link may lead elsewhere for the thread than for us, as /proc/self does.  So a path
   that may go through one is not taken to be missing. */
struct hl_exec hl_foresee_exec(pid_t thread, int memory, int directory, uint64_t path)
{
    char name[PATH_MAX + 1] = "";
    struct hl_exec exec = {0};
    if (pread(memory, name, PATH_MAX, (off_t)path) <= 0)
        return exec;
    char *route = route_to(thread, directory, name);
    struct stat status;
    if (stat(route, &status) == 0) {
        exec.would_lose_privileges = script_would_lose_privileges(thread, route, 0);
        exec.file = (struct hl_key){
            {status.st_dev, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
    } else {
        bool is_own =
            !strncmp(name, "/proc/", strlen("/proc/")) || !strncmp(name, "/dev/", strlen("/dev/"));
        exec.is_missing =
            !is_own && lstat(route, &status) != 0 && errno == ENOENT && shares_root(thread);
    }
    free(route);
    return exec;
}

struct hl_program *hl_program_of(struct hl_programs *programs, struct hl_key file)
{
    size_t number = hl_number(&programs->numbers, file);
    if (number == programs->count)
        HL_PUSH(*programs)->matters = !file.words[1]; /* It could be any. */
    return &programs->items[number];
}

bool hl_is_bystander(const struct hl_program *program)
{
    return program->runs >= RUNS_OF_A_BYSTANDER && !program->matters;
}

void hl_programs_free(struct hl_programs *programs)
{
    free(programs->items);
    hl_numbering_free(programs->numbers);
}
