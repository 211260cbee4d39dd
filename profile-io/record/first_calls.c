/* Records the order in which an ordinary, uninstrumented program first calls its functions.

   Each file is patched as soon as it is mapped, before any of its code has run (entry_patches.h).
   The agents then write the first calls into their channel's log, which is read when the channel
   ends.  If main calls parse, then print, then parse again, the trace is "main, parse, print".

   A forked child starts with its parent's trace, since it also inherits the patches that are left.
   Its trace is kept only if it adds something.  An exec starts a new channel, and so a new trace.
 */
#include "record/first_calls.h"

#include "tracee/mappings.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

/* For one program with its forked children.  Only the part that is used takes memory. */
enum { LOG_ROOM = 1 << 22 };

/* ---- Patching ---- */

static void examine_images(struct hl_follower *follower)
{
    struct hl_first_calls *calls = follower->data;
    while (calls->files.count < follower->images.count) {
        struct hl_traced_file file = hl_examine_for_tracing(
            follower->images.items[calls->files.count]->binary, calls->selection);
        const struct hl_traced_file *last =
            calls->files.count ? &calls->files.items[calls->files.count - 1] : NULL;
        file.first_number = last ? last->first_number + last->patches.count : 1;
        *HL_PUSH(calls->files) = file;
        calls->instrumented |= file.use == HL_FILE_INSTRUMENTED;
    }
    if (calls->instrumented)
        hl_follower_leave(follower);
}

/* The loader's first mapping of a library may cover its data too. */
static uint64_t end_of_code(const struct hl_region *region)
{
    uint64_t end = region->start;
    HL_EACH(segment, region->image->binary->segments)
        if (segment->executable)
            end = MAX(end, segment->address + segment->size + region->bias);
    return MIN(roundup(end, HL_PAGE_SIZE), region->end);
}

static bool ask_for_table(const struct hl_channel *channel, const struct hl_region *region,
                          hl_entry_patches patches, uint64_t *words)
{
    struct hl_input maps;
    if (!hl_proc_open(&maps, channel->space.thread, "maps"))
        return false;
    words[HL_TABLE_SIZE] = hl_stub_table_size(patches);
    words[HL_TABLE_ADDRESS] = hl_free_address_near((struct hl_text){maps.data, maps.size},
                                                   region->start, words[HL_TABLE_SIZE]);
    words[HL_CODE_START] = region->start;
    words[HL_CODE_END] = end_of_code(region);
    hl_input_close(&maps);
    return words[HL_TABLE_ADDRESS];
}

/* A request covers some regions.  The agent prepares one at a time, and asks again about that and
   the rest.  Another thread may have taken the table's place meanwhile, and then we choose anew. */
static bool patch(struct hl_follower *follower, struct hl_channel *channel,
                  struct hl_request *request)
{
    struct hl_first_calls *calls = follower->data;
    uint64_t start = request->words[0], end = request->words[1];
    int64_t table = (int64_t)request->words[2];
    HL_EACH(region, channel->space.regions) {
        struct hl_traced_file *file =
            region->image ? &calls->files.items[region->image->number] : NULL;
        hl_entry_patches patches =
            file ? hl_patches_in(file->patches, region) : (hl_entry_patches){0};
        if (!patches.count || region->start < start || region->start >= end)
            continue;
        bool is_prepared =
            request->kind == HL_ASK_PATCH && region->start == start && table != -EEXIST;
        if (!is_prepared && ask_for_table(channel, region, patches, request->words))
            return true;
        if (!is_prepared || table < 0 ||
            !hl_apply_entry_patches(channel->space.memory, channel->agent, table, region->bias,
                                    patches,
                                    file->first_number + (patches.items - file->patches.items)))
            file->use = HL_FILE_UNWRITABLE;
    }
    return false;
}

/* ---- The log ---- */

struct process {
    HL_ARRAY(uint32_t) called;
    size_t inherited;
};

/* NULL if the number is none of ours. */
static const struct hl_symbol *function_of(const struct hl_first_calls *calls, uint32_t number)
{
    size_t low = 0, high = calls->files.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(calls->files.items[middle].first_number <= number ? &low : &high) = middle;
    }
    const struct hl_traced_file *file = &calls->files.items[low];
    return number - file->first_number < file->patches.count
               ? file->patches.items[number - file->first_number].function
               : NULL;
}

/* A library that is loaded twice reports its functions twice. */
static void add_trace(struct hl_first_calls *calls, const struct process *process)
{
    struct hl_names names = {0};
    size_t inherited = 0;
    for (size_t i = 0; i < process->called.count; i++) {
        const struct hl_symbol *function = function_of(calls, process->called.items[i]);
        char *name = function ? hl_traced_name(function) : NULL;
        if (name)
            hl_names_add(&names, hl_text_of(name));
        free(name);
        inherited = i < process->inherited ? names.count : inherited;
    }
    if (names.count > inherited) {
        struct hl_trace *trace = hl_traces_add(calls->traces, calls->weight, calls->label);
        HL_EACH(name, names)
            hl_trace_append(calls->traces, trace, hl_text_of(*name));
    }
    hl_names_free(&names);
}

static bool read_log(struct hl_follower *follower, struct hl_channel *channel)
{
    struct hl_first_calls *calls = follower->data;
    uint64_t logged = channel->page->logged;
    size_t count = MIN(logged, channel->log_room);
    calls->lost += logged - count;
    size_t serials = MIN(channel->page->serials, channel->log_room) + 1;
    struct process *processes = HL_NEW(struct process, serials);
    for (size_t i = 0; i < count; i++) {
        struct hl_logged_call entry = channel->log[i];
        if (entry.serial >= serials || entry.parent >= serials)
            continue;
        struct process *process = &processes[entry.serial], *parent = &processes[entry.parent];
        if (entry.function)
            *HL_PUSH(process->called) = entry.function;
        else if (!process->called.count)
            while (process->inherited < MIN(entry.inherited, parent->called.count))
                *HL_PUSH(process->called) = parent->called.items[process->inherited++];
    }
    for (size_t i = 0; i < serials; i++) {
        if (processes[i].called.count > processes[i].inherited)
            add_trace(calls, &processes[i]);
        free(processes[i].called.items);
    }
    free(processes);
    return count;
}

bool hl_first_calls_trace(struct hl_first_calls *calls, struct hl_launch *launch,
                          struct hl_error *error)
{
    static const struct hl_follower_client client = {
        .examine_images = examine_images, .patch = patch, .end_channel = read_log};
    calls->follower = (struct hl_follower){&client, calls, launch, .log_room = LOG_ROOM};
    bool ok = hl_follower_start(&calls->follower, (hl_ids){0}, error);
    hl_follow_launch(&calls->follower);
    while (!hl_launch_wait(launch, -1))
        continue;
    hl_follower_stop(&calls->follower);
    return ok;
}

void hl_first_calls_free(struct hl_first_calls *calls)
{
    HL_EACH(file, calls->files)
        hl_traced_file_free(file);
    free(calls->files.items);
    hl_follower_free(&calls->follower);
}
