/* A small model of a branch predictor.

   Counts cannot tell a branch that is taken for the first half of a sorted array from one that is
   taken at random, but the order of its outcomes can.  The model keeps four guesses for each branch,
   each a saturating counter of its outcomes:

   - one for the branch alone, which is right if it seldom changes its way;
   - one for each pattern of its own last six outcomes, which finds short periods;
   - one for each history of the last four conditional branches, whichever they were, which finds
     a test that repeats an earlier one; and
   - one for each history of the last twelve.

   A branch follows whichever of these has been wrong least often of late.  That is a tournament
   predictor, after McFarling's "Combining Branch Predictors" (1993).  A processor has longer
   histories, and trains them on every branch, where the model sees one in a hundred thousand.  So
   the model errs towards calling a branch unpredictable, and is given the benefit of the doubt in
   two ways.  At the start of a burst, where the histories are incomplete, a branch is mispredicted
   only if all four guesses are wrong.  And a branch is not judged until it has once gone each way.

   A conditional move is treated as a branch, but stays out of the history of the others, as the
   processor cannot learn from it.

   timing.h has a cruder predictor, which has to run while the thread waits. */
#include "lookahead/predictor.h"

#include "support/hash_index.h"

enum guess { BY_BRANCH, BY_OWN_PATTERN, BY_SHORT_HISTORY, BY_LONG_HISTORY, GUESSES };

enum {
    OWN_OUTCOMES = 6,
    SHORT_HISTORY = 4,
    LONG_HISTORY = 12,
    BITS_PER_BRANCH = 4, /* of a history */
    MOST_CERTAIN = 3,    /* a counter runs from -4, for "not taken", to this */

    /* A wrong guess adds this to its errors, of which one part in FORGETTING then goes. */
    ERROR = 512,
    FORGETTING = 64,
};

struct branch {
    uint32_t tag;
    uint16_t errors[GUESSES];
    int8_t counter;
    uint8_t outcomes; /* the last is in bit 0 */
    bool has_varied;
};

struct hl_predictor {
    struct branch branches[1 << 13];
    int8_t counters[1 << 16];

    /* Of the burst at hand. */
    uint64_t history;
    size_t history_length;
};

struct hl_predictor *hl_predictor_new(void)
{
    return HL_NEW(struct hl_predictor, 1);
}

static int8_t *counter_for(struct hl_predictor *predictor, uint64_t hash, enum guess guess,
                           uint64_t history, unsigned bits)
{
    history &= ((uint64_t)1 << bits) - 1;
    return &predictor->counters[hl_hash_word(hash + guess, history) % sizeof predictor->counters];
}

/* Returns whether the guess was wrong. */
static bool train(int8_t *counter, uint16_t *errors, bool is_taken)
{
    bool is_wrong = (*counter >= 0) != is_taken;
    *counter = (int8_t)(*counter + (is_taken & (*counter < MOST_CERTAIN)) -
                        (!is_taken & (*counter >= -MOST_CERTAIN)));
    *errors += is_wrong * ERROR - *errors / FORGETTING;
    return is_wrong;
}

/* `hash` names the branch. */
static bool is_mispredicted(struct hl_predictor *predictor, uint64_t hash, bool is_taken)
{
    struct branch *branch = &predictor->branches[hash % HL_LENGTH(predictor->branches)];
    if (branch->tag != hash >> 32)
        *branch = (struct branch){.tag = hash >> 32,
                                  .counter = is_taken ? MOST_CERTAIN : -MOST_CERTAIN - 1,
                                  .outcomes = is_taken ? UINT8_MAX : 0};
    branch->has_varied |= (branch->outcomes & 1) != is_taken;
    if (!branch->has_varied)
        return false;

    int8_t *const counters[GUESSES] = {
        &branch->counter,
        counter_for(predictor, hash, BY_OWN_PATTERN, branch->outcomes, OWN_OUTCOMES),
        counter_for(predictor, hash, BY_SHORT_HISTORY, predictor->history,
                    SHORT_HISTORY * BITS_PER_BRANCH),
        counter_for(predictor, hash, BY_LONG_HISTORY, predictor->history,
                    LONG_HISTORY * BITS_PER_BRANCH)};
    unsigned best = BY_BRANCH, wrong = 0;
    for (unsigned guess = 1; guess < GUESSES; guess++)
        best = branch->errors[guess] < branch->errors[best] ? guess : best;
    for (unsigned guess = 0; guess < GUESSES; guess++)
        wrong |= (unsigned)train(counters[guess], &branch->errors[guess], is_taken) << guess;
    branch->outcomes = branch->outcomes << 1 | is_taken;
    return predictor->history_length < LONG_HISTORY ? wrong == (1U << GUESSES) - 1
                                                    : wrong >> best & 1;
}

/* Returns the branch's hash. */
static uint64_t judge(struct hl_predictor *predictor, const struct hl_burst *burst, uint32_t range,
                      uint64_t address, bool is_taken, struct hl_burst_observations *observations)
{
    uint64_t hash = hl_hash_word(burst->items[range].first.image->number, address << 16);
    if (is_mispredicted(predictor, hash, is_taken))
        *HL_PUSH(*observations) =
            (struct hl_burst_observation){address, range, HL_PREDICTIONS, HL_MISPREDICTED};
    return hash;
}

static void add_to_history(struct hl_predictor *predictor, uint64_t digest)
{
    predictor->history = predictor->history << BITS_PER_BRANCH | digest % (1 << BITS_PER_BRANCH);
    predictor->history_length++;
}

void hl_predict(struct hl_predictor *predictor, const struct hl_burst *burst,
                struct hl_burst_observations *observations)
{
    predictor->history = predictor->history_length = 0;
    const struct hl_burst_select *select = burst->selects.items,
                                 *end = select + burst->selects.count;
    for (size_t i = 0; i <= burst->branches.count; i++) {
        for (; select < end && select->branches_before <= i; select++)
            judge(predictor, burst, select->range, select->address, select->moves, observations);
        const struct hl_burst_branch *branch = &burst->branches.items[i];
        if (i == burst->branches.count || branch->kind > HL_BRANCH_TAKEN)
            continue;
        bool is_taken = branch->kind == HL_BRANCH_TAKEN;
        uint64_t hash =
            judge(predictor, burst, branch->range, branch->address, is_taken, observations);
        add_to_history(predictor, hash >> 16 ^ is_taken);
    }
}
