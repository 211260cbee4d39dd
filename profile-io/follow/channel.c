#include "follow/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, FEW_MEMBERS = 8 };

static size_t size_of(const struct hl_channel *channel)
{
    return HL_PAGE_SIZE + channel->log_room * sizeof *channel->log;
}

static void wake(uint32_t *futex)
{
    syscall(SYS_futex, futex, FUTEX_WAKE, 1);
}

/* When a thread ends, the kernel marks the futexes on its robust list.  The list itself stays out
   of the shared page, where a member could bend its links. */
static void sign_in(struct hl_channel *channel)
{
    channel->robust_entry.next = &channel->robust_list.list;
    channel->robust_list =
        (struct robust_list_head){.list.next = &channel->robust_entry,
                                  .futex_offset = (long)((uintptr_t)&channel->page->recorder -
                                                         (uintptr_t)&channel->robust_entry)};
    syscall(SYS_set_robust_list, &channel->robust_list, sizeof channel->robust_list);
    channel->page->recorder = gettid();
}

/* The seals keep a member from shrinking the file under our mapping. */
bool hl_channel_open(struct hl_channel *channel, pid_t thread, int descriptor,
                     struct hl_tick_settings settings)
{
    char *name = hl_format("fd/%d", descriptor);
    int file = hl_proc_descriptor(thread, name, O_RDWR | O_NONBLOCK | O_NOCTTY);
    free(name);
    void *page = MAP_FAILED;
    if (file >= 0 && fcntl(file, F_GET_SEALS) >= 0 &&
        ftruncate(file, (off_t)size_of(channel)) == 0 &&
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0 &&
        getrandom(&channel->token, sizeof channel->token, 0) > 0)
        page = mmap(NULL, size_of(channel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (page == MAP_FAILED) {
        int reason = errno;
        close(file);
        errno = reason;
        return false;
    }
    struct hl_task_status founder = hl_task_status(thread);
    channel->founder = founder.process;
    channel->is_nested = founder.inner_id != thread;
    channel->file = file;
    channel->page = page;
    channel->log = (void *)((char *)page + HL_PAGE_SIZE);
    channel->page->token = channel->token;
    channel->page->settings = settings;
    sign_in(channel);
    return true;
}

void hl_channel_hang_up(struct hl_channel *channel)
{
    __atomic_store_n(&channel->page->recorder, 0, __ATOMIC_SEQ_CST);
    for (size_t i = 0; i < HL_REQUESTS; i++) {
        struct hl_request *slot = &channel->page->requests[i];
        uint32_t state = __atomic_load_n(&slot->state, __ATOMIC_SEQ_CST);
        if (state % HL_STEPS == HL_POSTED && hl_request_step(slot, &state, HL_FREE))
            wake(&slot->state);
    }
}

void hl_channel_close(struct hl_channel *channel)
{
    if (channel->page) {
        syscall(SYS_set_robust_list, NULL, sizeof channel->robust_list);
        munmap(channel->page, size_of(channel));
        close(channel->file);
    }
    HL_EACH(member, channel->members)
        close(member->memory);
    free(channel->members.items);
    free(channel->calls.items);
    hl_address_space_free(&channel->space);
}

/* The agent takes its lock before it takes a serial. */
bool hl_channel_is_deserted(const struct hl_channel *channel)
{
    if (!__atomic_load_n(&channel->page->serials, __ATOMIC_SEQ_CST))
        return hl_has_ended(channel->founder);
    return flock(channel->file, LOCK_EX | LOCK_NB) == 0;
}

/* ---- Requests ---- */

/* A sender that is killed, or leaves by longjmp, does not free its slot. */
static void free_forgotten_slots(struct hl_channel *channel)
{
    uint64_t now = hl_time_by(CLOCK_MONOTONIC_COARSE);
    if (now - channel->last_sweep < 2L * NANOSECONDS)
        return;
    channel->last_sweep = now;
    for (size_t i = 0; i < HL_REQUESTS; i++) {
        struct hl_request *slot = &channel->page->requests[i];
        uint32_t state = __atomic_load_n(&slot->state, __ATOMIC_SEQ_CST);
        if (state == channel->last_states[i] && state % HL_STEPS != HL_FREE)
            hl_request_step(slot, &state, HL_FREE);
        channel->last_states[i] = state;
    }
}

static bool take_next(struct hl_channel *channel, struct hl_question *question)
{
    for (size_t i = 0; i < HL_REQUESTS; i++) {
        struct hl_request *slot = &channel->page->requests[channel->next_slot++ % HL_REQUESTS];
        uint32_t state = __atomic_load_n(&slot->state, __ATOMIC_SEQ_CST);
        if (state % HL_STEPS != HL_POSTED)
            continue;
        *question = (struct hl_question){*slot, slot};
        if (hl_request_step(slot, &state, HL_TAKEN)) {
            question->request.state = state;
            return true;
        }
    }
    return false;
}

bool hl_channel_take(struct hl_channel *channel, struct hl_question *question, uint64_t timeout,
                     const bool *is_closing)
{
    struct timespec time = {(time_t)(timeout / NANOSECONDS), (long)(timeout % NANOSECONDS)};
    for (;;) {
        uint32_t bell = __atomic_load_n(&channel->page->bell, __ATOMIC_SEQ_CST);
        channel->page->stalled = false;
        if (__atomic_load_n(is_closing, __ATOMIC_SEQ_CST))
            return false;
        if (take_next(channel, question))
            return true;
        free_forgotten_slots(channel);
        if (syscall(SYS_futex, &channel->page->bell, FUTEX_WAIT, bell, &time) && errno == ETIMEDOUT)
            return false;
    }
}

void hl_channel_ring(struct hl_channel *channel)
{
    __atomic_add_fetch(&channel->page->bell, 1, __ATOMIC_SEQ_CST);
    wake(&channel->page->bell);
}

/* A tick's sender gives up soon, and its slot may be another's by now.  So a tick gets no message.
 */
bool hl_channel_answer(struct hl_question *question)
{
    struct hl_request *request = &question->request, *slot = question->slot;
    if (request->kind != HL_ASK_TICK &&
        __atomic_load_n(&slot->state, __ATOMIC_SEQ_CST) == request->state)
        slot->message = request->message;
    if (!hl_request_step(slot, &request->state, HL_ANSWERED))
        return false;
    wake(&slot->state);
    return true;
}

/* An entry is whole once it has a serial.  Its writer may have been killed before that. */
void hl_channel_empty_log(struct hl_channel *channel)
{
    enum { NAPS = 100, MICROSECONDS = 1000 };
    uint64_t waiting = __atomic_load_n(&channel->page->logged, __ATOMIC_SEQ_CST) - channel->emptied;
    unsigned naps = 0;
    for (uint64_t left = MIN(waiting, channel->log_room); left; left--) {
        struct hl_logged_call *entry = &channel->log[channel->emptied++ % channel->log_room];
        while (!__atomic_load_n(&entry->serial, __ATOMIC_SEQ_CST) && naps++ < NAPS)
            usleep(MICROSECONDS);
        if (entry->serial)
            *HL_PUSH(channel->calls) = *entry;
        entry->serial = 0;
    }
    __atomic_store_n(&channel->page->emptied, channel->emptied, __ATOMIC_SEQ_CST);
}

/* ---- Members ---- */

bool hl_channel_read_card(const struct hl_channel *channel, int memory,
                          struct hl_identity_card *card)
{
    return hl_read_memory(memory, channel->agent + HL_AGENT_PROCESS, card, sizeof *card) &&
           card->token == channel->token;
}

int hl_channel_open_member(const struct hl_channel *channel, pid_t process,
                           struct hl_identity_card *card)
{
    int memory = hl_proc_descriptor(hl_live_thread_of(process), "mem", O_RDWR);
    if (memory < 0 || hl_channel_read_card(channel, memory, card))
        return memory;
    close(memory);
    errno = 0;
    return -1;
}

static void forget_departed(struct hl_channel *channel)
{
    struct hl_identity_card card;
    size_t kept = 0;
    HL_EACH(member, channel->members)
        if (hl_channel_read_card(channel, member->memory, &card))
            channel->members.items[kept++] = *member;
        else
            close(member->memory);
    channel->members.count = kept;
}

static bool try_member(struct hl_channel *channel, pid_t process, uint32_t serial)
{
    struct hl_identity_card card;
    int memory = hl_channel_open_member(channel, process, &card);
    if (memory < 0 && errno == EMFILE && channel->members.count) {
        close(channel->members.items[--channel->members.count].memory);
        memory = hl_channel_open_member(channel, process, &card);
    }
    if (memory >= 0 && card.serial == serial) {
        *HL_PUSH(channel->members) = (struct hl_sender){serial, process, memory};
        return true;
    }
    if (memory >= 0)
        close(memory);
    return false;
}

/* An orphan of a joined process has left the family, but it is younger than we are. */
static bool may_be_member(const struct hl_channel *channel, pid_t process)
{
    return process == channel->founder ||
           (!channel->is_nested && hl_start_time_of(process) >= hl_start_time_of(getpid()));
}

const struct hl_sender *hl_channel_sender(struct hl_channel *channel, struct hl_request *request,
                                          hl_ids roots)
{
    HL_EACH(member, channel->members)
        if (member->serial == request->serial)
            return member;
    size_t count = channel->members.count;
    if (count >= FEW_MEMBERS && (count & (count - 1)) == 0)
        forget_departed(channel);
    pid_t process = request->serial == 1 ? channel->founder : request->process;
    errno = 0;
    bool found = may_be_member(channel, process) && try_member(channel, process, request->serial);
    int reason = errno;
    hl_ids family = found || reason == EACCES ? (hl_ids){0} : hl_family_of(roots);
    HL_EACH(relative, family)
        if (!found && hl_task_status(*relative).inner_id == request->process) {
            found = try_member(channel, process = *relative, request->serial);
            reason = errno;
        }
    free(family.items);
    if (!found)
        request->process = process;
    errno = reason;
    return found ? &channel->members.items[channel->members.count - 1] : NULL;
}

static pid_t find_inner_id(hl_ids ids, pid_t inner_id)
{
    pid_t found = 0;
    HL_EACH(id, ids)
        if (!found && hl_task_status(*id).inner_id == inner_id)
            found = *id;
    free(ids.items);
    return found;
}

pid_t hl_sending_thread(const struct hl_sender *sender, const struct hl_request *request)
{
    pid_t process = sender->process;
    if (request->thread == request->process)
        return process;
    if (process == request->process)
        return request->thread;
    pid_t thread = find_inner_id(hl_threads_of(process), request->thread);
    return thread ? thread : find_inner_id(hl_family_of((hl_ids){&process, 1}), request->thread);
}
