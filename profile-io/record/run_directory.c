/* Reads the files in a run directory.  A program with a wild pointer can have written
   anything to them, so they are checked like any other input. */
#include "record/run_directory.h"

#include "binary/binary.h"
#include "support/cursor.h"
#include "support/input.h"
#include "tracee/mappings.h"

#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* An object begins with its id. */
static int compare_ids(const void *a, const void *b)
{
    return HL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int compare_modules(const void *a, const void *b)
{
    const struct hl_run_module *x = a, *y = b;
    return HL_COMPARE(x->header.module, y->header.module);
}

static int compare_calls(const void *a, const void *b)
{
    const struct hotline_target_slot *x = a, *y = b;
    return HL_COMPARE(x->call, y->call);
}

static int compare_failures(const void *a, const void *b)
{
    const struct hl_run_failure *x = a, *y = b;
    int order = strcmp(x->program, y->program);
    return order ? order : HL_COMPARE(x->error, y->error);
}

static bool read_header(struct hl_cursor *cursor, void *header, size_t size)
{
    struct hotline_file_tag tag = {0};
    if (cursor->size >= sizeof tag)
        memcpy(&tag, cursor->data, sizeof tag);
    if (tag.magic != HOTLINE_FILE_MAGIC)
        return hl_cursor_fail(cursor, "not written by Hotline's runtime");
    if (tag.version < 1 || tag.version > HOTLINE_FILE_VERSION)
        return hl_cursor_fail(cursor, "written in version %u, not %d; rebuild the program",
                              tag.version, HOTLINE_FILE_VERSION);
    const void *bytes = hl_cursor_bytes(cursor, size);
    if (bytes)
        memcpy(header, bytes, size);
    return bytes;
}

static void read_object(struct hl_run *run, struct hl_cursor *cursor)
{
    struct hotline_object_header header = {0};
    if (!read_header(cursor, &header, sizeof header))
        return;
    if (header.build_id_size > HOTLINE_MAX_BUILD_ID) {
        hl_cursor_fail(cursor, "the build id is too long");
        return;
    }
    struct hl_text maps = {(const char *)cursor->data + sizeof header,
                           cursor->size - sizeof header};
    for (struct hl_maps_line line; hl_take_maps_line(&maps, &line);) {
        if (header.address < line.start || header.address >= line.end)
            continue;
        char *build_id = hl_build_id_text(header.build_id, header.build_id_size);
        *HL_PUSH(run->objects) = (struct hl_run_object){
            header.object, hl_copy_text(line.path.start, line.path.length), build_id};
        return;
    }
}

/* An instance takes a few bytes, and has all the probes of its function.  Real files have under one
   such probe for each of their bytes. */
enum { PROBE_COPIES_PER_BYTE = 8 };

/* How far the descriptions have got through the module's counters and indirect calls. */
struct numbering {
    const uint64_t *counters;
    uint64_t counters_left, calls;
    uint64_t copies_left; /* of probes, for inline instances */
};

static uint64_t take_counter(struct hl_cursor *cursor, struct numbering *numbering)
{
    if (!numbering->counters_left)
        return hl_cursor_fail(cursor, "more block probes than counters");
    numbering->counters_left--;
    return *numbering->counters++;
}

/* Gives the probes their counts, and the indirect calls their numbers. */
static void take_counts(struct hl_run_function *function, struct hl_cursor *cursor,
                        struct numbering *numbering)
{
    uint64_t count = 0;
    HL_EACH(probe, function->probes) {
        if (probe->kind == HOTLINE_INDIRECT_CALL)
            probe->call = numbering->calls++;
        if (probe->kind == HOTLINE_BLOCK)
            count = take_counter(cursor, numbering);
        for (size_t i = 0; probe->counts_sizes && i < HOTLINE_SIZE_CLASSES; i++)
            probe->sizes[i] = take_counter(cursor, numbering);
        probe->count = count;
        probe->inlined = 0;
    }
    function->entries = function->probes.count ? function->probes.items->count : 0;
    if (function->starts_with_loop) {
        /* A running program may have entered, and not yet come to probe 1. */
        count = take_counter(cursor, numbering);
        function->entries = MIN(function->entries, count);
    }
}

static void read_function(struct hl_run *run, struct hl_run_function *function,
                          struct hl_text identity, struct hl_cursor *cursor,
                          struct numbering *numbering)
{
    function->identity = hl_names_add(&run->names, identity);
    function->checksum = hl_cursor_fixed(cursor, sizeof function->checksum);
    size_t probes = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 1 + sizeof(hl_shape));
    if (!probes)
        hl_cursor_fail(cursor, "a function has no probes");
    while (probes-- && !cursor->failed) {
        struct hl_run_probe *probe = HL_PUSH(function->probes);
        uint64_t kind = hl_cursor_fixed(cursor, 1);
        if (function->probes.count == 1) {
            function->starts_with_loop = kind & HOTLINE_STARTS_LOOP;
            kind &= ~(uint64_t)HOTLINE_STARTS_LOOP;
        }
        probe->counts_sizes = kind == (HOTLINE_DIRECT_CALL | HOTLINE_COUNTS_SIZES);
        probe->kind = probe->counts_sizes ? HOTLINE_DIRECT_CALL : (enum hotline_probe_kind)kind;
        probe->shape = (hl_shape)hl_cursor_fixed(cursor, sizeof probe->shape);
        if (probe->kind == HOTLINE_DIRECT_CALL)
            probe->callee = hl_names_add(&run->names, hl_cursor_string(cursor));
        else if (probe->kind != HOTLINE_BLOCK && probe->kind != HOTLINE_INDIRECT_CALL)
            hl_cursor_fail(cursor, "unknown kind of probe");
        if (function->probes.items->kind != HOTLINE_BLOCK)
            hl_cursor_fail(cursor, "a function does not start with a block");
    }
    take_counts(function, cursor, numbering);
}

