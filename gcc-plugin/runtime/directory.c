/* SPDX-License-Identifier: MIT-0

   Files in the run directory.  Any number of processes and threads may ask for the same file at
   once.  Files are written out in full, because a write through a mapping to a full disk would kill
   the program.

   The processes of a run may belong to several users.  A file's permissions follow its maker's
   umask, unless the directory is plainly shared: all may replace its files, as in the one that
   `hotline record` makes, or its group may and it is set-group-ID.  A sticky directory keeps users
   apart, since whoever can shorten a file can crash the programs that have mapped it. */
#include "internal.h"

#include <linux/stat.h>

enum { MAX_PATH = MAX_DIRECTORY + 32 };
enum { GROUP_ACCESS = 0060, ALL_ACCESS = 0666 };
enum { OTHERS_WRITE = 0002, GROUP_WRITE = 0020, STICKY = 01000, SET_GROUP_ID = 02000 };

#ifdef __NR_fchown32
#define __NR_change_owner __NR_fchown32
#define __NR_effective_user __NR_geteuid32
#else
#define __NR_change_owner __NR_fchown
#define __NR_effective_user __NR_geteuid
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
    SYSTEM_CALL(statx, AT_FDCWD, directory, 0, STATX_MODE | STATX_UID, &directory_status);
    return 0;
}

static void make_path(char path[MAX_PATH], uint64_t name, const char *suffix)
{
    char *end = append(path, path + MAX_PATH, directory);
    *end++ = '/';
    append(append_hex(end, name), path + MAX_PATH, suffix);
}

static bool examine(int file, struct statx *status)
{
    status->stx_mode = status->stx_uid = 0;
    return !SYSTEM_CALL(statx, file, "", AT_EMPTY_PATH, STATX_MODE | STATX_UID, status);
}

static void share_as_directory_is(int file)
{
    int mode = directory_status.stx_mode;
    if (!mode || (mode & STICKY))
        return;
    SYSTEM_CALL(change_owner, file, directory_status.stx_uid, -1); /* Only root can. */
    struct statx status;
    if (mode & OTHERS_WRITE)
        SYSTEM_CALL(fchmod, file, ALL_ACCESS);
    else if ((mode & GROUP_WRITE) && (mode & SET_GROUP_ID) && examine(file, &status))
        SYSTEM_CALL(fchmod, file, (status.stx_mode & ALL_ACCESS) | GROUP_ACCESS);
}

static int open_existing(const char *path)
{
    int file = open_file(path, O_RDWR | O_NOFOLLOW, 0);
    if (file < 0 || !(directory_status.stx_mode & STICKY))
        return file;
    struct statx status;
    if (examine(file, &status) && status.stx_uid == (uint32_t)SYSTEM_CALL(effective_user, 0))
        return file;
    close_file(file);
    return -EACCES;
}

/* Only its maker may write to it at first, even under a umask of 0. */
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
    int file = open_existing(path);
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
    return error && error != -EEXIST ? error : open_existing(path);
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
