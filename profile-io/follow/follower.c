/* Each channel has a thread of the recorder to itself.  That thread puts the agent into the
   process, answers the requests of the process and its forked children, and ends when the last of
   them has. When one of them is about to call exec, it starts another such thread for the new
   program.  The kernel ties a tracee to one thread, so these need no event loop between them. */
#include "follow/follower.h"

#include "follow/agent_image.h"
#include "follow/injection.h"
#include "follow/seccomp.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { THREAD_STACK_SIZE = 1 << 20 };

/* In nanoseconds: how long a channel may be silent before we check that it still has members. */
static const uint64_t first_silence = 50e6, longest_silence = 10e9;

struct service {
    struct hl_follower *follower;
    struct hl_attempt attempt; /* its `done` is NULL for a thread that is about to call exec */
    bool is_command;
    struct hl_key program; /* its file, if that is known */
    sem_t *stopped;        /* is posted when that thread may go on */
    struct hl_channel channel;
    enum hl_code_use use; /* of the code that the agent finds there */
};

static void lose(struct hl_follower *follower, enum hl_loss loss, pid_t task)
{
    pthread_mutex_lock(&follower->lock);
    hl_losses_add(&follower->losses, loss, task);
    pthread_mutex_unlock(&follower->lock);
}

/* ---- Code ---- */

static void examine_images(struct hl_follower *follower)
{
    while (follower->hook_sites.count < follower->images.count) {
        const struct hl_binary *binary = follower->images.items[follower->hook_sites.count]->binary;
        *HL_PUSH(follower->hook_sites) = binary ? hl_find_hook_sites(binary) : (hl_hook_sites){0};
    }
    follower->client->examine_images(follower);
}

/* Reads the process's mappings, and returns the address of the code that has the most hooks.  The
   agent has to be within reach of that. */
static uint64_t examine_process(struct service *service, pid_t thread)
{
    struct hl_follower *follower = service->follower;
    struct hl_address_space *space = &service->channel.space;
    uint64_t address = 0;
    size_t most = 0;
    pthread_mutex_lock(&follower->lock);
    hl_address_space_visit(space, thread, -1);
    hl_address_space_refresh(space);
    examine_images(follower);
    HL_EACH(region, space->regions)
        if (region->image && follower->hook_sites.items[region->image->number].count > most) {
            most = follower->hook_sites.items[region->image->number].count;
            address = region->start;
        }
    pthread_mutex_unlock(&follower->lock);
    return address;
}

/* The agent's first request is about all the code, which we have just read. */
static void take_code(struct service *service, const struct hl_sender *sender,
                      struct hl_request *request)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    uint64_t start = request->words[0], end = request->words[1];
    pthread_mutex_lock(&follower->lock);
    hl_address_space_visit(&channel->space, sender->process, sender->memory);
    if (request->kind == HL_ASK_CODE) {
        if (start)
            hl_address_space_add(&channel->space, start, end, (int)request->words[2],
                                 request->words[3]);
        examine_images(follower);
        HL_EACH(region, channel->space.regions)
            if (region->image && region->start >= start && region->start < end)
                hl_hook(sender->memory, channel->agent, region,
                        follower->hook_sites.items[region->image->number],
                        start ? HL_NOT_YET_RUN : service->use);
    }
    if (!follower->client->patch || follower->is_leaving ||
        !follower->client->patch(follower, channel, request))
        request->words[0] = 0;
    pthread_mutex_unlock(&follower->lock);
}

/* ---- Requests ---- */

static bool start_service(struct service initial);

/* Returns when the thread has stopped, or cannot be made to. */
static void await_exec(struct service service)
{
    sem_t stopped;
    sem_init(&stopped, false, 0);
    service.stopped = &stopped;
    if (start_service(service))
        while (sem_wait(&stopped) != 0)
            continue;
    else
        lose(service.follower, HL_LOSS_RESOURCES, service.attempt.thread);
    sem_destroy(&stopped);
}

