#include "tracee/proc.h"

#include "support/numbering.h"
#include "support/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool hl_proc_open(struct hl_input *input, pid_t id, const char *name)
{
    struct hl_error ignored;
    char *path = hl_format("/proc/%d/%s", id, name);
    bool ok = hl_input_open(input, path, &ignored);
    free(path);
    input->name = name;
    return ok;
}

/* Under a thread's own id, some files speak for its whole process.  Those under task/ never do. */
int hl_proc_descriptor(pid_t id, const char *name, int flags)
{
    char path[128];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", id, id, name);
    return open(path, flags | O_CLOEXEC);
}

/* Takes a number and the blank after it. */
static uint64_t take_number(struct hl_text *text)
{
    uint64_t number = 0;
    hl_text_take_decimal(text, &number);
    *text = hl_text_trim(*text);
    return number;
}

static void take_field(struct hl_task_status *status, struct hl_text name, struct hl_text value)
{
    struct hl_text real;
    if (hl_text_is(name, "Name"))
        snprintf(status->name, sizeof status->name, "%.*s", HL_TEXT_ARGUMENTS(value));
    else if (hl_text_is(name, "State") && value.length)
        status->state = *value.start;
    else if (hl_text_is(name, "Tgid"))
        status->process = (pid_t)take_number(&value);
    else if (hl_text_is(name, "TracerPid"))
        status->tracer = (pid_t)take_number(&value);
    else if (hl_text_is(name, "voluntary_ctxt_switches"))
        status->waits = take_number(&value);
    else if (hl_text_is(name, "Threads"))
        status->threads = take_number(&value);
    else if (hl_text_is(name, "Uid") && hl_text_take_until(&value, "\t", &real))
        status->user = take_number(&value);
    else if (hl_text_is(name, "Gid") && hl_text_take_until(&value, "\t", &real))
        status->group = take_number(&value);
    else if (hl_text_is(name, "NSpid"))
        for (pid_t id; (id = (pid_t)take_number(&value));)
            status->inner_id = id;
    else if (hl_text_is(name, "SigBlk"))
        hl_text_take_hex(&value, &status->blocked);
    else if (hl_text_is(name, "SigPnd"))
        hl_text_take_hex(&value, &status->pending);
    else if (hl_text_is(name, "ShdPnd"))
        hl_text_take_hex(&value, &status->pending_for_process);
    else if (hl_text_is(name, "CapEff"))
        hl_text_take_hex(&value, &status->capabilities);
    else if (hl_text_is(name, "Seccomp"))
        status->has_seccomp = take_number(&value);
    else if (hl_text_is(name, "Seccomp_filters"))
        status->filters = take_number(&value);
    else if (hl_text_is(name, "x86_Thread_features"))
        status->has_shadow_stack = hl_text_take_prefix(&value, "shstk");
}

struct hl_task_status hl_task_status(pid_t id)
{
    struct hl_task_status status = {.inner_id = id};
    struct hl_input input;
    if (!hl_proc_open(&input, id, "status"))
        return status;
    for (struct hl_text text = {input.data, input.size}, line, name;
         hl_text_take_until(&text, "\n", &line);)
        if (hl_text_take_until(&line, ":", &name))
            take_field(&status, name, hl_text_trim(line));
    hl_input_close(&input);
    return status;
}

struct hl_schedule hl_schedule_from(int descriptor)
{
    char line[128];
    ssize_t length = pread(descriptor, line, sizeof line, 0);
    struct hl_text text = {line, length > 0 ? length : 0};
    struct hl_schedule schedule;
    schedule.running = take_number(&text);
    schedule.waiting = take_number(&text);
    schedule.turns = take_number(&text);
    return schedule;
}

