/* SPDX-License-Identifier: MIT-0

   The runtime's entry points, and its start-up.  Each executable and shared library has a copy.

   If HOTLINE_RUN_DIR is set, the module's counters move into a file there that all its processes
   map.  From then on the counts are always complete, so nothing has to happen at exit, and fork,
   exec, dlclose, a crash and SIGKILL lose nothing.

   Instrumented code can run before the constructor: in an ifunc resolver, or when another library's
   constructor calls it.  In a library those events wait in arrays.  An executable's constructors
   are run by its entry point, which may be its own and never do so.  It therefore starts counting
   at its first call, without the C library, and the constructor adds what needs one. */
#include "internal.h"

#include <linux/resource.h>

enum { MAX_EARLY_EVENTS = 1024 };

__attribute__((used, section(HOTLINE_UNIT_SECTION))) static struct hotline_unit *no_unit;

extern char **__environ IF_LINKED;

static enum { WAITING, STARTING, COUNTING, IDLE } phase;
static struct hotline_module module;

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
        __hotline_count_target(module.counts,
                               event->unit->runtime_state[FIRST_INDIRECT_CALL] + event->number,
                               (uintptr_t)event->target, event->times);
    ADD(module.counts->lost_targets, early_indirect_calls.lost);
}

static int share_counters(void)
{
    int error = __hotline_share_counters(&module);
    if (error != -EMFILE)
        return error;
    struct hotline_limit descriptors = __hotline_lift_limit(RLIMIT_NOFILE);
    error = __hotline_share_counters(&module);
    __hotline_restore_limit(RLIMIT_NOFILE, descriptors);
    return error;
}

static bool open_files(const char *directory)
{
    int error = __hotline_use_directory(directory);
    if (!error && (error = share_counters()))
        __hotline_record_failure(module.id, error);
    if (error) {
        __hotline_complain_of_error("counts", directory, error);
        return false;
    }
    char ignored[1];
    if (!__hotline_get_variable(HOTLINE_NO_TRACES_VARIABLE, ignored, sizeof ignored) &&
        (error = __hotline_start_order(&module)))
        __hotline_complain_of_error("first calls", directory, error);
    return true;
}

static bool start_counting(bool has_libc)
{
    char directory[MAX_DIRECTORY + 1]; /* What is cut to fit is still too long. */
    if (!__hotline_get_variable(HOTLINE_RUN_DIR_VARIABLE, directory, sizeof directory) ||
        !*directory)
        return false;
    if (__hotline_examine_process(has_libc)) {
        __hotline_complain("cannot count", "this program", "it cannot read /proc/self/auxv");
        return false;
    }
    if (__hotline_process.secure)
        return false;
    EACH_UNIT(unit)
    if (unit->version != HOTLINE_ABI_VERSION) {
        __hotline_complain("cannot count", __hotline_process.program,
                           "its objects and its runtime come from different versions; rebuild it");
        return false;
    }
    __hotline_survey_module(&module);
    if (!module.function_count)
        return false;
    struct hotline_limit file_size = __hotline_lift_limit(RLIMIT_FSIZE);
    bool opened = open_files(directory);
    __hotline_restore_limit(RLIMIT_FSIZE, file_size);
    return opened;
}

static void start(bool has_libc)
{
    if (EXCHANGE_IF(phase, WAITING, STARTING) != WAITING)
        return;
    bool counting = start_counting(has_libc);
    STORE(phase, counting ? COUNTING : IDLE);
    if (counting)
        replay_early_events();
}

/* Without /proc, a constructor is the only hope. */
static bool should_start_unaided(void)
{
    return !&__dso_handle || !&__environ || (__hotline_has_entry_point() && __hotline_has_proc());
}

/* Not static, so that the constructors of all copies in the module reach the one that is used. */
ONE_COPY void __hotline_start(void)
{
    start(true);
    if (LOAD(phase) != COUNTING || __hotline_process.has_libc)
        return;
    __hotline_process.has_libc = true;
    __hotline_publish_loaded_objects();
    __hotline_watch_forks();
}

/* Priorities up to 100 are the implementation's, so this precedes the program's constructors. */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(1))) static void construct(void)
{
    __hotline_start();
}

ONE_COPY void __hotline_first_call(struct hotline_unit *unit, uintptr_t function)
{
    if (LOAD(unit->called[function]))
        return;
    STORE(unit->called[function], 1);
    if (LOAD(phase) == WAITING && should_start_unaided())
        start(false);
    int now = LOAD(phase);
    if (now == COUNTING)
        __hotline_stamp_function(unit->runtime_state[FIRST_FUNCTION] + function);
    else if (now != IDLE)
        keep_for_later(&early_first_calls, unit, function, NULL);
}

ONE_COPY void __hotline_indirect_call(struct hotline_unit *unit, uintptr_t call, const void *target)
{
    int now = LOAD(phase);
    if (now == COUNTING)
        __hotline_count_target(module.counts, unit->runtime_state[FIRST_INDIRECT_CALL] + call,
                               (uintptr_t)target, 1);
    else if (now != IDLE)
        keep_for_later(&early_indirect_calls, unit, call, target);
}

ONE_COPY void __hotline_count(struct hotline_unit *unit, uintptr_t counter)
{
    ADD(LOAD(unit->counters)[counter], 1);
}

ONE_COPY void __hotline_count_size(struct hotline_unit *unit, uintptr_t counter, uintptr_t size)
{
    __hotline_count(unit, counter + hotline_size_class(size));
}

ONE_COPY int __hotline_nest(int *depth, int change)
{
    return ADD(*depth, change);
}
