#include "replay.h"

#include <stdlib.h>
#include <string.h>

/* A run of frames of one remark, filed under a hash of their names and lines. */
struct key {
    uint64_t hash;
    const struct hl_remark *remark;
    uint32_t first, depth;
};

struct hl_replay {
    enum hl_replay_scope scope;
    enum hl_replay_fallback fallback;
    HL_ARRAY(struct key) keys; /* sorted */
    struct hl_names callers, inlined, foreign;
};

/* Other tools leave out the path, and clones come and go. */
static struct hl_text bare_name(const char *name)
{
    return hl_strip_clone_suffixes(hl_identity_name(hl_text_of(name)));
}

static bool ends_with_path(struct hl_text path, struct hl_text tail)
{
    if (tail.length > path.length)
        return false;
    const char *start = path.start + path.length - tail.length;
    return memcmp(start, tail.start, tail.length) == 0 && (start == path.start || start[-1] == '/');
}

bool hl_replay_same_function(const char *remark_name, const char *identity)
{
    struct hl_text a = bare_name(remark_name), b = bare_name(identity);
    if (a.length != b.length || memcmp(a.start, b.start, a.length) != 0)
        return false;
    a = hl_identity_path(hl_text_of(remark_name));
    b = hl_identity_path(hl_text_of(identity));
    return !a.length || !b.length || ends_with_path(a, b) || ends_with_path(b, a);
}

static uint64_t hash_frame(uint64_t hash, const char *function, int32_t line)
{
    const uint64_t fnv_prime = 0x100000001b3;
    struct hl_text name = bare_name(function);
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (unsigned char)name.start[i]) * fnv_prime;
    return (hash ^ (uint32_t)line) * fnv_prime;
}

/* Files the frames from `first` outwards; with `prefixes`, also every shorter run from there. */
static void add_keys(struct hl_replay *replay, const struct hl_remark *remark, uint32_t first,
                     bool prefixes)
{
    uint64_t hash = 0;
    for (uint32_t i = first; i < remark->context.count; i++) {
        const struct hl_call_site *frame = &remark->context.items[i];
        hash = hash_frame(hash, frame->function, frame->line);
        if (prefixes || i + 1 == remark->context.count)
            *HL_PUSH(replay->keys) = (struct key){hash, remark, first, i + 1 - first};
    }
}

static void add_remark(struct hl_replay *replay, const struct hl_remark *remark)
{
    add_keys(replay, remark, 0, !remark->inlined);
    hl_names_add(&replay->callers, bare_name(remark->caller));
    if (remark->inlined)
        hl_names_add(&replay->inlined, bare_name(remark->callee));
    if (remark->inlined || remark->inliner == HL_INLINER_FOREIGN)
        for (uint32_t first = 1; first < remark->context.count; first++)
            add_keys(replay, remark, first, false);
    if (remark->inliner != HL_INLINER_FOREIGN)
        return;
    hl_names_add(&replay->foreign, bare_name(remark->callee));
    HL_EACH(frame, remark->context)
        hl_names_add(&replay->foreign, bare_name(frame->function));
}

static int by_hash(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    return a->hash != b->hash ? HL_COMPARE(a->hash, b->hash) : HL_COMPARE(a->remark, b->remark);
}

struct hl_replay *hl_replay_new(const struct hl_remarks *remarks, enum hl_replay_scope scope,
                                enum hl_replay_fallback fallback)
{
    struct hl_replay *replay = HL_NEW(struct hl_replay, 1);
    replay->scope = scope;
    replay->fallback = fallback;
    HL_EACH(remark, *remarks)
        add_remark(replay, remark);
    HL_SORT(replay->keys, by_hash);
    return replay;
}

enum hl_replay_fallback hl_replay_fallback_in(const struct hl_replay *replay, const char *function)
{
    bool in_scope =
        replay->scope == HL_SCOPE_MODULE || hl_names_find(&replay->callers, bare_name(function));
    return in_scope ? replay->fallback : HL_FALLBACK_ORIGINAL;
}

bool hl_replay_foreign_mention(const struct hl_replay *replay, const char *function)
{
    return hl_names_find(&replay->foreign, bare_name(function));
}

bool hl_replay_inlines(const struct hl_replay *replay, const char *function)
{
    return hl_names_find(&replay->inlined, bare_name(function));
}

/* ---- Matching ---- */

enum fit { MISMATCH, LOOSE, EXACT };

static const struct hl_probe *call_at(struct hl_site site)
{
    static const struct hl_probe made_up = {0};
    const struct hl_probe *call = hl_outline_probe(site.context->function, site.probe);
    return call ? call : &made_up;
}

static struct hl_site caller_of(struct hl_site site)
{
    return (struct hl_site){site.context->caller, site.context->call};
}

static enum fit fit_frame(const struct hl_call_site *frame, struct hl_site site, bool foreign)
{
    const struct hl_probe *call = call_at(site);
    if (frame->line != call->line ||
        !hl_replay_same_function(frame->function, site.context->function->identity))
        return MISMATCH;
    bool same_column = frame->column == call->column;
    if (same_column && frame->discriminator == call->discriminator)
        return EXACT;
    /* Clang gives all the calls in a macro one position, and mostly no discriminators. */
    return call->alone_on_line || (foreign && same_column) ? LOOSE : MISMATCH;
}

