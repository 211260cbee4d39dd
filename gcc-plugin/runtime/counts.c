/* SPDX-License-Identifier: MIT-0

   Makes and maps the module's file of counts.

   Nothing is ever unmapped.  A destructor cannot tell dlclose from exit, during which other threads
   and other destructors still count.  Instead, a library that is loaded again finds the mapping
   that it left, and with it the two private pages that lie just before it. */
#include "internal.h"

enum { DEFAULT_SLOTS = 1 << 14, SLOTS_PER_CALL = 16, MAX_SLOTS = 1 << 26 };
enum { SHRINKAGE = 8, PRIVATE_PAGES = 2 };

static struct hotline_counts_header header; /* of a new file */
static const struct hotline_object *own_object;
static bool made_file;

static uint64_t slots_for(uint64_t indirect_calls)
{
    uint64_t wanted = DEFAULT_SLOTS + SLOTS_PER_CALL * indirect_calls;
    char setting[sizeof "1000000000000000000"];
    if (__hotline_get_variable(HOTLINE_TARGET_SLOTS_VARIABLE, setting, sizeof setting)) {
        wanted = 0;
        for (const char *digit = setting; *digit >= '0' && *digit <= '9'; digit++)
            wanted = 10 * wanted + (*digit - '0');
    }
    uint64_t slots = 1;
    while (indirect_calls && slots < wanted && slots < MAX_SLOTS)
        slots *= 2;
    return slots;
}

ONE_COPY void __hotline_survey_module(struct hotline_module *module)
{
    size_t indirect_calls = 0;
    uint64_t content = 0;
    EACH_UNIT(unit)
    {
        unit->runtime_state[FIRST_FUNCTION] = module->function_count;
        unit->runtime_state[FIRST_INDIRECT_CALL] = indirect_calls;
        module->function_count += unit->function_count;
        indirect_calls += unit->indirect_call_count;
        header.counter_count += unit->counter_count;
        header.description_size += unit->description_size;
        content = mix_bytes(content, unit->description, unit->description_size);
    }
    own_object = __hotline_find_own_object(content);
    header.tag = THIS_FILE_TAG;
    header.object = own_object->id;
    header.module = module->id = mix(own_object->id, content);
    header.slot_count = slots_for(indirect_calls);
}

static uint64_t size_of_tables(const struct hotline_counts_header *counts)
{
    return counts->counter_count * sizeof(uint64_t) +
           counts->slot_count * sizeof(struct hotline_target_slot);
}

static int write_file(int file, void *unused)
{
    (void)unused;
    int error = __hotline_write(file, &header, sizeof header);
    if (!error)
        error = __hotline_write_zeros(file, size_of_tables(&header));
    EACH_UNIT(unit)
    if (!error)
        error = __hotline_write(file, unit->description, unit->description_size);
    made_file = !error;
    return error;
}

/* The table of targets is most of a small program's file, so it gives way if room is short.  Calls
   that then find no slot are counted as lost. */
static int open_counts_file(void)
{
    for (;; header.slot_count = (header.slot_count + SHRINKAGE - 1) / SHRINKAGE) {
        int file = __hotline_open_shared(header.module, HOTLINE_COUNTS_SUFFIX, write_file, NULL);
        if (header.slot_count == 1 || (file != -EFBIG && file != -ENOSPC && file != -EDQUOT))
            return file;
    }
}

/* The file's maker may have chosen another number of slots. */
static bool is_sound(const struct hotline_counts_header *counts, size_t size)
{
    return size >= sizeof header && counts->module == header.module &&
           counts->counter_count == header.counter_count && counts->slot_count &&
           counts->slot_count <= MAX_SLOTS &&
           size == sizeof header + size_of_tables(counts) + header.description_size;
}

static int map_counts_file(struct hotline_module *module)
{
    int file = open_counts_file();
    if (file < 0)
        return file;
    long size = size_of_file(file);
    size_t page = __hotline_process.page_size, before = PRIVATE_PAGES * page;
    void *region = NULL, *counts = NULL;
    int error =
        size > 0 ? map_memory(&region, before + size, MAP_PRIVATE | MAP_ANONYMOUS, -1) : -EBADMSG;
    if (!error) {
        counts = (char *)region + before;
        error = map_memory(&counts, size, MAP_SHARED | MAP_FIXED, file);
    }
    close_file(file);
    if (!error && !is_sound(counts, size))
        error = -EBADMSG;

    bool is_program = __hotline_process.segments - own_object->start < page;
    void *earlier = error || is_program ? NULL : __hotline_find_twin_mapping(counts);
    if (region && (error || earlier))
        unmap_memory(region, before + size);
    if (error)
        return error;
    module->counts = earlier ? earlier : counts;
    module->wiped = (char *)module->counts - page;
    module->inherited = (char *)module->counts - before;
    return 0;
}

/* A partial link whose symbols were made local has a runtime of its own, which may come first. */
static void move_counters(struct hotline_counts_header *counts)
{
    uint64_t *shared = (uint64_t *)(counts + 1);
    EACH_UNIT(unit)
    {
        if (!unit->runtime_state[COUNTERS_MOVED]) {
            const uint64_t *so_far = unit->counters;
            STORE(unit->counters, shared);
            for (uintptr_t i = 0; i < unit->counter_count; i++)
                if (so_far[i])
                    ADD(shared[i], so_far[i]);
        }
        unit->runtime_state[COUNTERS_MOVED] = true;
        shared += unit->counter_count;
    }
}

ONE_COPY int __hotline_share_counters(struct hotline_module *module)
{
    /* The small file first, lest the large one take the last of the disk. */
    __hotline_publish_object(own_object);
    int error = map_counts_file(module);
    if (error)
        return error;
    /* By the time of an indirect call, the directory or /proc may be out of reach. */
    if (made_file && header.slot_count > 1)
        __hotline_publish_loaded_objects();
    move_counters(module->counts);
    return 0;
}
