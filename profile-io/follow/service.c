#include "follow/service.h"

#include "follow/injection.h"
#include "follow/scheduling.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { THREAD_STACK_SIZE = 1 << 20 };

/* In nanoseconds: how long a channel may be silent before we check that it still has members.  That
   should rarely happen between two ticks of a busy thread. */
static const uint64_t first_silence = 100e6, longest_silence = 10e9;

/* How long the threads of a process may take to drop their timers when we leave. */
static const uint64_t time_to_leave = 250e6;

/* ---- Entering ---- */

static void end_exec(const struct hl_attempt *attempt, enum hl_loss loss)
{
    struct hl_follower *follower = attempt->data;
    (void)loss;
    pthread_mutex_lock(&follower->lock);
    HL_REMOVE(follower->execs, attempt);
    pthread_mutex_unlock(&follower->lock);
}

static void begin_exec(struct hl_service *service)
{
    struct hl_follower *follower = service->follower;
    service->attempt.done = end_exec;
    service->attempt.data = follower;
    pthread_mutex_lock(&follower->lock);
    *HL_PUSH(follower->execs) = &service->attempt;
    follower->execs_begun++;
    pthread_mutex_unlock(&follower->lock);
}

/* Reads the process's mappings, and returns the address of the code that has the most hooks.  The
   agent has to be within reach of that. */
static uint64_t examine_process(struct hl_service *service, pid_t thread)
{
    struct hl_follower *follower = service->follower;
    struct hl_address_space *space = &service->channel.space;
    uint64_t address = 0;
    size_t most = 0;
    int memory = hl_proc_descriptor(thread, "mem", O_RDONLY);
    pthread_mutex_lock(&follower->lock);
    hl_address_space_visit(space, thread, memory);
    hl_address_space_refresh(space);
    hl_follower_examine_images(follower);
    HL_EACH(region, space->regions)
        if (region->image && follower->hook_sites.items[region->image->number].count > most) {
            most = follower->hook_sites.items[region->image->number].count;
            address = region->start;
        }
    pthread_mutex_unlock(&follower->lock);
    close(memory);
    return address;
}

static bool can_guard(struct hl_service *service)
{
    struct hl_follower *follower = service->follower;
    bool can = true;
    pthread_mutex_lock(&follower->lock);
    HL_EACH(region, service->channel.space.regions)
        can &= !region->image ||
               hl_can_guard_running_code(follower->hook_sites.items[region->image->number]);
    pthread_mutex_unlock(&follower->lock);
    return can;
}

/* The files are read before a running process is stopped, and the maps once more while it is. */
static bool inject(struct hl_service *service, struct hl_injection *injection)
{
    struct hl_follower *follower = service->follower;
    struct hl_attempt *attempt = &service->attempt;
    if (service->occasion == HL_BY_ATTEMPT) {
        service->use = hl_task_status(attempt->thread).threads > 1 ? HL_RUN_BY_MANY : HL_RUN_BY_ONE;
        if (!attempt->has_agent)
            examine_process(service, attempt->thread);
        if (service->use == HL_RUN_BY_MANY && !can_guard(service)) {
            *injection = (struct hl_injection){.loss = HL_LOSS_NO_ROOM};
            return false;
        }
        if (!hl_stop_running_thread(injection, attempt->process, follower->may_schedule))
            return false;
        if (service->use == HL_RUN_BY_ONE && hl_task_status(attempt->thread).threads > 1) {
            injection->loss = HL_LOSS_NO_MOMENT; /* The next attempt will know of that thread. */
            return false;
        }
    } else {
        bool is_stopped = hl_stop_waiting_thread(injection);
        if (!is_stopped)
            hl_follower_lose(follower, injection->loss, attempt->thread);
        sem_post(service->stopped);
        if (!is_stopped || !hl_run_to_new_program(injection, service->occasion == HL_AT_LAUNCH))
            return false;
    }
    if (attempt->has_agent)
        return hl_arm_thread(injection);
    uint64_t near = examine_process(service, injection->thread);
    pthread_mutex_lock(&follower->lock);
    struct hl_tick_settings settings = follower->settings;
    settings.spares_first = attempt->is_spared;
    service->channel.reach.first_thread = attempt->is_spared ? 0 : injection->thread;
    bool is_leaving = follower->is_leaving;
    pthread_mutex_unlock(&follower->lock);
    return !is_leaving && hl_start_agent(injection, &service->channel, near, settings);
}