static enum fit fit_key(const struct key *key, struct hl_site site)
{
    enum fit worst = EXACT;
    for (uint32_t i = 0; i < key->depth && worst != MISMATCH; i++, site = caller_of(site)) {
        enum fit fit = fit_frame(&key->remark->context.items[key->first + i], site,
                                 key->remark->inliner == HL_INLINER_FOREIGN);
        worst = fit < worst ? fit : worst;
    }
    return worst;
}

/* Walks over the keys that fit a site: shortest first, then in the order of the remarks. */
struct search {
    const struct hl_replay *replay;
    struct hl_site site, unread;
    uint64_t hash;
    uint32_t depth;
    size_t next;
    const struct key *key;
    enum fit fit;
};

static struct search search_at(const struct hl_replay *replay, struct hl_site site)
{
    return (struct search){replay, site, site, .next = replay->keys.count};
}

static void read_frame(struct search *search)
{
    search->hash = hash_frame(search->hash, search->unread.context->function->identity,
                              call_at(search->unread)->line);
    search->unread = caller_of(search->unread);
    search->depth++;
    size_t low = 0, high = search->replay->keys.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (search->replay->keys.items[middle].hash < search->hash)
            low = middle + 1;
        else
            high = middle;
    }
    search->next = low;
}

static bool find_next(struct search *search)
{
    const struct hl_replay *replay = search->replay;
    for (;;) {
        while (search->next < replay->keys.count &&
               replay->keys.items[search->next].hash == search->hash) {
            search->key = &replay->keys.items[search->next++];
            if (search->key->depth != search->depth)
                continue;
            search->fit = fit_key(search->key, search->site);
            if (search->fit != MISMATCH)
                return true;
        }
        if (!search->unread.context)
            return false;
        read_frame(search);
    }
}

static bool reaches_the_caller(const struct key *key)
{
    return key->first + key->depth == key->remark->context.count;
}

static const char *callee_of(const struct key *key)
{
    return key->first ? key->remark->context.items[key->first - 1].function : key->remark->callee;
}

/* Whether a remark carries over into the inlined copies of its caller.  Top-down decisions do not,
   unless the alternative is GCC's inliner, which would carry them over anyway. */
static bool is_inherited(const struct hl_replay *replay, const struct hl_remark *remark)
{
    return !remark->inlined || remark->inliner <= HL_INLINER_EARLY ||
           replay->fallback != HL_FALLBACK_NEVER;
}

/* Hotline's own remarks name every step of a context.  Others may leave steps to the fallback, and
   then the context has to come about for the remark to mean anything. */
static bool implies_its_context(const struct hl_replay *replay, const struct hl_remark *remark)
{
    return remark->inliner == HL_INLINER_FOREIGN && replay->fallback == HL_FALLBACK_ORIGINAL;
}

struct hl_advice hl_replay_advice(const struct hl_replay *replay, const char *root,
                                  struct hl_site site, const char *callee)
{
    struct hl_advice advice = {0};
    uint64_t best = 0;
    for (struct search search = search_at(replay, site); find_next(&search);) {
        const struct key *key = search.key;
        bool whole = key->depth == site.context->depth, implied = key->first > 0;
        if (!reaches_the_caller(key) || !hl_replay_same_function(callee_of(key), callee) ||
            !(whole || is_inherited(replay, key->remark)) ||
            (implied && !implies_its_context(replay, key->remark)))
            continue;
        bool same_clone = strcmp(key->remark->caller, root) == 0;
        uint64_t rank =
            (uint64_t)key->depth << 3 | !implied << 2 | same_clone << 1 | (search.fit == EXACT);
        if (rank >= best) {
            best = rank;
            advice =
                (struct hl_advice){key->remark, implied || key->remark->inlined, whole, implied};
        }
    }
    return advice;
}

/* A remark that fits an indirect call only by its line may be about a direct call beside it. */
static bool means_direct_call(const struct hl_remark *remark, struct hl_site site)
{
    if (fit_frame(&remark->context.items[0], site, false) == EXACT)
        return false;
    HL_EACH(probe, site.context->function->probes)
        if (probe->kind == HOTLINE_DIRECT_CALL && probe->line == call_at(site)->line &&
            hl_replay_same_function(remark->callee, probe->callee))
            return true;
    return false;
}

size_t hl_replay_targets(const struct hl_replay *replay, const char *root, struct hl_site site,
                         const struct hl_remark **targets, size_t room)
{
    size_t count = 0;
    for (struct search search = search_at(replay, site); count < room && find_next(&search);) {
        const struct hl_remark *remark = search.key->remark;
        struct hl_advice advice = hl_replay_advice(replay, root, site, remark->callee);
        if (!search.key->first && advice.remark == remark && advice.inline_it && !advice.implied &&
            !means_direct_call(remark, site))
            targets[count++] = remark;
    }
    return count;
}

void hl_replay_each_within(const struct hl_replay *replay, const char *root, struct hl_site site,
                           void (*visit)(const struct hl_remark *remark))
{
    for (struct search search = search_at(replay, site); find_next(&search);) {
        const struct hl_remark *remark = search.key->remark;
        if (search.key->depth == site.context->depth && reaches_the_caller(search.key) &&
            remark->inlined && remark->inliner != HL_INLINER_FOREIGN &&
            strcmp(remark->caller, root) == 0)
            visit(remark);
    }
}

bool hl_replay_refuses_later(const struct hl_replay *replay, struct hl_site site,
                             const char *callee)
{
    for (struct search search = search_at(replay, site); find_next(&search);)
        if (search.key->depth == site.context->depth && !reaches_the_caller(search.key) &&
            hl_replay_same_function(search.key->remark->callee, callee))
            return true;
    return false;
}
