/* The sampler: what the recorder does at a tick.

   A thread's timer has expired, and the thread waits in the agent's handler (agent/ticks.c).  The
   thread of the recorder that serves its channel then

   1. reads its registers from the signal's frame, and runs the look-ahead, which gives a burst;
   2. lets it go on;
   3. shows the burst to the observers, which turn it into branch records (bursts.h); and
   4. tells the agents how often to tick from now on (budget.h).

   The thread does not wait beyond a deadline, whatever the recorder does.  If it has left before
   step 2, its memory may have changed under the look-ahead, and the burst is dropped.  There is one
   look-ahead for all channels.  A tick that finds it in use for too long is dropped too. */
#include "record/sampler.h"

#include "record/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

enum { NANOSECONDS = 1000000000 };

/* In nanoseconds from the tick, for a burst of ordinary length.  The kernel adds 50 microseconds of
   slack to the agent's wait. */
enum { LATEST_START = 85000, LATEST_END = 100000, LONGEST_WAIT = 110000, SLACK = 50000 };

/* The recorder's caches are cold at each tick, so that even its bookkeeping is worth doing in
 * batches. */
enum { TICKS_PER_ACCOUNT = 8 };

/* Surveys are frequent while they find something to do, and later take this part of the budget. */
static const uint64_t shortest_survey_period = 10e6, longest_survey_period = 5e9,
                      eager_time = 200e6;
static const double part_for_surveys = 0.02;

/* Every exec is followed, until that has cost the budget of this much more of the program's time.
 */
static const double free_time = 1e9;

/* Asks the caller what it wants of each file that has been mapped since the last call. */
static void examine_images(struct hl_follower *follower)
{
    struct hl_sampling *sampling = follower->data;
    while (sampling->sampled.count < follower->images.count) {
        const struct hl_image *image = follower->images.items[sampling->sampled.count];
        struct hl_binary *binary = image->binary;
        enum hl_interest interest =
            binary ? sampling->interest_in(sampling->data, binary) : HL_WANT_NOTHING;
        struct hl_sampled_image *sampled = HL_PUSH(sampling->sampled);
        sampled->image = image;
        if (interest == HL_WANT_RECORDS) {
            sampled->object =
                hl_recording_object(&sampling->recording, binary->path, binary->build_id);
            sampled->size_takers = hl_find_size_takers(binary);
        } else if (interest == HL_WANT_NO_SAMPLING) {
            hl_follower_leave(follower);
        }
    }
    hl_lookahead_prepare(sampling->lookahead, &follower->images);
}

static bool wants(struct hl_follower *follower, const struct hl_address_space *space)
{
    const struct hl_sampling *sampling = follower->data;
    HL_EACH(region, space->regions)
        if (region->image && sampling->sampled.items[region->image->number].object)
            return true;
    return false;
}

/* ---- The observers that every recording has ---- */

static void count_burst(void *data, const struct hl_burst *burst)
{
    struct hl_sampling_counts *counts = data;
    counts->samples++;
    counts->ends[burst->end]++;
}

static void record_branches(void *data, const struct hl_burst *burst)
{
    struct hl_sampling *sampling = data;
    sampling->observations.count = 0;
    hl_predict(sampling->predictor, burst, &sampling->observations);
    hl_observe_sizes(sampling->sampled.items, burst, &sampling->observations);
    hl_add_burst(sampling->sampled.items, burst, sampling->observations);
}

/* ---- Accounts ---- */

/* The CPU time of a channel's thread at its first tick, and then whenever that was last charged. */
static _Thread_local uint64_t time_charged;

static uint64_t take(uint64_t *shared, uint64_t *sum)
{
    uint64_t amount = *shared ? __atomic_exchange_n(shared, 0, __ATOMIC_SEQ_CST) : 0;
    *sum += amount;
    return amount;
}

