/* SPDX-License-Identifier: MIT-0

   Asks the recorder for something, and waits for the answer.  The thread claims one of the
   channel's slots, fills it, rings the bell and sleeps on the slot's state. */
#include "agent/agent.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>

/* A recorder that takes no request for this long has been stopped.  One that has taken it may have
   to read a large file. */
enum { NAP = NANOSECONDS / 50, NAPS_UNHEARD = 100, NAPS_UNANSWERED = 3000 };

bool recorder_is_listening(void)
{
    return LOAD(channel.recorder) & FUTEX_TID_MASK;
}

/* Returns NULL if all slots are in use. */
static struct hl_request *post(enum hl_request_kind kind, const uint64_t *words, uint32_t *state)
{
    register_process();
    for (struct hl_request *slot = channel.requests; slot < channel.requests + HL_REQUESTS;
         slot++) {
        *state = LOAD(slot->state);
        if (*state % HL_STEPS != HL_FREE || !hl_request_step(slot, state, HL_CLAIMED))
            continue;
        slot->kind = kind;
        slot->serial = process.card.serial;
        slot->process = process.card.process;
        slot->thread = kind == HL_ASK_TICK ? 0 : (int)CALL(gettid, 0);
        for (size_t i = 0; i < HL_REQUEST_WORDS; i++)
            slot->words[i] = words[i];
        if (!hl_request_step(slot, state, HL_POSTED))
            continue;
        ADD(channel.bell, 1);
        CALL(futex, &channel.bell, FUTEX_WAKE, 1);
        return slot;
    }
    return NULL;
}

/* Sleeps once, for at most `time`, while the request waits for the recorder.  Returns whether it
   still does. */
static bool sleep_on(struct hl_request *slot, uint32_t posted, uint64_t time)
{
    struct timespec timeout = timespec_of(time);
    for (bool has_slept = false;;) {
        uint32_t state = LOAD(slot->state);
        if (state != posted && state != hl_state_at(posted, HL_TAKEN))
            return false;
        if (has_slept)
            return true;
        has_slept = CALL(futex, &slot->state, FUTEX_WAIT, state, &timeout) != -EAGAIN;
    }
}

/* Frees the slot, unless the recorder has.  Returns whether it held an answer. */
static bool collect(struct hl_request *slot, uint32_t posted, uint64_t *words)
{
    for (uint32_t state; (state = LOAD(slot->state)) / HL_STEPS == posted / HL_STEPS;) {
        bool is_answered = state % HL_STEPS == HL_ANSWERED;
        for (size_t i = 0; i < HL_REQUEST_WORDS; i++)
            words[i] = slot->words[i];
        if (hl_request_step(slot, &state, HL_FREE))
            return is_answered;
    }
    return false;
}

bool ask_briefly(enum hl_request_kind kind, uint64_t words[HL_REQUEST_WORDS], uint64_t patience)
{
    uint32_t posted;
    struct hl_request *slot = post(kind, words, &posted);
    if (slot)
        sleep_on(slot, posted, patience);
    return slot && collect(slot, posted, words);
}

bool ask(enum hl_request_kind kind, uint64_t words[HL_REQUEST_WORDS])
{
    uint32_t posted = 0, never = 0;
    struct hl_request *slot = NULL;
    struct timespec nap = timespec_of(NAP);
    for (unsigned naps = 0;
         naps < NAPS_UNANSWERED && recorder_is_listening() && !LOAD(channel.stalled); naps++) {
        if (!slot)
            slot = post(kind, words, &posted);
        if (!slot)
            CALL(futex, &never, FUTEX_WAIT_PRIVATE, 0, &nap);
        else if (!sleep_on(slot, posted, NAP))
            break;
        if (naps >= NAPS_UNHEARD && (!slot || LOAD(slot->state) == posted) && !LOAD(channel.busy))
            channel.stalled = true;
    }
    return slot && collect(slot, posted, words);
}

/* Returns the table's address, or minus an error number. */
static long prepare_for_patch(const uint64_t *answer)
{
    long table = CALL(mmap, answer[HL_TABLE_ADDRESS], answer[HL_TABLE_SIZE], PROT_READ | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1);
    if (table < 0)
        return table;
    long failure =
        CALL(mprotect, answer[HL_CODE_START], answer[HL_CODE_END] - answer[HL_CODE_START],
             PROT_READ | PROT_WRITE | PROT_EXEC);
    return failure ? failure : table;
}

/* A process that is sampled never makes its code writable, whatever is in the shared page. */
void announce_code(uint64_t start, uint64_t end, long descriptor, uint64_t offset)
{
    uint64_t words[HL_REQUEST_WORDS] = {start, end, descriptor, offset};
    for (enum hl_request_kind kind = HL_ASK_CODE;
         ask(kind, words) && words[HL_TABLE_ADDRESS] && !inherited.handles_ticks;
         kind = HL_ASK_PATCH) {
        long table = prepare_for_patch(words);
        words[0] = words[HL_CODE_START];
        words[1] = end;
        words[2] = table;
    }
}