/* Reads a distance back from the end of a list of `count`, and returns the index. */
static size_t read_index(struct hl_cursor *cursor, size_t count)
{
    uint64_t distance = hl_cursor_uleb(cursor);
    if (distance < 1 || distance > count)
        hl_cursor_fail(cursor, "an inline instance refers to nothing that was described");
    return count - distance;
}

static void read_instance(struct hl_run_module *module, struct hl_cursor *cursor,
                          struct numbering *numbering)
{
    size_t index = read_index(cursor, module->functions.count);
    uint64_t call = hl_cursor_uleb(cursor);
    bool in_instance = hl_cursor_fixed(cursor, 1);
    size_t caller =
        read_index(cursor, in_instance ? module->instances.count : module->functions.count);
    if (cursor->failed)
        return;
    const struct hl_run_function *function = &module->functions.items[index];
    if (function->probes.count > numbering->copies_left) {
        hl_cursor_fail(cursor,
                       "inline instances have more probes than the limit of %d for each byte",
                       PROBE_COPIES_PER_BYTE);
        return;
    }
    numbering->copies_left -= function->probes.count;
    struct hl_run_instance *instance = HL_PUSH(module->instances);
    *instance = (struct hl_run_instance){*function, (uint32_t)call, in_instance, caller};
    memset(&instance->function.probes, 0, sizeof instance->function.probes);
    HL_EACH(probe, function->probes)
        *HL_PUSH(instance->function.probes) = *probe;
    take_counts(&instance->function, cursor, numbering);

    struct hl_run_function *host =
        in_instance ? &module->instances.items[caller].function : &module->functions.items[caller];
    if (call < 1 || call > host->probes.count ||
        host->probes.items[call - 1].kind != HOTLINE_DIRECT_CALL)
        hl_cursor_fail(cursor, "an inline instance is not at a direct call");
    else
        host->probes.items[call - 1].inlined += instance->function.entries;
}

static const void *read_array(struct hl_cursor *cursor, uint64_t count, size_t size)
{
    return hl_cursor_bytes(cursor, hl_cursor_count(cursor, count, size) * size);
}