static void settle_accounts(struct hl_follower *follower, struct hl_channel *channel)
{
    struct hl_sampling *sampling = follower->data;
    struct hl_tick_totals *shared = &channel->page->totals, *sums = &sampling->counts.agents;
    struct hl_tick_totals added = {
        .ticks = take(&shared->ticks, &sums->ticks),
        .agent_time = take(&shared->agent_time, &sums->agent_time),
        .cpu_time = take(&shared->cpu_time, &sums->cpu_time),
        .user_time = take(&shared->user_time, &sums->user_time),
        .threads = take(&shared->threads, &sums->threads),
    };
    take(&shared->without_timer, &sums->without_timer);
    take(&shared->unwilling, &sums->unwilling);
    take(&shared->real_time, &sums->real_time);
    for (size_t i = 0; i < HL_HOLD_STEPS; i++)
        take(&shared->holds[i], &sums->holds[i]);

    uint64_t now = hl_time_by(CLOCK_THREAD_CPUTIME_ID);
    hl_budget_charge(&sampling->budget, &added,
                     time_charged && added.ticks ? now - time_charged : 0);
    time_charged = now;
    follower->settings.chance = (uint32_t)(hl_budget_chance(&sampling->budget) * UINT32_MAX);
    channel->page->settings.chance = follower->settings.chance;
}

static void end_channel(struct hl_follower *follower, struct hl_channel *channel)
{
    const struct hl_sampling *sampling = follower->data;
    examine_images(follower);
    settle_accounts(follower, channel);
    follower->is_thrifty =
        hl_sampling_cost(sampling) > sampling->share * (sampling->budget.program_time + free_time);
}

static uint64_t recorder_time(const struct hl_sampling *sampling)
{
    return hl_time_by(CLOCK_PROCESS_CPUTIME_ID) + sampling->helpers_time;
}

/* ---- Ticks ---- */

/* A process in another time namespace has another clock, and gets the benefit of the doubt. */
static uint64_t time_of_tick(const struct hl_request *request)
{
    uint64_t now = hl_time_by(CLOCK_MONOTONIC), stated = request->message.tick.time;
    return now - stated < NANOSECONDS ? stated : now;
}

static bool lock_by(pthread_mutex_t *lock, uint64_t time)
{
    struct timespec limit = {(time_t)(time / NANOSECONDS), (long)(time % NANOSECONDS)};
    return pthread_mutex_clocklock(lock, CLOCK_MONOTONIC, &limit) == 0;
}

static void take_tick(struct hl_follower *follower, struct hl_channel *channel,
                      const struct hl_sender *sender, struct hl_question *question)
{
    struct hl_sampling *sampling = follower->data;
    const union hl_message *message = &question->request.message;
    uint64_t tick = time_of_tick(&question->request), scale = sampling->budget.burst_scale;
    if (!time_charged)
        time_charged = hl_time_by(CLOCK_THREAD_CPUTIME_ID);
    if (!lock_by(&follower->lock, tick + LATEST_START * scale)) {
        hl_channel_answer(question);
        return;
    }
    struct hl_thread_state state;
    const struct hl_burst *burst = NULL;
    if (hl_time_by(CLOCK_MONOTONIC) < tick + LATEST_START * scale &&
        hl_thread_state_read(&state, sender->memory, message->tick.context)) {
        state.fs_base = message->tick.fs_base;
        hl_address_space_visit(&channel->space, sender->process, sender->memory);
        uint64_t end = hl_time_by(CLOCK_MONOTONIC) + (uint64_t)sampling->budget.burst_time;
        struct hl_burst_limits limits = {HL_DEFAULT_BURST_CYCLES * scale,
                                         MIN(end, tick + LATEST_END * scale)};
        burst = hl_look_ahead(sampling->lookahead, &channel->space, &state, limits);
    }
    bool has_waited = hl_channel_answer(question);
    examine_images(follower);
    if (has_waited && burst)
        hl_observers_show(&sampling->observers, burst);
    bool is_due = channel->page->totals.ticks >= TICKS_PER_ACCOUNT ||
                  sampling->counts.samples < TICKS_PER_ACCOUNT;
    if (is_due)
        settle_accounts(follower, channel);
    pthread_mutex_unlock(&follower->lock);
    if (is_due)
        hl_survey_hear(sampling->survey, sender->process);
}

/* ---- The interface ---- */

/* Each timer counts as a queued signal of the user's, and the program must not run out of those. */
static uint32_t most_timers(void)
{
    enum { PLENTY = 1 << 18 };
    struct rlimit limit = {PLENTY, PLENTY};
    getrlimit(RLIMIT_SIGPENDING, &limit);
    return MIN(limit.rlim_cur, PLENTY) / 4;
}

