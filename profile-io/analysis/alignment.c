/* The best alignment costs the product of the two lengths, so long sequences are cut up first, as
   in patience diff: at items that each side has exactly once, and then at ever longer runs that it
   has once.  What remains is aligned by dynamic programming, within a band if it is still large. */
#include "analysis/alignment.h"

#include "support/addresses.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { RUN_GROWTH = 4, LONGEST_RUN = 64, SHORTEST_MOVED_RUN = 6 };

/* A piece of up to this many cells is aligned exactly.  A larger one gets a band of them. */
enum { EXACT_CELLS = 1 << 16, BAND_WIDTH = 512 };

enum side { OLD, NEW };

struct aligner {
    const uint64_t *items[2];
    const struct hl_scoring *scoring;
    uint32_t *partners;
};

struct piece {
    size_t start[2], end[2];
};

struct pair {
    uint64_t new, old; /* in this order, to sort by the new place */
};

struct pairs {
    struct pair *items;
    size_t count;
};

static size_t length_of(struct piece piece, enum side side)
{
    return piece.end[side] - piece.start[side];
}

/* ---- Dynamic programming.  Cell (row, column) is the best score for that many new and old items.
   A row keeps only the columns near the diagonal. ---- */

enum step { SKIP_NEW, SKIP_OLD, PAIR };

struct band {
    size_t rows, columns, width;
    unsigned char *steps;
};

static size_t first_column(const struct band *band, size_t row)
{
    size_t diagonal = row * band->columns / band->rows;
    return MIN(diagonal - MIN(diagonal, band->width / 2), band->columns + 1 - band->width);
}

/* `best` has a cell per column.  Left of the band, cells keep the scores of earlier rows. */
static void fill_band(const struct aligner *aligner, struct piece piece, const struct band *band)
{
    const uint64_t *old = aligner->items[OLD] + piece.start[OLD];
    uint64_t *best = HL_NEW(uint64_t, band->columns + 1);
    size_t filled = 0;
    for (size_t row = 1; row <= band->rows; row++) {
        uint64_t item = aligner->items[NEW][piece.start[NEW] + row - 1];
        size_t first = first_column(band, row), end = first + band->width;
        for (; filled + 1 < end; filled++)
            best[filled + 1] = best[filled];
        unsigned char *steps = band->steps + row * band->width;
        uint64_t diagonal = best[MAX(first, 1) - 1];
        for (size_t column = MAX(first, 1); column < end; column++) {
            unsigned score = aligner->scoring->score(old[column - 1], item);
            uint64_t above = best[column], left = best[column - 1];
            best[column] = MAX(MAX(above, left), diagonal + score);
            if (best[column] > above)
                steps[column - first] = best[column] > left ? PAIR : SKIP_OLD;
            diagonal = above;
        }
    }
    free(best);
}

static void align_by_score(const struct aligner *aligner, struct piece piece)
{
    struct band band = {.rows = length_of(piece, NEW), .columns = length_of(piece, OLD)};
    size_t affordable = MAX(EXACT_CELLS / band.rows, BAND_WIDTH + 2 * band.columns / band.rows);
    band.width = MIN(band.columns + 1, affordable);
    band.steps = hl_allocate(band.rows + 1, band.width);
    fill_band(aligner, piece, &band);
    for (size_t row = band.rows, column = band.columns; row && column;) {
        size_t first = first_column(&band, row);
        column = MIN(column, first + band.width - 1);
        enum step step = column < first ? SKIP_NEW : band.steps[row * band.width + column - first];
        if (step == PAIR)
            aligner->partners[piece.start[NEW] + row - 1] = piece.start[OLD] + column;
        row -= step != SKIP_OLD;
        column -= step != SKIP_NEW;
    }
    free(band.steps);
}

/* ---- Anchors ---- */

struct run {
    uint64_t hash;
    uint32_t place;
    enum side side;
};

/* Where the runs of `length` items begin that each side has exactly once, by their new place. */
static struct pairs find_unique_runs(const struct aligner *aligner, struct piece piece,
                                     size_t length)
{
    HL_ARRAY(struct run) runs = {0};
    for (enum side side = OLD; side <= NEW; side++) {
        const uint64_t *items = aligner->items[side];
        for (size_t place = piece.start[side]; place + length <= piece.end[side]; place++) {
            uint64_t hash = 0;
            for (size_t i = 0; i < length; i++)
                hash = (hash ^ (hash >> 32) ^ items[place + i]) * 0x9e3779b97f4a7c15 + 1;
            if (length > 1 || aligner->scoring->is_anchor(items[place]))
                *HL_PUSH(runs) = (struct run){hash, place, side};
        }
    }
    HL_SORT(runs, hl_compare_addresses);
    struct pairs pairs = {0};
    for (size_t first = 0, end; first < runs.count; first = end) {
        const struct run *alike = &runs.items[first];
        for (end = first + 1; end < runs.count && runs.items[end].hash == alike->hash;)
            end++;
        if (end - first != 2 || alike[0].side == alike[1].side)
            continue;
        struct pair pair = {alike[alike->side == OLD].place, alike[alike->side == NEW].place};
        if (aligner->items[NEW][pair.new] == aligner->items[OLD][pair.old])
            *HL_PUSH(pairs) = pair;
    }
    free(runs.items);
    HL_SORT(pairs, hl_compare_addresses);
    return pairs;
}

