/* SPDX-License-Identifier: MIT-0

   Files in the run directory.  Any number of processes and threads may ask for the same file at
   once.  Space is allocated up front, because a write through a mapping to a full disk would kill
   the program. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Paths are built on the stack, which in a signal handler may be small. */
enum { MAX_DIRECTORY = 960, MAX_PATH = MAX_DIRECTORY + 32, FILE_MODE = 0666 };

static char directory[MAX_DIRECTORY];

bool __hotline_use_directory(const char *path)
{
    char *end = directory;
    if (*path != '/') { /* The program may change its working directory later. */
        if (!getcwd(directory, sizeof directory - 1))
            return false;
        end += strlen(directory);
        *end++ = '/';
    }
    size_t size = strlen(path) + 1;
    if (size > (size_t)(directory + sizeof directory - end)) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(end, path, size);
    return mkdir(directory, 0777) == 0 || errno == EEXIST;
}

static void make_path(char path[MAX_PATH], uint64_t name, const char *suffix)
{
    char *end = stpcpy(path, directory);
    *end++ = '/';
    for (int shift = 60; shift >= 0; shift -= 4)
        *end++ = "0123456789abcdef"[name >> shift & 15];
    stpcpy(end, suffix);
}

bool __hotline_write(int file, const void *data, size_t size)
{
    for (const char *rest = data; size;) {
        ssize_t written = write(file, rest, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            rest += written, size -= written;
    }
    return true;
}

static int create_draft(char path[MAX_PATH])
{
    for (;;) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        make_path(path, mix(getpid(), now.tv_nsec), ".draft");
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

int __hotline_open_shared(uint64_t name, const char *suffix,
                          bool (*fill)(int file, const void *data), const void *data)
{
    char path[MAX_PATH], draft[MAX_PATH];
    make_path(path, name, suffix);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file >= 0 || errno != ENOENT)
        return file;

    file = create_draft(draft);
    if (file < 0)
        return -1;
    /* Unlike rename, link never replaces a file that another process already counts in. */
    bool exists = fill(file, data) && (link(draft, path) == 0 || errno == EEXIST);
    int reason = errno;
    close(file);
    unlink(draft);
    errno = reason;
    return exists ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

void *__hotline_map_zeros(uint64_t name, const char *suffix, size_t size)
{
    char path[MAX_PATH];
    make_path(path, name, suffix);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (file < 0)
        return NULL;
    void *memory = MAP_FAILED;
    do
        errno = posix_fallocate(file, 0, (off_t)size);
    while (errno == EINTR);
    if (!errno)
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}