/* Fields are numbered as in proc(5).  The second is a name, which may have blanks and brackets. */
static uint64_t field_of_stat(int descriptor, int wanted, char *state)
{
    char line[1024];
    ssize_t length = pread(descriptor, line, sizeof line, 0);
    const char *name_end = length > 0 ? memrchr(line, ')', length) : NULL;
    struct hl_text text = {name_end, name_end ? line + length - name_end : 0}, skipped;
    *state = 0;
    if (!hl_text_take_prefix(&text, ") ") || !text.length)
        return 0;
    *state = *text.start;
    for (int number = 3; number < wanted; number++)
        hl_text_take_until(&text, " ", &skipped);
    return take_number(&text);
}

int hl_processor_from(int descriptor)
{
    enum { PROCESSOR = 39 };
    char state;
    uint64_t processor = field_of_stat(descriptor, PROCESSOR, &state);
    return state == 'R' ? (int)processor : -1;
}

uint64_t hl_start_time_of(pid_t process)
{
    enum { START_TIME = 22 };
    char state;
    int descriptor = hl_proc_descriptor(process, "stat", O_RDONLY);
    uint64_t time = field_of_stat(descriptor, START_TIME, &state);
    close(descriptor);
    return time;
}

/* This is how clock_getcpuclockid makes the last kind. */
clockid_t hl_cpu_clock_of(pid_t process, enum hl_cpu_clock kind)
{
    return (clockid_t)(~(unsigned)process << 3 | kind);
}

uint64_t hl_time_by(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

hl_ids hl_threads_of(pid_t process)
{
    hl_ids threads = {0};
    char *path = hl_format("/proc/%d/task", process);
    DIR *directory = opendir(path);
    free(path);
    if (!directory)
        return threads;
    uint64_t id;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (hl_text_to_decimal(hl_text_of(entry->d_name), &id))
            *HL_PUSH(threads) = (pid_t)id;
    closedir(directory);
    return threads;
}

static bool is_alive(pid_t thread)
{
    char state;
    int descriptor = hl_proc_descriptor(thread, "stat", O_RDONLY);
    field_of_stat(descriptor, 0, &state);
    close(descriptor);
    return state && state != 'Z' && state != 'X';
}

pid_t hl_live_thread_of(pid_t process)
{
    hl_ids threads = is_alive(process) ? (hl_ids){0} : hl_threads_of(process);
    pid_t found = process;
    HL_EACH(thread, threads)
        if (found == process && is_alive(*thread))
            found = *thread;
    free(threads.items);
    return found;
}

bool hl_has_ended(pid_t process)
{
    return !is_alive(hl_live_thread_of(process));
}

bool hl_is_real_time(pid_t thread)
{
    int policy = sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK;
    return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}

static void add_once(hl_ids *ids, struct hl_numbering **seen, pid_t id)
{
    if (hl_number(seen, (struct hl_key){{id}}) == ids->count)
        *HL_PUSH(*ids) = id;
}

static void add_children(hl_ids *family, struct hl_numbering **seen, pid_t process, pid_t thread)
{
    struct hl_input input;
    char *name = hl_format("task/%d/children", thread);
    if (hl_proc_open(&input, process, name)) {
        struct hl_text text = {input.data, input.size};
        for (pid_t child; (child = (pid_t)take_number(&text));)
            add_once(family, seen, child);
        hl_input_close(&input);
    }
    free(name);
}

hl_ids hl_family_of(hl_ids roots)
{
    hl_ids family = {0};
    struct hl_numbering *seen = NULL;
    HL_EACH(root, roots)
        add_once(&family, &seen, *root);
    for (size_t i = 0; i < family.count; i++) {
        hl_ids threads = hl_threads_of(family.items[i]);
        HL_EACH(thread, threads)
            add_children(&family, &seen, family.items[i], *thread);
        free(threads.items);
    }
    hl_numbering_free(seen);
    return family;
}

bool hl_read_memory(int memory, uint64_t address, void *copy, size_t size)
{
    return pread(memory, copy, size, (off_t)address) == (ssize_t)size;
}

bool hl_write_memory(int memory, uint64_t address, const void *bytes, size_t size)
{
    return pwrite(memory, bytes, size, (off_t)address) == (ssize_t)size;
}
