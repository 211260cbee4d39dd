#include "support/input.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_stream(struct hl_input *input, int file)
{
    size_t room = 1 << 16;
    char *data = hl_reallocate(NULL, room, 1);
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(file, data + input->size, room - input->size))) > 0) {
        input->size += got;
        if (input->size == room)
            data = hl_reallocate(data, room *= 2, 1);
    }
    if (got < 0)
        free(data);
    else
        input->data = data;
    return got == 0;
}

static bool read_file(struct hl_input *input, int file)
{
    struct stat status;
    if (fstat(file, &status) < 0)
        return false;
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return read_stream(input, file);
    void *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        return false;
    *input = (struct hl_input){input->name, data, status.st_size, .mapped = true};
    return true;
}

bool hl_input_open(struct hl_input *input, const char *path, struct hl_error *error)
{
    if (strcmp(path, "-") == 0) {
        *input = (struct hl_input){.name = "<stdin>"};
        return read_stream(input, STDIN_FILENO) || hl_fail_errno(error, "%s", input->name);
    }
    *input = (struct hl_input){.name = path};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return hl_fail_errno(error, "%s", path);
    bool ok = read_file(input, file) || hl_fail_errno(error, "%s", path);
    close(file);
    return ok;
}

void hl_input_close(struct hl_input *input)
{
    if (input->mapped)
        munmap((void *)input->data, input->size);
    else
        free((void *)input->data);
    *input = (struct hl_input){0};
}
