/* A thread is stopped only once it has shown that it has work to sample, since most threads of a
   service are idle.  The processes that the user has named are the exception.  They are joined at
   once if they can be, so that their hooks announce even the briefest child.  A process that
   starts later, round the hooks, and has no code of interest, is joined only when its work has paid
   for that. */
#include "follow/survey.h"

#include "follow/agent_image.h"
#include "follow/safe_moment.h"
#include "support/hash_table.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    BUSY = 2000000, /* nanoseconds of CPU time; doubled by each attempt that fails */
    MOST_DOUBLINGS = 9,
    MOST_ATTEMPTS = 16, /* at a time */
    THREADS_CONSIDERED = 64,
};

/* In nanoseconds.  It is more if a safe moment is hard to find. */
static const double cost_of_joining = 10e6;

/* A process, or one of its threads. */
struct task {
    pid_t id;
    uint64_t cpu_time; /* when it was last looked at */
    unsigned failures;
    bool is_attempted;
    bool is_done; /* it has a timer, or can never have one */
    bool was_busy;
};

struct process {
    struct task task;
    HL_ARRAY(struct task) threads; /* those that its hooks have not announced, by id */
    uint64_t time_counted;
    uint64_t least_work; /* before it is joined in any case */
    bool is_heard, is_present;
    bool is_member; /* as found at the last close look, like the next */
    struct hl_reach reach;
    UT_hash_handle hh;
};

struct hl_survey {
    struct hl_follower *follower;
    pthread_mutex_t lock;
    struct process *processes;
    double share;
    size_t attempts;
    uint64_t cpu_time; /* seen in this survey */
    bool has_run;
};

static struct process *find(const struct hl_survey *survey, pid_t id)
{
    struct process *process;
    HASH_FIND(hh, survey->processes, &id, sizeof id, process);
    return process;
}

static uint64_t cpu_time_of(pid_t thread)
{
    int descriptor = hl_proc_descriptor(thread, "schedstat", O_RDONLY);
    uint64_t time = hl_schedule_from(descriptor).running;
    close(descriptor);
    return time;
}

static bool has_worked(struct task *task, uint64_t cpu_time)
{
    if (task->is_attempted || task->is_done ||
        cpu_time < task->cpu_time + ((uint64_t)BUSY << MIN(task->failures, MOST_DOUBLINGS)))
        return false;
    task->cpu_time = cpu_time;
    task->was_busy = true;
    return true;
}

static int by_id(const void *left, const void *right)
{
    const struct task *a = left, *b = right;
    return HL_COMPARE(a->id, b->id);
}

static struct task *find_thread(const struct process *process, pid_t id)
{
    return process->threads.count ? bsearch(&(struct task){.id = id}, process->threads.items,
                                            process->threads.count, sizeof(struct task), by_id)
                                  : NULL;
}

/* Keeps what is known of those that were listed before. */
static void list_threads(struct process *process)
{
    hl_ids ids = hl_threads_of(process->task.id);
    struct process before = {.threads = process->threads};
    process->threads.items = NULL;
    process->threads.count = 0;
    HL_EACH(id, ids) {
        const struct task *known = find_thread(&before, *id);
        *HL_PUSH(process->threads) =
            known ? *known : (struct task){*id, .cpu_time = cpu_time_of(*id)};
    }
    HL_SORT(process->threads, by_id);
    free(before.threads.items);
    free(ids.items);
}

/* ---- Attempts ---- */

static void settle(struct task *task, enum hl_loss loss)
{
    task->is_attempted = false;
    task->failures = loss == HL_LOSS_NO_MOMENT ? task->failures + 1 : 0;
    task->is_done = loss && loss != HL_LOSS_NO_MOMENT;
}

