/* SPDX-License-Identifier: MIT-0

   The runtime's entry points, and its start-up.  Each executable and shared library has a copy.

   If HOTLINE_RUN_DIR is set, the module's counters move into a file there that all its processes
   map.  From then on the counts are always complete, so nothing has to happen at exit, and fork,
   exec, dlclose, a crash and SIGKILL lose nothing.

   Instrumented code can run before that: in an ifunc resolver, or when another library's
   constructor calls it.  The C library may not be usable then, so those events wait in arrays. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { DEFAULT_SLOTS = 1 << 14, SLOTS_PER_CALL = 16, MAX_SLOTS = 1 << 26, MAX_EARLY_EVENTS = 1024 };

/* What a unit's runtime_state holds: the numbers, in the module, of its first of each. */
enum { FIRST_FUNCTION, FIRST_INDIRECT_CALL };

/* The null entry makes the linker define the section's bounds even if no unit is instrumented. */
__attribute__((used, section(HOTLINE_UNIT_SECTION))) static struct hotline_unit *no_unit;
extern struct hotline_unit *first_unit[] __asm__("__start_" HOTLINE_UNIT_SECTION)
    __attribute__((visibility("hidden")));
extern struct hotline_unit *end_of_units[] __asm__("__stop_" HOTLINE_UNIT_SECTION)
    __attribute__((visibility("hidden")));

#define EACH_UNIT(unit)                                                                            \
    for (struct hotline_unit **entry = first_unit, *unit; entry < end_of_units; entry++)           \
        if ((unit = *entry))

static enum { STARTING, COUNTING, IDLE } phase;
static struct hotline_counts_header *counts;

struct early_event {
    struct hotline_unit *unit; /* written last */
    uintptr_t number;
    const void *target;
    uint64_t times;
};

struct early_events {
    struct early_event items[MAX_EARLY_EVENTS];
    size_t count;
    uint64_t lost;
};

static struct early_events early_first_calls, early_indirect_calls;

static void keep_for_later(struct early_events *events, struct hotline_unit *unit, uintptr_t number,
                           const void *target)
{
    struct early_event *event = events->items, *end = event + MAX_EARLY_EVENTS;
    for (; event < end && LOAD(event->unit); event++)
        if (event->unit == unit && event->number == number && event->target == target) {
            ADD(event->times, 1);
            return;
        }
    size_t index = ADD(events->count, 1);
    if (index >= MAX_EARLY_EVENTS) {
        ADD(events->lost, 1);
        return;
    }
    event = &events->items[index];
    event->number = number;
    event->target = target;
    event->times = 1;
    STORE(event->unit, unit);
}

void __hotline_first_call(struct hotline_unit *unit, uintptr_t function)
{
    /* First, because the program may have its own, instrumented, version of what we call. */
    STORE(unit->called[function], 1);
    int now = LOAD(phase);
    if (now == COUNTING)
        __hotline_stamp_function(unit->runtime_state[FIRST_FUNCTION] + function);
    else if (now == STARTING)
        keep_for_later(&early_first_calls, unit, function, NULL);
}

void __hotline_indirect_call(struct hotline_unit *unit, uintptr_t call, const void *target)
{
    int now = LOAD(phase);
    if (now == COUNTING)
        __hotline_count_target(counts, unit->runtime_state[FIRST_INDIRECT_CALL] + call,
                               (uintptr_t)target, 1);
    else if (now == STARTING)
        keep_for_later(&early_indirect_calls, unit, call, target);
}

static void replay_early_events(void)
{
    const struct early_event *event = early_first_calls.items;
    for (; event < early_first_calls.items + MAX_EARLY_EVENTS && LOAD(event->unit); event++)
        __hotline_stamp_function(event->unit->runtime_state[FIRST_FUNCTION] + event->number);
    if (early_first_calls.lost) /* Their order is lost, but their flags tell which they were. */
        EACH_UNIT(unit)
    for (uintptr_t i = 0; i < unit->function_count; i++)
        if (unit->called[i])
            __hotline_stamp_function(unit->runtime_state[FIRST_FUNCTION] + i);

    event = early_indirect_calls.items;
    for (; event < early_indirect_calls.items + MAX_EARLY_EVENTS && LOAD(event->unit); event++)
        __hotline_count_target(counts,
                               event->unit->runtime_state[FIRST_INDIRECT_CALL] + event->number,
                               (uintptr_t)event->target, event->times);
    ADD(counts->lost_targets, early_indirect_calls.lost);
}