static void take_exec(struct service *service, const struct hl_sender *sender,
                      const struct hl_request *request)
{
    struct hl_follower *follower = service->follower;
    pid_t thread = hl_sending_thread(sender, request);
    struct hl_exec exec =
        hl_foresee_exec(thread, sender->memory, (int)request->words[0], request->words[1]);
    if (!thread || exec.is_missing)
        return;
    pthread_mutex_lock(&follower->lock);
    hl_program_of(&follower->programs, service->program)->matters = true;
    bool is_skipped =
        follower->is_thrifty && hl_is_bystander(hl_program_of(&follower->programs, exec.file));
    pthread_mutex_unlock(&follower->lock);
    if (!is_skipped)
        await_exec((struct service){follower, {.thread = thread}, .program = exec.file});
}

/* A process that logs its first calls goes on doing so in its sandbox. */
static void take_filter(struct hl_follower *follower, const struct hl_sender *sender,
                        struct hl_request *request)
{
    request->words[0] = hl_new_filter_spares_agent(sender->memory, request->words[0]);
    if (!request->words[0])
        lose(follower, HL_LOSS_SANDBOXED, sender->process);
}

/* Finding the sender opens its memory, which is all that HL_ASK_CREDENTIALS is for. */
static void take_request(struct service *service, struct hl_question *question)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    struct hl_request *request = &question->request;
    const struct hl_sender *sender = hl_channel_sender(channel, request, follower->roots);
    int reason = errno;
    if (sender && request->kind == HL_ASK_TICK && follower->client->take_tick) {
        follower->client->take_tick(follower, channel, sender, question);
        return;
    }
    channel->page->busy = true;
    if (!sender)
        request->words[0] = 0;
    else if (request->kind == HL_ASK_CODE || request->kind == HL_ASK_PATCH)
        take_code(service, sender, request);
    else if (request->kind == HL_ASK_EXEC)
        take_exec(service, sender, request);
    else if (request->kind == HL_ASK_FILTER)
        take_filter(follower, sender, request);
    channel->page->busy = false;
    if (!sender && (reason == EACCES || reason == EMFILE))
        lose(follower, reason == EACCES ? HL_LOSS_HIDDEN : HL_LOSS_RESOURCES, request->process);
    hl_channel_answer(question);
}

/* ---- A channel's life ---- */

