/* The recorder wakes with a cold TLB, and a miss there is dear in a virtual machine.  So an arena
   asks for huge pages, and works as well as it can without.  One for code holds too little to repay
   the clearing of a huge page. */
#include "lookahead/arena.h"

#include <sys/mman.h>

enum { SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

bool hl_arena_init(struct hl_arena *arena, size_t size, int protection, struct hl_error *error)
{
    size += HUGE_PAGE;
    uint8_t *start =
        mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return hl_fail_errno(error, "cannot map %smemory",
                             protection & PROT_EXEC ? "executable " : "");
    if (!(protection & PROT_EXEC))
        madvise(start, size, MADV_HUGEPAGE);
    uint8_t *aligned = start + -(uintptr_t)start % HUGE_PAGE;
    *arena = (struct hl_arena){start, start + size, aligned, aligned};
    return true;
}

void hl_arena_free(struct hl_arena *arena)
{
    if (arena->start)
        munmap(arena->start, arena->end - arena->start);
}

void *hl_arena_take(struct hl_arena *arena, size_t size)
{
    if (size > (size_t)(arena->end - arena->next))
        return NULL;
    arena->next += size;
    return arena->next - size;
}

void hl_arena_prepare(struct hl_arena *arena, size_t size)
{
    for (; arena->ready < arena->end && arena->ready - arena->next < (ptrdiff_t)size;
         arena->ready += SMALL_PAGE)
        __atomic_fetch_or(arena->ready, 0, __ATOMIC_RELAXED);
}