static void take_outcome(const struct hl_attempt *attempt, enum hl_loss loss)
{
    struct hl_survey *survey = attempt->data;
    pthread_mutex_lock(&survey->lock);
    struct process *process = find(survey, attempt->process);
    survey->attempts--;
    if (process && !attempt->has_agent)
        settle(&process->task, loss);
    if (process && !attempt->has_agent && !loss) {
        process->threads.count = 0;
        list_threads(process);
    }
    struct task *thread = process ? find_thread(process, attempt->thread) : NULL;
    if (thread && (attempt->has_agent || (!loss && !attempt->is_spared))) {
        settle(thread, loss);
        thread->is_done |= !loss;
    }
    pthread_mutex_unlock(&survey->lock);
}

static void attempt(struct hl_survey *survey, struct process *process, struct task *task,
                    pid_t thread)
{
    bool has_agent = task != &process->task, is_spared = !has_agent && hl_sleeps_soundly(thread);
    struct hl_attempt what = {.process = process->task.id,
                              .thread = thread,
                              .has_agent = has_agent,
                              .is_spared = is_spared,
                              .done = take_outcome,
                              .data = survey};
    task->is_attempted = thread && hl_follow_thread(survey->follower, what);
    survey->attempts += task->is_attempted;
}

static int busiest_first(const void *left, const void *right)
{
    const struct task *a = left, *b = right;
    return HL_COMPARE(b->cpu_time, a->cpu_time);
}

/* The busiest thread can be had sooner or later, but one that sleeps soundly can be had now.  After
   a failure, the others get their turns. */
static pid_t choose_thread(const struct process *process)
{
    struct process copy = {.task = process->task};
    list_threads(&copy);
    HL_EACH(thread, copy.threads)
        thread->cpu_time = hl_is_real_time(thread->id) ? 0 : thread->cpu_time + 1;
    HL_SORT(copy.threads, busiest_first);
    while (copy.threads.count > 1 && !copy.threads.items[copy.threads.count - 1].cpu_time)
        copy.threads.count--;
    size_t count = MIN(copy.threads.count, THREADS_CONSIDERED), i = 0;
    while (i < count && !hl_sleeps_soundly(copy.threads.items[i].id))
        i++;
    if (count && (i == count || process->task.failures))
        i = process->task.failures / 2 % count;
    pid_t chosen = count ? hl_live_thread_of(copy.threads.items[i].id) : 0;
    free(copy.threads.items);
    return chosen;
}

/* ---- Looking ---- */

enum standing { STRANGER, UNREGISTERED, MEMBER, CHANGING };

static enum standing standing_by_agent(struct hl_follower *follower, struct process *process)
{
    struct hl_input maps;
    pid_t thread = hl_live_thread_of(process->task.id);
    if (!hl_proc_open(&maps, thread, "maps"))
        return STRANGER;
    uint64_t agent = hl_find_agent((struct hl_text){maps.data, maps.size}), token;
    hl_input_close(&maps);
    int memory = agent ? hl_proc_descriptor(thread, "mem", O_RDONLY) : -1;
    struct hl_identity_card card;
    bool is_ours =
        hl_read_memory(memory, agent + HL_AGENT_PROCESS, &card, sizeof card) &&
        hl_read_memory(memory, agent + HL_AGENT_CHANNEL + offsetof(struct hl_channel_page, token),
                       &token, sizeof token) &&
        hl_follower_has_channel(follower, token, &process->reach);
    close(memory);
    return !is_ours ? STRANGER : card.serial ? MEMBER : UNREGISTERED;
}

/* A process whose exec we follow has no agent for a moment, and needs no stop to get one. */
static enum standing standing_of(struct hl_follower *follower, struct process *process)
{
    uint64_t epoch = hl_follower_epoch(follower, process->task.id);
    enum standing standing = epoch ? standing_by_agent(follower, process) : CHANGING;
    return hl_follower_epoch(follower, process->task.id) == epoch ? standing : CHANGING;
}

static void look_at_threads(struct hl_survey *survey, struct process *process)
{
    HL_EACH(thread, process->threads) {
        if (thread->is_done || thread->id == process->reach.first_thread ||
            survey->attempts >= MOST_ATTEMPTS)
            continue;
        uint64_t cpu_time = cpu_time_of(thread->id);
        thread->is_done = !cpu_time && hl_has_ended(thread->id);
        if (has_worked(thread, cpu_time))
            attempt(survey, process, thread, thread->id);
    }
}

