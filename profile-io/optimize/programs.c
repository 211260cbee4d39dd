#include "optimize/programs.h"

#include "support/output.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Each watch ends at its first event, so the queue cannot overflow.  A program that cannot be
   watched counts as used.  Hard links to one file share a watch. */
bool hl_keep_programs_used_by(struct hl_workspace *workspace, struct hl_job *job,
                              hl_paths *programs)
{
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), *watches = HL_NEW(int, programs->count);
    for (size_t i = 0; i < programs->count; i++)
        watches[i] = inotify_add_watch(events, programs->items[i], IN_OPEN | IN_ONESHOT);
    bool ok = hl_job_run(workspace, job);
    for (struct inotify_event event; read(events, &event, sizeof event) > 0;)
        for (size_t i = 0; i < programs->count; i++)
            if (watches[i] == event.wd && event.mask & IN_OPEN)
                watches[i] = -1;

    size_t used = 0;
    for (size_t i = 0; i < programs->count; i++)
        if (watches[i] < 0)
            programs->items[used++] = programs->items[i];
        else
            free(programs->items[i]);
    programs->count = used;
    free(watches);
    close(events);
    return ok;
}

const char *hl_kept_program(struct hl_workspace *workspace, const char *build, hl_paths programs,
                            size_t index)
{
    const char *name = basename(programs.items[index]);
    const char *path = hl_workspace_text(workspace, "%s/%s/%s", workspace->path, build, name);
    for (size_t i = 0; i < index; i++)
        if (!strcmp(basename(programs.items[i]), name))
            return hl_workspace_text(workspace, "%s~%zu", path, index);
    return path;
}

/* The time is among these so that make sees no change, and the capabilities are an attribute.  A
   copy that cannot have the file's owner must not have its set-ID bits. */
static bool take_on_properties(int copy, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    if (fchown(copy, status.st_uid, status.st_gid) != 0)
        status.st_mode &= ACCESSPERMS;
    char *names = HL_NEW(char, XATTR_LIST_MAX), *value = HL_NEW(char, XATTR_SIZE_MAX);
    ssize_t length = listxattr(path, names, XATTR_LIST_MAX), size;
    for (const char *name = names; name - names < length; name += strlen(name) + 1)
        if ((size = getxattr(path, name, value, XATTR_SIZE_MAX)) >= 0)
            fsetxattr(copy, name, value, size, 0);
    free(value);
    free(names);
    return fchmod(copy, status.st_mode) == 0 &&
           futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
}

/* A file that it `replaces` is removed before the copy takes its name, or ext4 would start to write
   the copy out while it is being timed. */
static bool copy_program(const char *from, const char *to, bool replaces, struct hl_error *error)
{
    enum { MOST_AT_ONCE = 1 << 30 };
    char *temporary = hl_temporary_name(to);
    int source = open(from, O_RDONLY | O_CLOEXEC), copy = -1;
    bool ok = source >= 0 && (copy = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                          replaces ? S_IRWXU : ACCESSPERMS)) >= 0;
    for (ssize_t sent = 1; ok && sent;)
        ok = (sent = sendfile(copy, source, NULL, MOST_AT_ONCE)) >= 0;
    ok = ok && (!replaces || (take_on_properties(copy, to) && unlink(to) == 0));
    if (!ok || rename(temporary, to) != 0) {
        ok = hl_fail_errno(error, "cannot copy %s to %s", from, to);
        unlink(temporary);
    }
    close(copy);
    close(source);
    free(temporary);
    return ok;
}

bool hl_keep_programs(struct hl_workspace *workspace, const char *build, hl_paths programs,
                      struct hl_error *error)
{
    bool ok = hl_workspace_new_folder(workspace, build, error);
    for (size_t i = 0; ok && i < programs.count; i++)
        ok = copy_program(programs.items[i], hl_kept_program(workspace, build, programs, i), false,
                          error);
    return ok;
}

bool hl_place_programs(struct hl_workspace *workspace, const char *build, hl_paths programs,
                       struct hl_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < programs.count; i++)
        ok = copy_program(hl_kept_program(workspace, build, programs, i), programs.items[i], true,
                          error);
    return ok;
}
