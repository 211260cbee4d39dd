/* One of the follower's threads.  It puts the agent into a process, answers the requests of that
   process and its forked children, and ends when the last of them has.  When one of them is about
   to call exec, it starts another service for the new program.  The kernel ties a tracee to one
   thread, so the services need no event loop between them. */
#ifndef HOTLINE_FOLLOW_SERVICE_H
#define HOTLINE_FOLLOW_SERVICE_H

#include "follow/follower.h"

#include <semaphore.h>

enum hl_occasion {
    HL_AT_LAUNCH,  /* the command's process, which may try several files */
    HL_AT_EXEC,    /* a thread that has announced an exec */
    HL_BY_ATTEMPT, /* a running thread; this ends at once if its process has an agent */
};

/* Whoever starts one sets the first four. */
struct hl_service {
    struct hl_follower *follower;
    enum hl_occasion occasion;
    struct hl_attempt attempt; /* only its thread, unless that is the occasion */
    struct hl_key program;     /* its file, if that is known */

    sem_t *stopped; /* is posted when a thread that waits for its exec may go on */
    struct hl_channel channel;
    enum hl_code_use use; /* of the code that the agent finds there */
    struct hl_request last_tick;
    unsigned ticks_to_wait; /* before we bind ourselves to a processor again */
    unsigned bound_to;      /* a processor plus one, or 0; members can write the page's copy */
};

/* The first returns at once, and the second when the thread has stopped, or cannot be made to. */
bool hl_service_start(struct hl_service initial);
void hl_service_await_exec(struct hl_service service);

/* In service_requests.c.  The second needs the follower's lock. */
void hl_service_answer(struct hl_service *service, struct hl_question *question);
void hl_follower_examine_images(struct hl_follower *follower);

/* Lets the service run on any processor, until its next tick.  In service_requests.c. */
void hl_service_unbind(struct hl_service *service);

/* Needs the follower's lock. */
bool hl_follower_wants_space(struct hl_follower *follower, const struct hl_address_space *space);

/* Takes the follower's lock. */
void hl_follower_lose(struct hl_follower *follower, enum hl_loss loss, pid_t task);

#endif