static void look_at(struct hl_survey *survey, pid_t id, bool is_named)
{
    uint64_t cpu_time = hl_time_by(hl_cpu_clock_of(id, HL_CPU_TIME));
    struct process *process = find(survey, id);
    bool is_due = is_named && !process;
    if (!process) {
        process = HL_NEW(struct process, 1);
        process->task = (struct task){id, .cpu_time = survey->has_run ? 0 : cpu_time};
        process->time_counted = process->task.cpu_time;
        process->least_work = survey->has_run ? (uint64_t)(cost_of_joining / survey->share) : 0;
        HASH_ADD(hh, survey->processes, task.id, sizeof id, process);
    }
    process->is_present = true;
    survey->cpu_time += cpu_time - MIN(process->time_counted, cpu_time);
    process->time_counted = cpu_time;
    if (!is_due && (survey->attempts >= MOST_ATTEMPTS || !has_worked(&process->task, cpu_time)))
        return;
    enum standing standing = process->is_heard && process->is_member && process->reach.sees_threads
                                 ? MEMBER
                                 : standing_of(survey->follower, process);
    process->is_heard = false;
    process->is_member = standing == MEMBER;
    if (standing == CHANGING)
        return;
    if (standing == STRANGER) {
        if (cpu_time >= process->least_work || hl_follower_wants(survey->follower, id))
            attempt(survey, process, &process->task, choose_thread(process));
        return;
    }
    if (standing == UNREGISTERED || !process->reach.sees_threads)
        list_threads(process);
    look_at_threads(survey, process);
}

static void forget(struct hl_survey *survey, struct process *process)
{
    HASH_DEL(survey->processes, process); /* NOLINT(clang-analyzer-unix.Malloc): moves the head */
    free(process->threads.items);
    free(process);
}

struct hl_survey *hl_survey_new(struct hl_follower *follower, double share)
{
    struct hl_survey *survey = HL_NEW(struct hl_survey, 1);
    survey->follower = follower;
    survey->share = share;
    pthread_mutex_init(&survey->lock, NULL);
    return survey;
}

bool hl_survey_run(struct hl_survey *survey, uint64_t *cpu_time)
{
    hl_ids roots = survey->follower->roots, family = hl_family_of(roots);
    pthread_mutex_lock(&survey->lock);
    for (size_t i = 0; i < family.count; i++)
        if (family.items[i] != getpid())
            look_at(survey, family.items[i], i < roots.count && !survey->has_run);
    struct process *process, *next;
    HASH_ITER(hh, survey->processes, process, next) {
        if (process->is_present)
            process->is_present = false;
        else
            forget(survey, process);
    }
    survey->has_run = true;
    *cpu_time += survey->cpu_time;
    survey->cpu_time = 0;
    bool is_attempting = survey->attempts;
    pthread_mutex_unlock(&survey->lock);
    free(family.items);
    return is_attempting;
}

/* A tick does not wait for a survey to end. */
void hl_survey_hear(struct hl_survey *survey, pid_t id)
{
    if (pthread_mutex_trylock(&survey->lock) != 0)
        return;
    struct process *process = find(survey, id);
    if (process)
        process->is_heard = true;
    pthread_mutex_unlock(&survey->lock);
}

static bool is_left_out(const struct task *task)
{
    return task->failures && task->was_busy && !hl_has_ended(task->id);
}

void hl_survey_end(struct hl_survey *survey)
{
    struct process *process, *next;
    HASH_ITER(hh, survey->processes, process, next) {
        bool is_missed = is_left_out(&process->task);
        HL_EACH(thread, process->threads)
            is_missed = is_missed || is_left_out(thread);
        if (is_missed)
            hl_losses_add(&survey->follower->losses, HL_LOSS_NO_MOMENT, process->task.id);
        forget(survey, process);
    }
    free(survey);
}