static void enter(struct hl_service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_injection injection = {service->attempt.thread, .launch = follower->launch};
    if (service->occasion != HL_BY_ATTEMPT)
        begin_exec(service);
    hl_launch_begin_tracing(follower->launch);
    bool has_entered = inject(service, &injection);
    if (injection.loss == HL_LOSS_NO_MOMENT && service->occasion != HL_BY_ATTEMPT)
        injection.loss = injection.thread ? HL_LOSS_STOPPED : HL_NO_LOSS;
    if (!has_entered && injection.loss != HL_LOSS_NO_MOMENT)
        hl_follower_lose(follower, injection.loss,
                         injection.thread ? injection.thread : service->attempt.thread);
    hl_injection_end(&injection);
    hl_launch_end_tracing(follower->launch);
    if (service->channel.page) {
        pthread_mutex_lock(&follower->lock);
        *HL_PUSH(follower->open_channels) = &service->channel;
        follower->channels++;
        pthread_mutex_unlock(&follower->lock);
    } else {
        service->attempt.done(&service->attempt, has_entered      ? HL_NO_LOSS
                                                 : injection.loss ? injection.loss
                                                                  : HL_LOSS_NO_MOMENT);
    }
}

/* ---- Staying and leaving ---- */

/* A process counts as joined once its hooks are in, so that no later thread is missed. */
static void answer_requests(struct hl_service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_attempt *attempt = &service->attempt;
    for (uint64_t silence = first_silence;;) {
        struct hl_question question;
        bool has_asked =
            hl_channel_take(&service->channel, &question, silence, &follower->is_leaving);
        if (has_asked)
            hl_service_answer(service, &question);
        else
            hl_service_unbind(service);
        if (attempt->done)
            attempt->done(attempt, HL_NO_LOSS);
        attempt->done = NULL;
        if (!has_asked && (__atomic_load_n(&follower->is_leaving, __ATOMIC_SEQ_CST) ||
                           hl_channel_is_deserted(&service->channel)))
            return;
        silence = has_asked ? first_silence : MIN(2 * silence, longest_silence);
    }
}

/* While a thread has a timer, the hooks still guard it against a seccomp filter, and hide its
   signal stack.  So they stay in a process whose threads are too idle to drop theirs. */
static void remove_hooks_from(int memory, const struct hl_channel *channel, uint64_t deadline)
{
    struct hl_identity_card card;
    while (hl_channel_read_card(channel, memory, &card)) {
        if (!card.timers)
            hl_unhook(memory, channel->agent);
        if (!card.timers || hl_time_by(CLOCK_MONOTONIC) > deadline)
            break;
        usleep(2000);
    }
}

static void remove_hooks(const struct hl_follower *follower, const struct hl_channel *channel)
{
    uint64_t deadline = hl_time_by(CLOCK_MONOTONIC) + time_to_leave;
    HL_EACH(member, channel->members)
        remove_hooks_from(member->memory, channel, deadline);
    bool has_others = channel->page->serials > channel->members.count;
    hl_ids family = has_others ? hl_family_of(follower->roots) : (hl_ids){0};
    HL_EACH(process, family) {
        int memory = hl_channel_open_member(channel, *process, &(struct hl_identity_card){0});
        if (memory >= 0) {
            remove_hooks_from(memory, channel, deadline);
            close(memory);
        }
    }
    free(family.items);
}

static void end_channel(struct hl_service *service)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    uint64_t unheard = channel->page->unheard;
    hl_channel_hang_up(channel);
    if (!hl_channel_is_deserted(channel))
        remove_hooks(follower, channel);
    hl_channel_empty_log(channel);
    pthread_mutex_lock(&follower->lock);
    follower->unheard += unheard;
    follower->client->end_channel(follower, channel);
    struct hl_program *program = hl_program_of(&follower->programs, service->program);
    program->runs++;
    program->matters |= hl_follower_wants_space(follower, &channel->space);
    HL_REMOVE(follower->open_channels, channel);
    pthread_mutex_unlock(&follower->lock);
}

/* ---- The thread ---- */

static void *serve(void *data)
{
    struct hl_service *service = data;
    struct hl_follower *follower = service->follower;
    if (follower->may_schedule) { /* Its creator may have been bound. */
        sched_setaffinity(0, sizeof follower->processors, &follower->processors);
        hl_ask_to_run_promptly();
    }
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
bool hl_service_start(struct hl_service initial)
{
    struct hl_follower *follower = initial.follower;
    struct hl_service *service = HL_NEW(struct hl_service, 1);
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

void hl_service_await_exec(struct hl_service service)
{
    sem_t stopped;
    sem_init(&stopped, false, 0);
    service.stopped = &stopped;
    if (hl_service_start(service))
        while (sem_wait(&stopped) != 0)
            continue;
    else
        hl_follower_lose(service.follower, HL_LOSS_RESOURCES, service.attempt.thread);
    sem_destroy(&stopped);
}
