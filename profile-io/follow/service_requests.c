/* What a service does about each kind of request. */
#include "follow/service.h"

#include "follow/scheduling.h"
#include "follow/seccomp.h"

#include <errno.h>

void hl_follower_examine_images(struct hl_follower *follower)
{
    while (follower->hook_sites.count < follower->images.count) {
        const struct hl_binary *binary = follower->images.items[follower->hook_sites.count]->binary;
        *HL_PUSH(follower->hook_sites) = binary ? hl_find_hook_sites(binary) : (hl_hook_sites){0};
    }
    follower->client->examine_images(follower);
}

/* The agent's first request is about all the code, which we have just read. */
static void take_code(struct hl_service *service, const struct hl_sender *sender,
                      struct hl_request *request)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    struct hl_mapped_code code = request->message.code;
    pthread_mutex_lock(&follower->lock);
    hl_address_space_visit(&channel->space, sender->process, sender->memory);
    if (request->kind == HL_ASK_CODE) {
        channel->space.is_doubted |= code.start && channel->page->serials > 1;
        if (code.start)
            hl_address_space_add(&channel->space, code.start, code.end, code.descriptor,
                                 code.offset);
        hl_follower_examine_images(follower);
        HL_EACH(region, channel->space.regions)
            if (region->image && region->start >= code.start && region->start < code.end)
                channel->reach.sees_threads |=
                    hl_hook(sender->memory, channel->agent, region,
                            follower->hook_sites.items[region->image->number],
                            code.start ? HL_NOT_YET_RUN : service->use);
    }
    request->message.preparation = follower->client->patch && !follower->is_leaving
                                       ? follower->client->patch(follower, channel, request)
                                       : (struct hl_preparation){0};
    pthread_mutex_unlock(&follower->lock);
}

static void take_exec(struct hl_service *service, const struct hl_sender *sender,
                      const struct hl_request *request)
{
    struct hl_follower *follower = service->follower;
    pid_t thread = hl_sending_thread(sender, request);
    struct hl_exec exec = hl_foresee_exec(thread, sender->memory, request->message.exec.directory,
                                          request->message.exec.path);
    if (!thread || exec.is_missing)
        return;
    pthread_mutex_lock(&follower->lock);
    hl_program_of(&follower->programs, service->program)->matters = true;
    bool is_skipped =
        follower->is_thrifty && hl_is_bystander(hl_program_of(&follower->programs, exec.file));
    pthread_mutex_unlock(&follower->lock);
    if (!is_skipped)
        hl_service_await_exec((struct hl_service){
            follower, HL_AT_EXEC, .attempt = {sender->process, thread}, .program = exec.file});
}

/* A process that logs its first calls goes on doing so in its sandbox. */
static void take_filter(struct hl_follower *follower, const struct hl_sender *sender,
                        struct hl_request *request)
{
    request->message.is_spared =
        hl_new_filter_spares_agent(sender->memory, request->message.filter);
    if (!request->message.is_spared)
        hl_follower_lose(follower, HL_LOSS_SANDBOXED, sender->process);
}

static void bind_to(struct hl_service *service, unsigned bound_to)
{
    if (bound_to == service->bound_to)
        return;
    service->bound_to = bound_to && hl_move_to_processor((int)bound_to - 1) ? bound_to : 0;
    if (!service->bound_to)
        sched_setaffinity(0, sizeof(cpu_set_t), &service->follower->processors);
    service->channel.page->processor = service->bound_to;
}

void hl_service_unbind(struct hl_service *service)
{
    bind_to(service, 0);
}

/* Waking an idle processor takes tens of microseconds, and a tick would do that twice.  So while
   the ticks come from one thread or one processor, we wait there.  Otherwise we might be in the way
   of another thread, and a real-time thread could keep us from running. */
static void stay_near(struct hl_service *service, const struct hl_request *tick)
{
    enum { TICKS_IN_A_ROW = 3 };
    const struct hl_request *last = &service->last_tick;
    unsigned processor = tick->message.tick.processor;
    bool is_same_thread =
        tick->serial == last->serial && tick->message.tick.context == last->message.tick.context;
    if (last->serial && !is_same_thread && processor != last->message.tick.processor)
        service->ticks_to_wait = TICKS_IN_A_ROW - 1;
    else if (service->ticks_to_wait)
        service->ticks_to_wait--;
    service->last_tick = *tick;
    bool stays = service->follower->may_schedule && !service->channel.page->has_real_time &&
                 !service->ticks_to_wait && processor < CPU_SETSIZE &&
                 CPU_ISSET(processor, &service->follower->processors);
    bind_to(service, stays ? processor + 1 : 0);
}

/* Finding the sender opens its memory, which is all that HL_ASK_CREDENTIALS is for. */
void hl_service_answer(struct hl_service *service, struct hl_question *question)
{
    struct hl_follower *follower = service->follower;
    struct hl_channel *channel = &service->channel;
    struct hl_request *request = &question->request;
    const struct hl_sender *sender = hl_channel_sender(channel, request, follower->roots);
    int reason = errno;
    if (sender && request->kind == HL_ASK_TICK && follower->client->take_tick) {
        follower->client->take_tick(follower, channel, sender, question);
        stay_near(service, request);
        return;
    }
    if (channel->page->has_real_time)
        hl_service_unbind(service);
    channel->page->busy = true;
    if (request->kind == HL_ASK_ROOM)
        hl_channel_empty_log(channel);
    else if (!sender)
        request->message = (union hl_message){0};
    else if (request->kind == HL_ASK_CODE || request->kind == HL_ASK_PATCH)
        take_code(service, sender, request);
    else if (request->kind == HL_ASK_EXEC)
        take_exec(service, sender, request);
    else if (request->kind == HL_ASK_FILTER)
        take_filter(follower, sender, request);
    channel->page->busy = false;
    if (!sender && (reason == EACCES || reason == EMFILE))
        hl_follower_lose(follower, reason == EACCES ? HL_LOSS_HIDDEN : HL_LOSS_RESOURCES,
                         request->process);
    hl_channel_answer(question);
}
