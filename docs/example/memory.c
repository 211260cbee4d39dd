/* Fatal errors, and arenas: a record's values are all dropped at once when the next is read. */
#include "logq.h"

#include <stdarg.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 16384, ALIGNMENT = 8 };

struct block {
    struct block *previous;
    char bytes[];
};

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("logq: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *resize(void *memory, size_t count, size_t size)
{
    void *resized = reallocarray(memory, count, size);
    if (!resized)
        fatal("out of memory");
    return resized;
}

void *arena_take(struct arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->blocks || size > (size_t)(arena->end - arena->next)) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct block *block = resize(NULL, 1, sizeof *block + room);
        block->previous = arena->blocks;
        *arena = (struct arena){block, block->bytes, block->bytes + room};
    }
    arena->next += size;
    return arena->next - size;
}

/* Keeps the newest block. */
void arena_reset(struct arena *arena)
{
    if (!arena->blocks)
        return;
    while (arena->blocks->previous) {
        struct block *old = arena->blocks->previous;
        arena->blocks->previous = old->previous;
        free(old);
    }
    arena->next = arena->blocks->bytes;
}
