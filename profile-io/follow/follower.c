#include "follow/follower.h"

#include "follow/agent_image.h"
#include "follow/seccomp.h"
#include "follow/service.h"
#include "tracee/proc.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

void hl_follower_lose(struct hl_follower *follower, enum hl_loss loss, pid_t task)
{
    pthread_mutex_lock(&follower->lock);
    hl_losses_add(&follower->losses, loss, task);
    pthread_mutex_unlock(&follower->lock);
}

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
    follower->may_schedule =
        hl_own_filters_spare_scheduling() &&
        sched_getaffinity(0, sizeof follower->processors, &follower->processors) == 0;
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
        hl_service_await_exec(
            (struct hl_service){follower, HL_AT_LAUNCH, .attempt.thread = launch->process});
    hl_launch_release(launch);
}

bool hl_follower_joins(const struct hl_follower *follower)
{
    return follower->roots.items[0] != getpid();
}

bool hl_follower_is_alone(struct hl_follower *follower)
{
    bool is_alone = true;
    pthread_mutex_lock(&follower->lock);
    HL_EACH(channel, follower->open_channels)
        is_alone = is_alone && hl_channel_is_deserted(*channel);
    pthread_mutex_unlock(&follower->lock);
    HL_EACH(root, follower->roots)
        is_alone = is_alone && hl_has_ended(*root);
    return is_alone;
}

bool hl_follow_thread(struct hl_follower *follower, struct hl_attempt attempt)
{
    return hl_service_start((struct hl_service){follower, HL_BY_ATTEMPT, .attempt = attempt});
}

bool hl_follower_has_channel(struct hl_follower *follower, uint64_t token, struct hl_reach *reach)
{
    bool found = false;
    pthread_mutex_lock(&follower->lock);
    HL_EACH(channel, follower->open_channels)
        if ((*channel)->token == token) {
            found = true;
            *reach = (*channel)->reach;
        }
    pthread_mutex_unlock(&follower->lock);
    return found;
}

/* A child of vfork has its parent's agent, so it is known only by its thread. */
uint64_t hl_follower_epoch(struct hl_follower *follower, pid_t process)
{
    pthread_mutex_lock(&follower->lock);
    uint64_t epoch = follower->execs_begun + 1;
    HL_EACH(exec, follower->execs)
        if ((*exec)->process == process || (*exec)->thread == process)
            epoch = 0;
    pthread_mutex_unlock(&follower->lock);
    return epoch;
}

bool hl_follower_wants_space(struct hl_follower *follower, const struct hl_address_space *space)
{
    return !follower->client->wants || follower->client->wants(follower, space);
}

bool hl_follower_wants(struct hl_follower *follower, pid_t process)
{
    struct hl_address_space space = {.images = &follower->images};
    hl_address_space_visit(&space, process, hl_proc_descriptor(process, "mem", O_RDONLY));
    pthread_mutex_lock(&follower->lock);
    hl_address_space_refresh(&space);
    follower->client->examine_images(follower);
    bool wants = hl_follower_wants_space(follower, &space);
    pthread_mutex_unlock(&follower->lock);
    close(space.memory);
    hl_address_space_free(&space);
    return wants;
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
    free(follower->execs.items);
    free(follower->roots.items);
    hl_programs_free(&follower->programs);
    hl_losses_free(&follower->losses);
    hl_images_free(&follower->images);
}
