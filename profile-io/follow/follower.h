/* Follows processes, with all their threads and descendants, by keeping an agent in each
   (agent/agent.h).  Samples and traces are both built on this. */
#ifndef HOTLINE_FOLLOW_FOLLOWER_H
#define HOTLINE_FOLLOW_FOLLOWER_H

#include "follow/channel.h"
#include "follow/hooks.h"
#include "follow/losses.h"
#include "follow/programs.h"
#include "tracee/launch.h"

#include <pthread.h>
#include <sched.h>

struct hl_follower;

/* These may be called from any thread, all but the first with the follower's lock held.
   `take_tick`, `patch` and `wants` may be NULL. */
struct hl_follower_client {
    /* Must answer the question. */
    void (*take_tick)(struct hl_follower *follower, struct hl_channel *channel,
                      const struct hl_sender *sender, struct hl_question *question);

    /* There may be new `images`.  None of their code has run, unless the process was joined. */
    void (*examine_images)(struct hl_follower *follower);

    /* For HL_ASK_CODE and HL_ASK_PATCH.  Returns what the agent is to prepare next, or all zeros.
     */
    struct hl_preparation (*patch)(struct hl_follower *follower, struct hl_channel *channel,
                                   const struct hl_request *request);

    /* Whether it has any code of interest.  `examine_images` has been called. */
    bool (*wants)(struct hl_follower *follower, const struct hl_address_space *space);

    void (*end_channel)(struct hl_follower *follower, struct hl_channel *channel);
};

/* The caller sets the first five and zeroes the rest. */
struct hl_follower {
    const struct hl_follower_client *client;
    void *data;
    struct hl_launch *launch;         /* which is open, though it may never run a command */
    struct hl_tick_settings settings; /* for new channels */
    size_t log_room;

    pthread_mutex_t lock; /* of the fields below, and of the client's data */
    struct hl_images images;
    struct hl_losses losses;
    uint64_t unheard; /* requests that their senders gave up, since we were stopped or slow */
    size_t channels;  /* how many there have been */
    bool is_leaving;
    bool is_thrifty; /* the client sets this to have bystanders left alone (programs.h) */

    /* Private. */
    hl_ids roots;
    bool may_schedule;    /* our threads may choose their processors and priorities */
    cpu_set_t processors; /* that we may use */
    struct hl_programs programs;
    HL_ARRAY(hl_hook_sites) hook_sites; /* by the image's number */
    HL_ARRAY(struct hl_channel *) open_channels;
    HL_ARRAY(const struct hl_attempt *) execs; /* whose agents have not yet been heard */
    uint64_t execs_begun;
    size_t threads;
    pthread_cond_t all_ended;
};

/* `roots` are the running processes whose descendants may be followed, or none for our own. */
bool hl_follower_start(struct hl_follower *follower, hl_ids roots, struct hl_error *error);

/* Releases the launch, and follows the command from its exec.  If that cannot be done, it is among
   the losses, and the command runs all the same. */
void hl_follow_launch(struct hl_follower *follower);

/* Whether it has roots other than ourselves; and whether those have ended, with all that it
 * follows. */
bool hl_follower_joins(const struct hl_follower *follower);
bool hl_follower_is_alone(struct hl_follower *follower);

/* Sets about stopping a thread at a safe moment, and returns at once.  `done` is called from
   another thread.  The process gets an agent unless it `has_agent`, and the thread a timer unless
   it `is_spared`. */
struct hl_attempt {
    pid_t process, thread;
    bool has_agent, is_spared;
    void (*done)(const struct hl_attempt *attempt, enum hl_loss loss);
    void *data;
};
bool hl_follow_thread(struct hl_follower *follower, struct hl_attempt attempt);

/* Whether the token is that of an open channel, and if so, which threads its agents look after.
   Takes the lock. */
bool hl_follower_has_channel(struct hl_follower *follower, uint64_t token, struct hl_reach *reach);

/* 0 while the process is between the agent of one program and that of the next.  Otherwise a number
   that changes with every exec that is followed.  Takes the lock. */
uint64_t hl_follower_epoch(struct hl_follower *follower, pid_t process);

/* Whether a process that has no agent has any code of interest.  Takes the lock. */
bool hl_follower_wants(struct hl_follower *follower, pid_t process);

/* Starts to let go of all processes.  Call it with the lock held. */
void hl_follower_leave(struct hl_follower *follower);

/* Leaves, and returns when the follower's threads have ended.  Its results stay. */
void hl_follower_stop(struct hl_follower *follower);
void hl_follower_free(struct hl_follower *follower);

#endif