/* Asks for a short time slice, with which Linux 6.12 and later run us as soon as we wake. */
static void ask_to_run_promptly(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0) {
        attributes.slice = 300000;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

/* The files are read before a running process is stopped, and the maps once more while it is. */
static bool inject(struct service *service, struct hl_injection *injection)
{
    struct hl_follower *follower = service->follower;
    struct hl_attempt *attempt = &service->attempt;
    if (attempt->done) {
        if (!attempt->has_agent)
            examine_process(service, attempt->thread);
        if (!hl_stop_running_thread(injection, attempt->process))
            return false;
    } else {
        bool is_stopped = hl_stop_waiting_thread(injection);
        if (!is_stopped)
            lose(follower, injection->loss, attempt->thread);
        sem_post(service->stopped);
        if (!is_stopped || !hl_run_to_new_program(injection, service->is_command))
            return false;
    }
    if (attempt->has_agent)
        return hl_arm_thread(injection);
    uint64_t near = examine_process(service, injection->thread);
    pthread_mutex_lock(&follower->lock);
    struct hl_tick_settings settings = follower->settings;
    settings.spares_first = attempt->is_spared;
    bool is_leaving = follower->is_leaving;
    pthread_mutex_unlock(&follower->lock);
    return !is_leaving && hl_start_agent(injection, &service->channel, near, settings);
}

static void enter(struct service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_injection injection = {service->attempt.thread, .launch = follower->launch};
    if (service->attempt.done)
        service->use =
            hl_task_status(service->attempt.thread).threads > 1 ? HL_RUN_BY_MANY : HL_RUN_BY_ONE;
    hl_launch_begin_tracing(follower->launch);
    bool has_entered = inject(service, &injection);
    if (!has_entered && injection.loss != HL_LOSS_NO_MOMENT)
        lose(follower, injection.loss,
             injection.thread ? injection.thread : service->attempt.thread);
    hl_injection_end(&injection);
    hl_launch_end_tracing(follower->launch);
    if (service->channel.page) {
        pthread_mutex_lock(&follower->lock);
        *HL_PUSH(follower->open_channels) = &service->channel;
        follower->channels++;
        pthread_mutex_unlock(&follower->lock);
    } else if (service->attempt.done) {
        service->attempt.done(&service->attempt, has_entered      ? HL_NO_LOSS
                                                 : injection.loss ? injection.loss
                                                                  : HL_LOSS_NO_MOMENT);
    }
}

/* A process counts as joined once its hooks are in, so that no later thread is missed. */
static void answer_requests(struct service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_attempt *attempt = &service->attempt;
    for (uint64_t silence = first_silence;;) {
        struct hl_question question;
        bool has_asked =
            hl_channel_take(&service->channel, &question, silence, &follower->is_leaving);
        if (has_asked)
            take_request(service, &question);
        if (attempt->done)
            attempt->done(attempt, HL_NO_LOSS);
        attempt->done = NULL;
        if (!has_asked && (__atomic_load_n(&follower->is_leaving, __ATOMIC_SEQ_CST) ||
                           hl_channel_is_deserted(&service->channel)))
            return;
        silence = has_asked ? first_silence : MIN(2 * silence, longest_silence);
    }
}

static void remove_hooks(const struct hl_follower *follower, const struct hl_channel *channel)
{
    HL_EACH(member, channel->members)
        if (hl_is_our_agent(member->memory, channel->agent))
            hl_unhook(member->memory, channel->agent);
    bool has_others = channel->page->serials > channel->members.count;
    hl_ids family = has_others ? hl_family_of(follower->roots) : (hl_ids){0};
    HL_EACH(process, family) {
        int memory = hl_channel_open_member(channel, *process, &(struct hl_identity_card){0});
        if (memory >= 0) {
            hl_unhook(memory, channel->agent);
            close(memory);
        }
    }
    free(family.items);
}

static void end_channel(struct service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    hl_channel_hang_up(channel);
    if (!hl_channel_is_deserted(channel))
        remove_hooks(follower, channel);
    pthread_mutex_lock(&follower->lock);
    bool matters = follower->client->end_channel(follower, channel);
    struct hl_program *program = hl_program_of(&follower->programs, service->program);
    program->runs++;
    program->matters |= matters;
    HL_EACH(open, follower->open_channels)
        if (*open == channel)
            *open = follower->open_channels.items[--follower->open_channels.count];
    pthread_mutex_unlock(&follower->lock);
}

static void *serve(void *data)
{
    struct service *service = data;
    struct hl_follower *follower = service->follower;
    ask_to_run_promptly();
    enter(service);
    if (service->channel.page) {
        answer_requests(service);
        end_channel(service);
    }
    hl_channel_close(&service->channel);
    free(service);
    pthread_mutex_lock(&follower->lock);
    if (!--follower->threads)
        pthread_cond_signal(&follower->all_ended);
    pthread_mutex_unlock(&follower->lock);
    return NULL;
}

/* The thread blocks all signals but those of a fault. */
static bool start_service(struct service initial)
{
    struct hl_follower *follower = initial.follower;
    struct service *service = HL_NEW(struct service, 1);
    *service = initial;
    service->channel.space.images = &follower->images;
    service->channel.log_room = follower->log_room;

    sigset_t mask;
    sigfillset(&mask);
    for (const int *fault = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0}; *fault; fault++)
        sigdelset(&mask, *fault);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    pthread_attr_setsigmask_np(&attributes, &mask);

    pthread_t thread;
    pthread_mutex_lock(&follower->lock);
    follower->threads++;
    pthread_mutex_unlock(&follower->lock);
    bool has_started = pthread_create(&thread, &attributes, serve, service) == 0;
    pthread_attr_destroy(&attributes);
    if (!has_started) {
        free(service);
        pthread_mutex_lock(&follower->lock);
        follower->threads--;
        pthread_mutex_unlock(&follower->lock);
    }
    return has_started;
}