/* Keeps the most pairs that are in order on the old side too. */
static void keep_longest_chain(struct pairs *pairs)
{
    struct chain {
        uint64_t last_old;
        size_t last;
    };
    HL_ARRAY(struct chain) chains = {0}; /* the one of each length that ends earliest */
    size_t *previous = HL_NEW(size_t, pairs->count);
    for (size_t i = 0; i < pairs->count; i++) {
        size_t length = HL_COUNT_BELOW(chains, pairs->items[i].old);
        previous[i] = length ? chains.items[length - 1].last : 0;
        if (length == chains.count)
            HL_PUSH(chains);
        chains.items[length] = (struct chain){pairs->items[i].old, i};
    }
    for (size_t length = chains.count; length > 1; length--)
        chains.items[length - 2].last = previous[chains.items[length - 1].last];
    pairs->count = 0;
    HL_EACH(chain, chains)
        pairs->items[pairs->count++] = pairs->items[chain->last];
    free(chains.items);
    free(previous);
}

static bool is_empty(struct piece piece)
{
    return !length_of(piece, OLD) || !length_of(piece, NEW);
}

static struct piece pair_equal_ends(const struct aligner *aligner, struct piece piece)
{
    const uint64_t *old = aligner->items[OLD], *new = aligner->items[NEW];
    while (!is_empty(piece) && old[piece.start[OLD]] == new[piece.start[NEW]])
        aligner->partners[piece.start[NEW]++] = ++piece.start[OLD];
    while (!is_empty(piece) && old[piece.end[OLD] - 1] == new[piece.end[NEW] - 1])
        aligner->partners[--piece.end[NEW]] = piece.end[OLD]--;
    return piece;
}

static void align_piece(const struct aligner *aligner, struct piece piece, size_t run_length)
{
    piece = pair_equal_ends(aligner, piece);
    if (is_empty(piece))
        return;
    if (length_of(piece, OLD) * length_of(piece, NEW) <= EXACT_CELLS || run_length > LONGEST_RUN) {
        align_by_score(aligner, piece);
        return;
    }
    struct pairs anchors = find_unique_runs(aligner, piece, run_length);
    keep_longest_chain(&anchors);
    HL_EACH(anchor, anchors) {
        struct piece before = {{piece.start[OLD], piece.start[NEW]}, {anchor->old, anchor->new}};
        align_piece(aligner, before, run_length * RUN_GROWTH);
        aligner->partners[anchor->new] = anchor->old + 1;
        piece.start[OLD] = anchor->old + 1;
        piece.start[NEW] = anchor->new + 1;
    }
    align_piece(aligner, piece, run_length * RUN_GROWTH);
    free(anchors.items);
}

void hl_align(struct hl_sequence old, struct hl_sequence new, const struct hl_scoring *scoring,
              uint32_t *partners)
{
    for (size_t i = 0; i < new.count; i++)
        partners[i] = 0;
    struct aligner aligner = {{old.items, new.items}, scoring, partners};
    align_piece(&aligner, (struct piece){.end = {old.count, new.count}}, 1);
}

/* A run that each side has once is better evidence than a score, so it takes its items over. */
void hl_align_moved(struct hl_sequence old, struct hl_sequence new, uint32_t *partners)
{
    struct aligner aligner = {{old.items, new.items}, NULL, partners};
    struct piece all = {.end = {old.count, new.count}};
    struct pairs runs = find_unique_runs(&aligner, all, SHORTEST_MOVED_RUN);
    uint32_t *owners = HL_NEW(uint32_t, old.count + 1); /* the inverse of `partners` */
    for (size_t i = 0; i < new.count; i++)
        owners[partners[i]] = i + 1;
    HL_EACH(run, runs) {
        for (size_t i = 0; i < SHORTEST_MOVED_RUN; i++) {
            uint32_t old_number = run->old + i + 1, *partner = &partners[run->new + i];
            if (old.items[old_number - 1] != new.items[run->new + i])
                break;
            if (owners[old_number])
                partners[owners[old_number] - 1] = 0;
            owners[*partner] = 0;
            *partner = old_number;
            owners[old_number] = run->new + i + 1;
        }
    }
    free(owners);
    free(runs.items);
}