bool hl_sampling_start(struct hl_sampling *sampling, struct hl_launch *launch, hl_ids roots,
                       struct hl_error *error)
{
    static const struct hl_follower_client client = {.take_tick = take_tick,
                                                     .examine_images = examine_images,
                                                     .wants = wants,
                                                     .end_channel = end_channel};
    struct timespec kernel_tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &kernel_tick);
    struct hl_budget *budget = &sampling->budget;
    *budget = hl_budget_for(sampling->share, kernel_tick.tv_nsec);
    sampling->follower = (struct hl_follower){
        &client, sampling, launch,
        .settings = {(uint32_t)(hl_budget_chance(budget) * UINT32_MAX), kernel_tick.tv_nsec,
                     (LONGEST_WAIT + SLACK) * budget->burst_scale - SLACK, most_timers()}};
    sampling->started = sampling->counts.began = hl_time_by(CLOCK_MONOTONIC);
    if (!hl_follower_start(&sampling->follower, roots, error))
        return false;
    hl_observers_add(&sampling->observers, count_burst, &sampling->counts);
    hl_observers_add(&sampling->observers, record_branches, sampling);
    sampling->predictor = hl_predictor_new();
    sampling->lookahead = hl_lookahead_new(error);
    sampling->follower.is_leaving = !sampling->lookahead;
    sampling->survey = hl_survey_new(&sampling->follower, sampling->share);
    return sampling->lookahead;
}

uint64_t hl_sampling_tend(struct hl_sampling *sampling)
{
    struct hl_follower *follower = &sampling->follower;
    uint64_t now = hl_time_by(CLOCK_MONOTONIC);
    if (__atomic_load_n(&follower->is_leaving, __ATOMIC_SEQ_CST))
        return longest_survey_period;
    if (now < sampling->next_survey)
        return sampling->next_survey - now;

    uint64_t began = hl_time_by(CLOCK_THREAD_CPUTIME_ID);
    bool is_eager = hl_survey_run(sampling->survey, &sampling->surveyed_time);
    is_eager |= hl_follower_joins(follower) && now - sampling->started < eager_time;
    pthread_mutex_lock(&follower->lock);
    hl_budget_review(&sampling->budget, recorder_time(sampling));
    double cost = (double)(hl_time_by(CLOCK_THREAD_CPUTIME_ID) - began);
    hl_recording_make_room(&sampling->recording); /* At a tick, a thread might wait for that. */
    pthread_mutex_unlock(&follower->lock);
    uint64_t period = (uint64_t)(cost / (is_eager ? 0.1 : sampling->share * part_for_surveys));
    period = MIN(MAX(period, shortest_survey_period), longest_survey_period);
    sampling->next_survey = now + period;
    return period;
}

double hl_sampling_cost(const struct hl_sampling *sampling)
{
    return (double)recorder_time(sampling) + sampling->budget.in_program -
           sampling->counts.spent_earlier;
}

void hl_sampling_restart(struct hl_sampling *sampling)
{
    struct hl_recording old = sampling->recording;
    sampling->recording = (struct hl_recording){0};
    HL_EACH(file, sampling->sampled) {
        const struct hl_object *object = file->object;
        file->ranges = 0;
        if (object)
            file->object =
                hl_recording_object(&sampling->recording, object->path, object->build_id);
    }
    hl_recording_free(&old);
    double spent = sampling->counts.spent_earlier + hl_sampling_cost(sampling);
    sampling->counts =
        (struct hl_sampling_counts){.began = hl_time_by(CLOCK_MONOTONIC), .spent_earlier = spent};
    sampling->surveyed_time = 0;
}

void hl_sampling_stop(struct hl_sampling *sampling)
{
    hl_follower_stop(&sampling->follower);
    if (sampling->survey)
        hl_survey_end(sampling->survey);
    if (sampling->lookahead)
        hl_lookahead_free(sampling->lookahead);
    sampling->survey = NULL;
    sampling->lookahead = NULL;
}

void hl_sampling_free(struct hl_sampling *sampling)
{
    HL_EACH(file, sampling->sampled)
        hl_size_takers_free(&file->size_takers);
    free(sampling->sampled.items);
    free(sampling->predictor);
    free(sampling->observations.items);
    hl_observers_free(&sampling->observers);
    hl_follower_free(&sampling->follower);
    hl_recording_free(&sampling->recording);
}