static uint64_t slots_for(uint64_t indirect_calls)
{
    const char *setting = secure_getenv(HOTLINE_TARGET_SLOTS_VARIABLE);
    uint64_t wanted =
        setting ? strtoull(setting, NULL, 10) : DEFAULT_SLOTS + SLOTS_PER_CALL * indirect_calls;
    uint64_t slots = 1;
    while (indirect_calls && slots < wanted && slots < MAX_SLOTS)
        slots *= 2;
    return slots;
}

/* Numbers the units' functions and calls, and fills in the sizes.  Returns how many functions. */
static size_t lay_out(struct hotline_counts_header *header)
{
    size_t functions = 0, indirect_calls = 0;
    EACH_UNIT(unit)
    {
        unit->runtime_state[FIRST_FUNCTION] = functions;
        unit->runtime_state[FIRST_INDIRECT_CALL] = indirect_calls;
        functions += unit->function_count;
        indirect_calls += unit->indirect_call_count;
        header->counter_count += unit->counter_count;
        header->description_size += unit->description_size;
        header->module = mix_bytes(header->module, unit->description, unit->description_size);
    }
    header->slot_count = slots_for(indirect_calls);
    return functions;
}

static size_t size_before_descriptions(const struct hotline_counts_header *header)
{
    return sizeof *header + header->counter_count * sizeof(uint64_t) +
           header->slot_count * sizeof(struct hotline_target_slot);
}

static bool write_counts_file(int file, const void *data)
{
    const struct hotline_counts_header *header = data;
    off_t size = (off_t)size_before_descriptions(header);
    errno = posix_fallocate(file, 0, size);
    bool written =
        !errno && __hotline_write(file, header, sizeof *header) && lseek(file, size, SEEK_SET) >= 0;
    EACH_UNIT(unit)
    written = written && __hotline_write(file, unit->description, unit->description_size);
    return written;
}

static bool map_counts_file(const struct hotline_counts_header *header)
{
    int file =
        __hotline_open_shared(header->module, HOTLINE_COUNTS_SUFFIX, write_counts_file, header);
    if (file < 0)
        return false;
    /* The whole file, since its maker may have chosen another number of slots. */
    size_t size = lseek(file, 0, SEEK_END);
    counts = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (counts == MAP_FAILED)
        return false;
    errno = EBADMSG;
    return counts->module == header->module && counts->counter_count == header->counter_count &&
           size == size_before_descriptions(counts) + header->description_size;
}

static void move_counters(void)
{
    uint64_t *shared = (uint64_t *)(counts + 1);
    EACH_UNIT(unit)
    {
        const uint64_t *so_far = unit->counters;
        STORE(unit->counters, shared);
        for (uintptr_t i = 0; i < unit->counter_count; i++, shared++)
            if (so_far[i])
                ADD(*shared, so_far[i]);
    }
}

static void complain(const char *what, const char *subject, const char *reason)
{
    const char *words[] = {"hotline: ", what, subject, ": ", reason, "\n"};
    struct iovec parts[sizeof words / sizeof *words];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        parts[i] = (struct iovec){(void *)words[i], strlen(words[i])};
    (void)!writev(STDERR_FILENO, parts, sizeof parts / sizeof *parts);
}

static bool start_counting(const char *directory)
{
    EACH_UNIT(unit)
    if (unit->version != HOTLINE_ABI_VERSION) {
        complain("cannot count ", program_invocation_name,
                 "its objects and its runtime come from different versions; rebuild it");
        return false;
    }
    const struct hotline_object *object = __hotline_find_own_object();
    struct hotline_counts_header header = {.tag = THIS_FILE_TAG,
                                           .module = mix(object->id, HOTLINE_FILE_VERSION),
                                           .object = object->id};
    size_t functions = lay_out(&header);
    if (!functions)
        return false;
    if (!__hotline_use_directory(directory) || !map_counts_file(&header)) {
        complain("cannot keep counts in ", directory, strerror(errno));
        return false;
    }
    __hotline_publish_object(object);
    if (!secure_getenv(HOTLINE_NO_TRACES_VARIABLE) && !__hotline_start_order(counts, functions))
        complain("cannot keep first calls in ", directory, strerror(errno));
    move_counters();
    return true;
}

/* Priorities up to 100 are the implementation's, so this precedes the program's constructors. */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(1))) static void start(void)
{
    int saved_errno = errno;
    const char *directory = secure_getenv(HOTLINE_RUN_DIR_VARIABLE);
    bool counting = directory && *directory && start_counting(directory);
    STORE(phase, counting ? COUNTING : IDLE);
    if (counting)
        replay_early_events();
    errno = saved_errno;
}