/* ---- The interface ---- */

/* Each process takes a descriptor or two.  A command inherits the limit that we were given. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

bool hl_follower_start(struct hl_follower *follower, hl_ids roots, struct hl_error *error)
{
    pthread_mutex_init(&follower->lock, NULL);
    pthread_cond_init(&follower->all_ended, NULL);
    HL_EACH(root, roots)
        *HL_PUSH(follower->roots) = *root;
    if (!roots.count)
        *HL_PUSH(follower->roots) = getpid();
    allow_many_files();
    follower->is_leaving = true;
    if (!hl_agent_image().length)
        return hl_fail(error, "it needs an x86-64 machine");
    if (!hl_own_filters_spare_agent())
        return hl_fail(error, "hotline runs under a seccomp filter that kills for some of the "
                              "system calls that it needs, such as timer_create and memfd_create");
    follower->is_leaving = false;
    return true;
}

void hl_follow_launch(struct hl_follower *follower)
{
    struct hl_launch *launch = follower->launch;
    if (!__atomic_load_n(&follower->is_leaving, __ATOMIC_SEQ_CST))
        await_exec((struct service){follower, {.thread = launch->process}, .is_command = true});
    hl_launch_release(launch);
}

bool hl_follower_joins(const struct hl_follower *follower)
{
    return follower->roots.items[0] != getpid();
}

/* A main thread that has ended before the others is a zombie too. */
bool hl_follower_is_alone(struct hl_follower *follower)
{
    bool is_alone = true;
    pthread_mutex_lock(&follower->lock);
    HL_EACH(channel, follower->open_channels)
        is_alone = is_alone && hl_channel_is_deserted(*channel);
    pthread_mutex_unlock(&follower->lock);
    HL_EACH(root, follower->roots) {
        struct hl_task_status status =
            is_alone ? hl_task_status(*root) : (struct hl_task_status){0};
        is_alone = is_alone && (!status.state || (status.state == 'Z' && status.threads <= 1));
    }
    return is_alone;
}

bool hl_follow_thread(struct hl_follower *follower, struct hl_attempt attempt)
{
    return start_service((struct service){follower, .attempt = attempt});
}

bool hl_follower_has_channel(struct hl_follower *follower, uint64_t token)
{
    bool found = false;
    pthread_mutex_lock(&follower->lock);
    HL_EACH(channel, follower->open_channels)
        found |= (*channel)->token == token;
    pthread_mutex_unlock(&follower->lock);
    return found;
}

void hl_follower_leave(struct hl_follower *follower)
{
    __atomic_store_n(&follower->is_leaving, true, __ATOMIC_SEQ_CST);
    HL_EACH(channel, follower->open_channels)
        hl_channel_ring(*channel);
}

void hl_follower_stop(struct hl_follower *follower)
{
    pthread_mutex_lock(&follower->lock);
    hl_follower_leave(follower);
    while (follower->threads)
        pthread_cond_wait(&follower->all_ended, &follower->lock);
    pthread_mutex_unlock(&follower->lock);
}

void hl_follower_free(struct hl_follower *follower)
{
    HL_EACH(sites, follower->hook_sites)
        free(sites->items);
    free(follower->hook_sites.items);
    free(follower->open_channels.items);
    free(follower->roots.items);
    hl_programs_free(&follower->programs);
    hl_losses_free(&follower->losses);
    hl_images_free(&follower->images);
}
