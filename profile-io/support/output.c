#include "support/output.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

char *hl_follow_links(const char *path)
{
    char *current = realpath(path, NULL);
    if (current)
        return current;
    current = hl_format("%s", path);
    for (int links = 0; links <= MAXSYMLINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(current, target, sizeof target);
        if (length <= 0)
            return current;
        int folder = *target == '/' ? 0 : (int)(basename(current) - current);
        char *next = hl_format("%.*s%.*s", folder, current, (int)length, target);
        free(current);
        current = next;
    }
    free(current);
    errno = ELOOP;
    return NULL;
}

char *hl_temporary_name(const char *path)
{
    unsigned salt = 0; /* process ids repeat across containers that share a folder */
    (void)!getrandom(&salt, sizeof salt, GRND_NONBLOCK);
    return hl_format("%s.%d-%x.tmp", path, getpid(), salt);
}

/* The lock is on the file itself, by whichever name it is reached.  The holder of the lock may
   replace the file, so after waiting we check that the name still leads to the file that we locked.
   The file is opened for writing because NFS locks no other. */
int hl_lock_file(const char *path)
{
    for (;;) {
        int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            return -1;
        struct stat locked, named;
        if (TEMP_FAILURE_RETRY(flock(file, LOCK_EX)) != 0 || fstat(file, &locked) != 0) {
            int cause = errno;
            close(file);
            errno = cause;
            return -1;
        }
        if (stat(path, &named) == 0 && named.st_dev == locked.st_dev &&
            named.st_ino == locked.st_ino)
            return file;
        close(file);
    }
}

/* The old content is not wanted, so a file that cannot be locked is replaced all the same. */
static bool replace(const char *temporary, const char *path)
{
    int lock = hl_lock_file(path);
    bool ok = rename(temporary, path) == 0;
    int cause = errno;
    if (lock >= 0)
        close(lock);
    errno = cause;
    return ok;
}

static void release(struct hl_output *output)
{
    free(output->path);
    free(output->temporary);
    *output = (struct hl_output){0};
}

bool hl_output_open(struct hl_output *output, const char *path, struct hl_error *error)
{
    if (strcmp(path, "-") == 0) {
        *output = (struct hl_output){stdout, hl_format("<stdout>"), NULL};
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        *output = (struct hl_output){fopen(path, "we"), hl_format("%s", path), NULL};
    } else {
        *output = (struct hl_output){.path = hl_follow_links(path)};
        if (output->path) {
            output->temporary = hl_temporary_name(output->path);
            output->stream = fopen(output->temporary, "wxe");
        }
        if (output->stream && exists)
            fchmod(fileno(output->stream), old.st_mode & ACCESSPERMS);
    }
    if (output->stream)
        return true;
    hl_fail_errno(error, "cannot write %s", path);
    release(output);
    return false;
}

bool hl_output_commit(struct hl_output *output, struct hl_error *error)
{
    bool ok = !ferror(output->stream);
    ok &= (output->stream == stdout ? fflush(stdout) : fclose(output->stream)) == 0;
    if (ok && output->temporary)
        ok = replace(output->temporary, output->path);
    if (!ok) {
        hl_fail_errno(error, "cannot write %s", output->path);
        if (output->temporary)
            unlink(output->temporary);
    }
    release(output);
    return ok;
}

void hl_output_discard(struct hl_output *output)
{
    if (output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    release(output);
}

void hl_put_fixed(FILE *stream, uint64_t value, size_t size)
{
    for (; size--; value >>= 8)
        putc_unlocked((int)(value & 0xff), stream);
}

void hl_put_uleb(FILE *stream, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        putc_unlocked((int)(value & 0x7f) | 0x80, stream);
    putc_unlocked((int)value, stream);
}

void hl_put_string(FILE *stream, const char *string)
{
    fwrite(string, 1, strlen(string) + 1, stream);
}

/* By name as well, because another writer may replace the file between two looks at it. */
bool hl_is_same_file(const char *a, const char *b)
{
    struct stat one, other;
    if (!strcmp(a, "-") || !strcmp(b, "-") || stat(a, &one) != 0 || stat(b, &other) != 0 ||
        !S_ISREG(one.st_mode))
        return false;
    char *first = hl_follow_links(a), *second = hl_follow_links(b);
    bool same = (one.st_dev == other.st_dev && one.st_ino == other.st_ino) ||
                (first && second && !strcmp(first, second));
    free(first);
    free(second);
    return same;
}
