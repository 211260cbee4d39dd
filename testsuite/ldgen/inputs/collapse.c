/* Checks that `often` lies in whole huge pages as loaded.  With an argument, asks Linux for them,
   and prints how many KiB of files are then mapped by huge pages, or "refused". */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { HUGE_PAGE_SIZE = 2 << 20, COLLAPSE = 25 /* MADV_COLLAPSE, which older headers lack */ };

extern char __hot_text_start[] __attribute__((weak, visibility("hidden")));
extern char __hot_text_end[] __attribute__((weak, visibility("hidden")));

__attribute__((noipa)) int often(int x)
{
    return x + 1;
}

static void print_huge_size(void)
{
    char line[256];
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    while (file && fgets(line, sizeof line, file)) {
        char size[32];
        if (sscanf(line, "FilePmdMapped: %31s", size) == 1)
            puts(size);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    uintptr_t start = (uintptr_t)__hot_text_start, end = (uintptr_t)__hot_text_end;
    if (start % HUGE_PAGE_SIZE || end % HUGE_PAGE_SIZE || (uintptr_t)often - start >= end - start)
        return 1;
    if (argc > 1 && madvise(__hot_text_start, end - start, COLLAPSE) != 0)
        puts("refused");
    else if (argc > 1 && often(0))
        print_huge_size();
    return 0;
}
