/* SPDX-License-Identifier: MIT-0

   Files in the run directory.  Any number of processes and threads may ask for the same file at
   once.  Files are written out in full, because a write through a mapping to a full disk would kill
   the program.

   The processes of a run may belong to several users.  The directory's permissions decide which:
   whoever may make files in it may also use those that are there, whatever their maker's umask. */
#include "internal.h"

#include <linux/stat.h>

enum { MAX_PATH = MAX_DIRECTORY + 32 };
enum { OWNER_ACCESS = 0600, GROUP_ACCESS = 0060, OTHERS_ACCESS = 0006, ANY_WRITE = 0222 };
enum { ALL_ACCESS = OWNER_ACCESS | GROUP_ACCESS | OTHERS_ACCESS };

#ifdef __NR_fchown32
#define __NR_change_owner __NR_fchown32
#else
#define __NR_change_owner __NR_fchown
#endif

static char directory[MAX_DIRECTORY];
static struct statx directory_status;

ONE_COPY int __hotline_use_directory(const char *path)
{
    char *end = directory, *limit = directory + sizeof directory;
    if (*path != '/') { /* The program may change its working directory later. */
        long error = SYSTEM_CALL(getcwd, directory, sizeof directory - 1);
        if (error < 0)
            return error == -ERANGE ? -ENAMETOOLONG : error;
        end = append(end + length_of(directory), limit, "/");
    }
    if (length_of(path) >= (size_t)(limit - end))
        return -ENAMETOOLONG;
    append(end, limit, path);
    int error = SYSTEM_CALL(mkdirat, AT_FDCWD, directory, 0777);
    if (error && error != -EEXIST)
        return error;
    SYSTEM_CALL(statx, AT_FDCWD, directory, 0, STATX_MODE | STATX_UID | STATX_GID,
                &directory_status);
    return 0;
}

static void make_path(char path[MAX_PATH], uint64_t name, const char *suffix)
{
    char *end = append(path, path + MAX_PATH, directory);
    *end++ = '/';
    append(append_hex(end, name), path + MAX_PATH, suffix);
}

/* Only root can give a file away, and only a member can give it to a group. */
static void share_as_directory_is(int file)
{
    const struct statx *status = &directory_status;
    if (!status->stx_mode)
        return;
    bool in_group = !SYSTEM_CALL(change_owner, file, status->stx_uid, status->stx_gid) ||
                    !SYSTEM_CALL(change_owner, file, -1, status->stx_gid);
    int writers = status->stx_mode & ANY_WRITE, readers = status->stx_mode & ~ANY_WRITE;
    if (writers & OTHERS_ACCESS)
        SYSTEM_CALL(fchmod, file, ALL_ACCESS);
    else if ((writers & GROUP_ACCESS) && in_group)
        SYSTEM_CALL(fchmod, file, OWNER_ACCESS | GROUP_ACCESS | (readers & OTHERS_ACCESS));
}

/* Others may write to a file only if they may write to the directory, even under a umask of 0. */
static int create_draft(char path[MAX_PATH])
{
    for (;;) {
        make_path(path, mix(process_id(), monotonic_time()), ".draft");
        int file = open_file(path, O_RDWR | O_CREAT | O_EXCL, 0644);
        if (file != -EEXIST)
            return file;
    }
}

ONE_COPY int __hotline_open_shared(uint64_t name, const char *suffix, hotline_fill *fill,
                                   void *data)
{
    char path[MAX_PATH], draft[MAX_PATH];
    make_path(path, name, suffix);
    int file = open_file(path, O_RDWR | O_NOFOLLOW, 0);
    if (file != -ENOENT)
        return file;

    file = create_draft(draft);
    if (file < 0)
        return file;
    int error = fill(file, data);
    /* Unlike rename, link never replaces a file that another process already counts in. */
    if (!error) {
        share_as_directory_is(file);
        error = SYSTEM_CALL(linkat, AT_FDCWD, draft, AT_FDCWD, path, 0);
    }
    close_file(file);
    SYSTEM_CALL(unlinkat, AT_FDCWD, draft, 0);
    return error && error != -EEXIST ? error : open_file(path, O_RDWR | O_NOFOLLOW, 0);
}

ONE_COPY int __hotline_map_shared(void **memory, size_t size, uint64_t name, const char *suffix,
                                  hotline_fill *fill, void *data)
{
    int file = __hotline_open_shared(name, suffix, fill, data);
    if (file < 0)
        return file;
    *memory = NULL;
    int error =
        (size_t)size_of_file(file) == size ? map_memory(memory, size, MAP_SHARED, file) : -EBADMSG;
    close_file(file);
    return error;
}

ONE_COPY void __hotline_record_failure(uint64_t module, int error)
{
    /* So short a link lies in its inode, and can be made on a disk that has no block left. */
    char path[MAX_PATH], text[60], *end = append_hex(text, -error);
    *end++ = ' ';
    const char *name = __hotline_process.program;
    for (const char *rest = name; *rest; rest++)
        if (*rest == '/')
            name = rest + 1;
    append(end, text + sizeof text, name);
    make_path(path, module, HOTLINE_FAILURE_SUFFIX);
    SYSTEM_CALL(symlinkat, text, AT_FDCWD, path);
}
