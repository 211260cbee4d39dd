/* What the libFuzzer harnesses share.  Each defines `try_input`.  Besides the sanitizers' findings,
   a harness fails when something that was read cannot be written and read back the same. */
#ifndef HOTLINE_FUZZ_HARNESS_H
#define HOTLINE_FUZZ_HARNESS_H

#include "support/input.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct hl_error error;

static void try_input(const struct hl_input *input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_input(&(struct hl_input){"input", (const char *)data, size, false});
    return 0;
}

static inline void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s (last error: %s)\n", what, error.message);
    abort();
}

/* For readers that take a path: a file that holds the input, until the next call. */
static inline const char *as_file(const struct hl_input *input)
{
    static char path[32];
    static int file;
    if (!file) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    require(ftruncate(file, 0) == 0 && pwrite(file, input->data, input->size, 0) >= 0,
            "the harness cannot store its input");
    return path;
}

/* A stream whose content is in `written` once it is closed.  Close `written` afterwards. */
static inline FILE *write_into(struct hl_input *written)
{
    *written = (struct hl_input){.name = "written"};
    return open_memstream((char **)&written->data, &written->size);
}

/* Closes both. */
static inline void require_same(struct hl_input *first, struct hl_input *second)
{
    require(first->size == second->size && memcmp(first->data, second->data, first->size) == 0,
            "what was written reads back differently");
    hl_input_close(first);
    hl_input_close(second);
}

#endif
