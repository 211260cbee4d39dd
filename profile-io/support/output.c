#include "support/output.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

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
        char *target = realpath(path, NULL); /* write through a symbolic link */
        output->path = target ? target : hl_format("%s", path);
        unsigned salt = 0; /* process ids repeat across containers that share a folder */
        (void)!getrandom(&salt, sizeof salt, GRND_NONBLOCK);
        output->temporary = hl_format("%s.%d-%x.tmp", output->path, getpid(), salt);
        output->stream = fopen(output->temporary, "wxe");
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
        ok = rename(output->temporary, output->path) == 0;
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
