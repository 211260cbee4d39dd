/* The recorder's end of a channel.  One channel serves a process from its exec on, together with
   the processes that are forked from it, its members.

   The members can write anything into the shared page, and may be less privileged than we are.  So
   a request is copied before it is used, and its sender has to be confirmed. */
#ifndef HOTLINE_FOLLOW_CHANNEL_H
#define HOTLINE_FOLLOW_CHANNEL_H

#include "tracee/address_space.h"
#include "tracee/agent_abi.h"
#include "tracee/proc.h"

#include <linux/futex.h>

struct hl_sender {
    uint32_t serial;
    pid_t process; /* as we know it */
    int memory;    /* its /proc/PID/mem, which stays usable if it changes its user */
};

/* The threads that get a timer without being stopped for it. */
struct hl_reach {
    pid_t first_thread; /* which started the agent, or 0 if that was spared */
    bool sees_threads;  /* the hooks announce new ones */
};

struct hl_channel {
    uint64_t agent; /* its address in the members */
    uint64_t token;
    pid_t founder;  /* the first member */
    bool is_nested; /* that is in another PID namespace */
    int file;
    struct hl_channel_page *page; /* NULL unless the channel is open */
    struct hl_logged_call *log;
    size_t log_room;
    HL_ARRAY(struct hl_logged_call) calls; /* that have been taken from the log */
    struct hl_reach reach;
    struct hl_address_space space;
    HL_ARRAY(struct hl_sender) members; /* those that have asked for something */

    /* Private. */
    struct robust_list_head robust_list;
    struct robust_list robust_entry;
    uint32_t last_states[HL_REQUESTS];
    uint64_t last_sweep;
    size_t next_slot;
    uint64_t emptied;
};

/* A request that we have taken. */
struct hl_question {
    struct hl_request request;
    struct hl_request *slot;
};

/* Takes over the empty file that the thread's agent has just made.  Set `agent` and `log_room`
   first. The channel belongs to the calling thread, and the agents see it as closed when that ends.
 */
bool hl_channel_open(struct hl_channel *channel, pid_t thread, int descriptor,
                     struct hl_tick_settings settings);

/* Tells the agents to stop, and lets go of those that wait. */
void hl_channel_hang_up(struct hl_channel *channel);
void hl_channel_close(struct hl_channel *channel);

/* False if none came within `timeout` nanoseconds, or if `*is_closing`.  Whoever sets that calls
   hl_channel_ring afterwards. */
bool hl_channel_take(struct hl_channel *channel, struct hl_question *question, uint64_t timeout,
                     const bool *is_closing);
void hl_channel_ring(struct hl_channel *channel);

/* Sends the request's message back.  False if the sender has not waited for it. */
bool hl_channel_answer(struct hl_question *question);

/* Moves the log's entries to `calls`. */
void hl_channel_empty_log(struct hl_channel *channel);

/* False if the process that has this memory is no member, or no longer. */
bool hl_channel_read_card(const struct hl_channel *channel, int memory,
                          struct hl_identity_card *card);

/* Opens the memory of `process`, if that is a member, and reads its card.  Otherwise returns -1,
   with errno 0 if it is no member. */
int hl_channel_open_member(const struct hl_channel *channel, pid_t process,
                           struct hl_identity_card *card);

/* The sender of a request.  One in another PID namespace is looked for among the descendants of
   `roots`.  Valid until the next call.  If its memory cannot be opened, returns NULL, sets errno,
   and puts our id for it in the request. */
const struct hl_sender *hl_channel_sender(struct hl_channel *channel, struct hl_request *request,
                                          hl_ids roots);

/* Our id for the thread that sent the request, which may also be a child of vfork; 0 if unknown. */
pid_t hl_sending_thread(const struct hl_sender *sender, const struct hl_request *request);

/* Whether every member has ended, or called exec. */
bool hl_channel_is_deserted(const struct hl_channel *channel);

#endif
