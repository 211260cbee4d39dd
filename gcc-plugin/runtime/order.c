/* SPDX-License-Identifier: MIT-0

   Notes when each function is first called, in one file per module and process.  The times let the
   reader interleave the modules of a process, and cut a parent's trace where it forked.

   A child must not write to its parent's file.  The pointer to the file lies in a page that the
   kernel clears on fork, however the fork was made; a child of vfork, which shares its parent's
   flags, rightly shares its file too.  The child makes a file of its own only when it calls
   something new, so a fork costs nothing.  If it cannot make one by then, it takes a place in the
   module's spare file, whose mapping it has inherited. */
#include "internal.h"

enum { SPARE_PROCESSES = 256, SPARE_CALLS = 1 << 16, MIN_SPARE_TRACES = 4 };

/* What pthread_atfork calls.  It drops the handlers when the module is unloaded. */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *module) IF_LINKED;

static struct {
    struct hotline_order_header header; /* what this process's file begins with */
    uint64_t latest_time;
    struct hotline_spare_header *spare;
} * family;

static struct {
    struct hotline_order_header *file;
    uint64_t spare_place; /* counting from 1, and perhaps beyond the room */
} * process;

static const struct hotline_module *module;
static struct hotline_spare_header spare_layout;

/* Never the same twice, even if the clock is coarse. */
static uint64_t next_time(void)
{
    uint64_t now = monotonic_time();
    for (;;) {
        uint64_t latest = LOAD(family->latest_time), next = now > latest ? now : latest + 1;
        if (EXCHANGE_IF(family->latest_time, latest, next) == latest)
            return next;
    }
}

/* Adds this process to the lineage unless it is there.  One that is too deep takes its parent's
   place. */
static void join_lineage(void)
{
    struct hotline_order_header *header = &family->header;
    uint64_t id = process_id(), count = LOAD(header->generations);
    if (count && header->lineage[count - 1].process == id)
        return;
    if (count == HOTLINE_MAX_LINEAGE) {
        header->lineage[count - 1].process = id;
        return;
    }
    header->lineage[count] = (struct hotline_generation){id, LOAD(family->latest_time)};
    STORE(header->generations, count + 1);
}

static void before_fork(void)
{
    join_lineage();
    next_time();
}

static size_t size_of_times(void)
{
    return module->function_count * sizeof(uint64_t);
}

static int write_file(int file, void *unused)
{
    (void)unused;
    int error = __hotline_write(file, &family->header, sizeof family->header);
    return error ? error : __hotline_write_zeros(file, size_of_times());
}

/* Threads that race here map the same file. */
static bool create_file(void)
{
    void *file;
    size_t size = sizeof family->header + size_of_times();
    if (__hotline_map_shared(&file, size, mix(mix(family->header.image, process_id()), module->id),
                             HOTLINE_ORDER_SUFFIX, write_file, NULL))
        return false;
    if (EXCHANGE_IF(process->file, NULL, file))
        unmap_memory(file, size);
    return true;
}

static struct hotline_order_header *spare_headers(void)
{
    return (struct hotline_order_header *)(family->spare + 1);
}

static void take_spare_place(void)
{
    uint64_t place = ADD(family->spare->processes, 1);
    if (place < spare_layout.process_room) {
        const struct hotline_order_header *header = &family->header;
        struct hotline_order_header *copy = &spare_headers()[place];
        copy->tag.version = HOTLINE_FILE_VERSION;
        copy->module = header->module;
        copy->image = header->image;
        copy->generations = header->generations;
        for (uint64_t i = 0; i < header->generations; i++)
            copy->lineage[i] = header->lineage[i];
        STORE(copy->tag.magic, HOTLINE_FILE_MAGIC);
    }
    STORE(process->spare_place, place + 1);
}

static bool stamp_in_spare(size_t function)
{
    uint64_t place = LOAD(process->spare_place);
    if (!place || place > spare_layout.process_room)
        return false;
    uint64_t index = ADD(family->spare->calls, 1);
    if (index >= spare_layout.call_room)
        return false;
    struct hotline_spare_call *calls = (void *)(spare_headers() + spare_layout.process_room);
    calls[index].process = place - 1;
    calls[index].function = function;
    STORE(calls[index].time, next_time());
    return true;
}

ONE_COPY void __hotline_stamp_function(size_t function)
{
    if (!process)
        return;
    if (!LOAD(process->file) && !LOAD(process->spare_place)) {
        join_lineage();
        if (!create_file() && family->spare)
            take_spare_place();
    }
    struct hotline_order_header *file = LOAD(process->file);
    if (file)
        EXCHANGE_IF(((uint64_t *)(file + 1))[function], 0, next_time());
    else if (!stamp_in_spare(function))
        ADD(module->counts->lost_first_calls, 1);
}

static size_t size_of_spare_room(void)
{
    return spare_layout.process_room * sizeof(struct hotline_order_header) +
           spare_layout.call_room * sizeof(struct hotline_spare_call);
}

static int write_spare(int file, void *unused)
{
    (void)unused;
    int error = __hotline_write(file, &spare_layout, sizeof spare_layout);
    return error ? error : __hotline_write_zeros(file, size_of_spare_room());
}

/* Without it, calls that would have gone there are counted as lost. */
static void map_spare(void)
{
    uint64_t functions = module->function_count, calls = SPARE_PROCESSES * functions;
    if (calls > SPARE_CALLS)
        calls = SPARE_CALLS;
    if (calls < MIN_SPARE_TRACES * functions)
        calls = MIN_SPARE_TRACES * functions;
    spare_layout.tag = THIS_FILE_TAG;
    spare_layout.process_room = SPARE_PROCESSES;
    spare_layout.call_room = calls;
    void *spare;
    if (!family->spare &&
        !__hotline_map_shared(&spare, sizeof spare_layout + size_of_spare_room(), module->id,
                              HOTLINE_SPARE_SUFFIX, write_spare, NULL))
        family->spare = spare;
}

/* The kernel's random bytes for this exec.  They also seed the stack protector, so only a digest
   too short to recover them from leaves the process. */
static uint64_t image_id(void)
{
    return mix_bytes(0, __hotline_process.random, 16) >> 16;
}

ONE_COPY int __hotline_start_order(const struct hotline_module *this_module)
{
    module = this_module;
    int error = SYSTEM_CALL(madvise, module->wiped, __hotline_process.page_size, MADV_WIPEONFORK);
    if (error)
        return error;
    family = module->inherited;
    family->header.tag = THIS_FILE_TAG;
    family->header.module = module->id;
    family->header.image = image_id();
    join_lineage();
    map_spare();
    process = module->wiped;
    return __hotline_watch_forks();
}

/* Without a handler, a child's trace takes over its parent's up to this module's last call. */
ONE_COPY int __hotline_watch_forks(void)
{
    if (process && __hotline_process.has_libc && __register_atfork && &__dso_handle)
        return -__register_atfork(before_fork, NULL, NULL, __dso_handle);
    return 0;
}