static void read_counts(struct hl_run *run, struct hl_cursor *cursor)
{
    struct hl_run_module *module = HL_PUSH(run->modules);
    struct hotline_counts_header *header = &module->header;
    if (!read_header(cursor, header, sizeof *header))
        return;
    struct numbering numbering = {read_array(cursor, header->counter_count, sizeof(uint64_t)),
                                  header->counter_count, 0, PROBE_COPIES_PER_BYTE * cursor->size};
    const struct hotline_target_slot *slots = read_array(cursor, header->slot_count, sizeof *slots);
    if (cursor->size - cursor->offset != header->description_size)
        hl_cursor_fail(cursor, "the file is not as long as its header says");
    if (cursor->failed)
        return;
    for (uint64_t i = 0; i < header->slot_count; i++)
        if (__atomic_load_n(&slots[i].count, __ATOMIC_ACQUIRE))
            *HL_PUSH(module->targets) = slots[i];
    HL_SORT(module->targets, compare_calls);
    while (hl_cursor_more(cursor)) {
        struct hl_text identity = hl_cursor_string(cursor);
        if (identity.length)
            read_function(run, HL_PUSH(module->functions), identity, cursor, &numbering);
        else
            read_instance(module, cursor, &numbering);
    }
    if (numbering.counters_left)
        hl_cursor_fail(cursor, "more counters than block probes");
}

static void check_lineage(struct hl_cursor *cursor, const struct hotline_order_header *header)
{
    if (header->generations < 1 || header->generations > HOTLINE_MAX_LINEAGE)
        hl_cursor_fail(cursor, "impossible number of ancestors");
}

static void read_order(struct hl_run *run, struct hl_cursor *cursor)
{
    /* The file is still empty, because its process has only just made it. */
    if (!cursor->size || !cursor->data[0])
        return;
    struct hl_run_order *order = HL_PUSH(run->orders);
    if (!read_header(cursor, &order->header, sizeof order->header))
        return;
    check_lineage(cursor, &order->header);
    size_t count = (cursor->size - cursor->offset) / sizeof(uint64_t);
    const uint64_t *times = read_array(cursor, count, sizeof *times);
    for (size_t i = 0; times && i < count; i++)
        if (times[i])
            *HL_PUSH(order->calls) = (struct hl_run_first_call){times[i], i};
}

static void read_spare(struct hl_run *run, struct hl_cursor *cursor)
{
    struct hotline_spare_header header = {0};
    if (!read_header(cursor, &header, sizeof header))
        return;
    const struct hotline_order_header *processes =
        read_array(cursor, header.process_room, sizeof *processes);
    const struct hotline_spare_call *calls = read_array(cursor, header.call_room, sizeof *calls);
    if (cursor->failed)
        return;

    /* For each place, one more than the index of its order. */
    size_t *orders = HL_NEW(size_t, header.process_room);
    for (uint64_t i = 0; i < header.process_room; i++) {
        if (__atomic_load_n(&processes[i].tag.magic, __ATOMIC_ACQUIRE) != HOTLINE_FILE_MAGIC)
            continue;
        struct hl_run_order *order = HL_PUSH(run->orders);
        order->header = processes[i];
        check_lineage(cursor, &order->header);
        orders[i] = run->orders.count;
    }
    for (uint64_t i = 0; i < header.call_room; i++) {
        uint64_t time = __atomic_load_n(&calls[i].time, __ATOMIC_ACQUIRE);
        uint32_t place = calls[i].process;
        if (time && place < header.process_room && orders[place])
            *HL_PUSH(run->orders.items[orders[place] - 1].calls) =
                (struct hl_run_first_call){time, calls[i].function};
    }
    free(orders);
}

static bool read_failure(struct hl_run *run, const char *path, struct hl_error *error)
{
    char link[PATH_MAX];
    ssize_t length = readlink(path, link, sizeof link);
    if (length < 0)
        return hl_fail_errno(error, "%s: cannot read the link", path);
    struct hl_text rest = {link, length};
    uint64_t number;
    if (!hl_text_take_hex(&rest, &number) || number > INT_MAX || !hl_text_take_prefix(&rest, " "))
        return hl_fail(error, "%s: not written by Hotline's runtime", path);
    *HL_PUSH(run->failures) =
        (struct hl_run_failure){hl_copy_text(rest.start, rest.length), (int)number};
    return true;
}

static const struct file_kind {
    const char *suffix;
    void (*read)(struct hl_run *run, struct hl_cursor *cursor); /* NULL for a link */
} file_kinds[] = {
    {HOTLINE_COUNTS_SUFFIX, read_counts}, {HOTLINE_OBJECT_SUFFIX, read_object},
    {HOTLINE_ORDER_SUFFIX, read_order},   {HOTLINE_SPARE_SUFFIX, read_spare},
    {HOTLINE_FAILURE_SUFFIX, NULL},
};

