/* SPDX-License-Identifier: MIT-0

   Notes when each function is first called, in one file per module and process.  The times let the
   reader interleave the modules of a process, and cut a parent's trace where it forked.

   A child must not write to its parent's file.  The pointer to the file lies in a page that the
   kernel clears on fork, however the fork was made; a child of vfork, which shares its parent's
   flags, rightly shares its file too.  The child makes a file of its own only when it calls
   something new, so a fork costs nothing. */
#include "internal.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static struct hotline_order_header **current_file; /* in the page that fork clears */
static struct hotline_order_header header;         /* what this process's file begins with */
static struct hotline_counts_header *module_counts;
static size_t file_size;
static uint64_t latest_time;

/* Never the same twice, even if the clock is coarse. */
static uint64_t next_time(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    uint64_t now = clock.tv_sec * UINT64_C(1000000000) + clock.tv_nsec;
    for (;;) {
        uint64_t latest = LOAD(latest_time), next = now > latest ? now : latest + 1;
        if (EXCHANGE_IF(latest_time, latest, next) == latest)
            return next;
    }
}

/* Adds this process to the lineage unless it is there.  One that is too deep takes its parent's
   place. */
static void join_lineage(void)
{
    uint64_t process = getpid(), count = LOAD(header.generations);
    if (count && header.lineage[count - 1].process == process)
        return;
    if (count == HOTLINE_MAX_LINEAGE) {
        header.lineage[count - 1].process = process;
        return;
    }
    header.lineage[count] = (struct hotline_generation){process, LOAD(latest_time)};
    STORE(header.generations, count + 1);
}

static void before_fork(void)
{
    join_lineage();
    next_time();
}

/* Threads that race here map the same file, and write the same header. */
static struct hotline_order_header *create_file(void)
{
    join_lineage();
    struct hotline_order_header *file = __hotline_map_zeros(
        mix(mix(header.image, getpid()), header.module), HOTLINE_ORDER_SUFFIX, file_size);
    if (!file)
        return NULL;
    if (!LOAD(file->tag.magic)) { /* It is set if the library was loaded before, and closed. */
        file->tag.version = HOTLINE_FILE_VERSION;
        file->module = header.module;
        file->image = header.image;
        file->generations = header.generations;
        for (uint64_t i = 0; i < header.generations; i++)
            file->lineage[i] = header.lineage[i];
        STORE(file->tag.magic, HOTLINE_FILE_MAGIC);
    }
    struct hotline_order_header *winner = EXCHANGE_IF(*current_file, NULL, file);
    if (winner)
        munmap(file, file_size);
    return winner ? winner : file;
}

void __hotline_stamp_function(size_t function)
{
    if (!current_file)
        return;
    int saved_errno = errno;
    struct hotline_order_header *file = LOAD(*current_file);
    if (!file) {
        int cancellation;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
        file = create_file();
        pthread_setcancelstate(cancellation, NULL);
    }
    if (file)
        EXCHANGE_IF(((uint64_t *)(file + 1))[function], 0, next_time());
    else
        ADD(module_counts->lost_first_calls, 1);
    errno = saved_errno;
}

/* The kernel's random bytes for this exec.  They also seed the stack protector, so only a digest
   too short to recover them from leaves the process. */
static uint64_t image_id(void)
{
    return mix_bytes(0, (const void *)getauxval(AT_RANDOM), 16) >> 16;
}

bool __hotline_start_order(struct hotline_counts_header *counts, size_t function_count)
{
    void *page = mmap(NULL, sizeof *current_file, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED || madvise(page, sizeof *current_file, MADV_WIPEONFORK) != 0)
        return false;
    module_counts = counts;
    file_size = sizeof header + function_count * sizeof(uint64_t);
    header.module = counts->module;
    header.image = image_id();
    join_lineage();
    current_file = page;
    errno = pthread_atfork(before_fork, NULL, NULL);
    return errno == 0;
}
