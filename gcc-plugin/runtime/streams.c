/* SPDX-License-Identifier: MIT-0

   Reading and writing descriptors.  A write beyond RLIMIT_FSIZE, or to a pipe without a reader,
   raises a signal in the writing thread as well as failing.  The program must not get it, so it is
   blocked during the write and taken out of the queue afterwards. */
#include "internal.h"

#include <asm/signal.h>

#ifdef __mips__
enum { SIGNAL_BYTES = 16 };
#else
enum { SIGNAL_BYTES = 8 };
#endif

struct signals {
    unsigned long words[SIGNAL_BYTES / sizeof(long)];
};

#define BIT_OF(signal) (1UL << ((signal)-1))

static int write_all(int file, const char *rest, size_t size)
{
    while (size) {
        long written = SYSTEM_CALL(write, file, rest, size);
        if (written < 0 && written != -EINTR)
            return written;
        if (written > 0)
            rest += written, size -= written;
    }
    return 0;
}

ONE_COPY int __hotline_write(int file, const void *data, size_t size)
{
    struct signals ours = {{BIT_OF(SIGXFSZ) | BIT_OF(SIGPIPE)}}, blocked = {{0}}, pending = {{0}};
    SYSTEM_CALL(rt_sigprocmask, SIG_BLOCK, &ours, &blocked, SIGNAL_BYTES);
    SYSTEM_CALL(rt_sigpending, &pending, SIGNAL_BYTES);
    int error = write_all(file, data, size);

    /* One that was pending before is the program's own. */
    ours.words[0] = error == -EFBIG ? BIT_OF(SIGXFSZ) : error == -EPIPE ? BIT_OF(SIGPIPE) : 0;
    if (ours.words[0] & ~pending.words[0]) {
        struct kernel_timespec at_once = {0, 0};
        SYSTEM_CALL(rt_sigtimedwait, &ours, NULL, &at_once, SIGNAL_BYTES);
    }
    SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, &blocked, NULL, SIGNAL_BYTES);
    return error;
}

ONE_COPY int __hotline_write_zeros(int file, size_t size)
{
    static char zeros[1 << 15]; /* not const, so that it takes no room in the program's file */
    int error = 0;
    for (size_t part; size && !error; size -= part) {
        part = size < sizeof zeros ? size : sizeof zeros;
        error = __hotline_write(file, zeros, part);
    }
    return error;
}

ONE_COPY int __hotline_open_reader(struct hotline_reader *reader, const char *path)
{
    reader->next = reader->end = 0;
    reader->file = open_file(path, O_RDONLY, 0);
    return reader->file < 0 ? reader->file : 0;
}

ONE_COPY int __hotline_read_byte(struct hotline_reader *reader)
{
    while (reader->next >= reader->end) {
        reader->next = 0;
        reader->end = SYSTEM_CALL(read, reader->file, reader->buffer, sizeof reader->buffer);
        if (reader->end <= 0 && reader->end != -EINTR)
            return -1;
    }
    return reader->buffer[reader->next++];
}