static const struct file_kind *kind_of(const char *name)
{
    struct hl_text rest = hl_text_of(name);
    uint64_t number;
    if (hl_text_take_hex(&rest, &number))
        for (size_t i = 0; i < HL_LENGTH(file_kinds); i++)
            if (hl_text_is(rest, file_kinds[i].suffix))
                return &file_kinds[i];
    return NULL;
}

static bool read_content(struct hl_run *run, const struct file_kind *kind, const char *path,
                         struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    struct hl_cursor cursor = hl_cursor_of(path, input.data, input.size, error);
    kind->read(run, &cursor);
    hl_input_close(&input);
    return !cursor.failed;
}

static bool read_file(struct hl_run *run, const char *directory, const char *name,
                      struct hl_error *error)
{
    const struct file_kind *kind = kind_of(name);
    if (!kind)
        return true;
    char *path = hl_format("%s/%s", directory, name);
    bool read = kind->read ? read_content(run, kind, path, error) : read_failure(run, path, error);
    free(path);
    return read;
}

bool hl_run_read(struct hl_run *run, const char *directory, struct hl_error *error)
{
    DIR *listing = opendir(directory);
    if (!listing)
        return hl_fail_errno(error, "%s: cannot read", directory);
    bool read = true;
    for (const struct dirent *entry; read && (entry = readdir(listing));)
        read = read_file(run, directory, entry->d_name, error);
    closedir(listing);
    HL_SORT(run->objects, compare_ids);
    HL_SORT(run->modules, compare_modules);
    HL_SORT(run->failures, compare_failures);
    HL_EACH(module, run->modules)
        module->object = hl_run_object(run, module->header.object);
    return read;
}

const struct hl_run_object *hl_run_object(const struct hl_run *run, uint64_t id)
{
    if (!run->objects.count)
        return NULL;
    return bsearch(&id, run->objects.items, run->objects.count, sizeof *run->objects.items,
                   compare_ids);
}

const struct hl_run_module *hl_run_module(const struct hl_run *run, uint64_t id)
{
    if (!run->modules.count)
        return NULL;
    struct hl_run_module key = {.header.module = id};
    return bsearch(&key, run->modules.items, run->modules.count, sizeof key, compare_modules);
}

void hl_run_free(struct hl_run *run)
{
    HL_EACH(object, run->objects) {
        free(object->path);
        free(object->build_id);
    }
    HL_EACH(module, run->modules) {
        HL_EACH(function, module->functions)
            free(function->probes.items);
        free(module->functions.items);
        HL_EACH(instance, module->instances)
            free(instance->function.probes.items);
        free(module->instances.items);
        free(module->targets.items);
    }
    HL_EACH(order, run->orders)
        free(order->calls.items);
    HL_EACH(failure, run->failures)
        free(failure->program);
    free(run->failures.items);
    free(run->objects.items);
    free(run->modules.items);
    free(run->orders.items);
    hl_names_free(&run->names);
}

char *hl_run_directory_create(struct hl_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = P_tmpdir;
    char *template = hl_format("%s/hotline-XXXXXX", parent);
    char *path = mkdtemp(template) ? realpath(template, NULL) : NULL;
    if (!path)
        hl_fail_errno(error, "%s: cannot make a run directory", parent);
    free(template);
    return path;
}

void hl_run_directory_remove(const char *directory)
{
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(directory);
}

char *hl_run_directory_create_shared(struct hl_error *error)
{
    char *cover = hl_run_directory_create(error);
    if (!cover)
        return NULL;
    uint64_t secret[2] = {0};
    bool made = getentropy(secret, sizeof secret) == 0;
    char *path = hl_format("%s/%016" PRIx64 "%016" PRIx64, cover, secret[0], secret[1]);
    if (!made || mkdir(path, S_IRWXU) != 0 || chmod(path, ACCESSPERMS) != 0 ||
        chmod(cover, S_IRWXU | S_IXGRP | S_IXOTH) != 0) {
        hl_fail_errno(error, "%s: cannot make a run directory", cover);
        hl_run_directory_remove_shared(path);
        free(path);
        path = NULL;
    }
    free(cover);
    return path;
}

void hl_run_directory_remove_shared(const char *directory)
{
    hl_run_directory_remove(directory);
    char *copy = hl_format("%s", directory);
    rmdir(dirname(copy));
    free(copy);
}
