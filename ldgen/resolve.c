/* Name matching.  One function that is left behind among the cold code costs a whole page, which is
   more than a poor order of a thousand others, so this tries hard.

   Nearly all names are spelled as the program spells them, and cost one lookup.  Only for the rest
   is a matcher built, over the functions that share their bare names. */
#include "resolve.h"

#include "analysis/matching.h"
#include "model/identity.h"

#include <stdlib.h>
#include <string.h>

/* An identity in two parts: the source function, and what marks a clone or part of it. */
struct spelling {
    struct hl_text function, suffix;
};

static struct spelling spelling_of(const char *identity)
{
    struct hl_text whole = hl_text_of(identity), name = hl_identity_name(whole);
    size_t length = whole.length - (name.length - hl_strip_clone_suffixes(name).length);
    return (struct spelling){{identity, length}, {identity + length, whole.length - length}};
}

struct hl_text source_function(const char *identity)
{
    return spelling_of(identity).function;
}

static struct hl_text bare_name(const char *identity)
{
    return hl_identity_name(source_function(identity));
}

static bool is_cold(struct spelling spelling)
{
    return strstr(spelling.suffix.start, ".cold");
}

static void add_link(struct resolution *resolution, uint32_t name, uint32_t unit, bool clone)
{
    *HL_PUSH(resolution->links) = (struct link){name, unit, clone};
}

static void prefetch_names(const struct program *program, const struct hl_names *names,
                           size_t first)
{
    struct hl_text batch[HL_NAME_BATCH];
    size_t count = 0;
    for (; count < HL_NAME_BATCH && first + count < program->definitions.count; count++)
        batch[count] = hl_text_of(program->definitions.items[first + count].identity);
    hl_names_prefetch(names, batch, count);
}

static void link_exact_names(const struct program *program, struct resolution *resolution)
{
    HL_EACH(definition, program->definitions) {
        size_t place = definition - program->definitions.items;
        if (place % HL_NAME_BATCH == 0)
            prefetch_names(program, resolution->names, place);
        const char *name = hl_names_find(resolution->names, hl_text_of(definition->identity));
        if (name) {
            resolution->fates[hl_name_number(name)] = FATE_EXACT;
            add_link(resolution, hl_name_number(name), definition->unit, false);
        }
        struct spelling spelling = spelling_of(definition->identity);
        if (spelling.suffix.length && !is_cold(spelling) &&
            (name = hl_names_find(resolution->names, spelling.function)))
            add_link(resolution, hl_name_number(name), definition->unit, true);
    }
}

/* A family is a source function with its clones and parts. */
struct families {
    struct hl_names functions;
    HL_ARRAY(unit_list) members; /* numbers of definitions */
    struct hl_names bare_names;
    struct hl_matcher *matcher;
    struct hl_matcher *in_new_files; /* those from files that no name to resolve has */
    struct hl_names known_paths;
    uint32_t *found_in_new_files; /* by known path: how many of its names */
};

static void add_member(struct families *families, const char *identity, uint32_t definition)
{
    struct hl_text function = source_function(identity);
    uint32_t family = hl_name_number(hl_names_add(&families->functions, function));
    if (family == families->members.count) {
        HL_PUSH(families->members);
        hl_matcher_add(families->matcher, function, family);
        if (!hl_names_find(&families->known_paths, hl_identity_path(function)))
            hl_matcher_add(families->in_new_files, function, family);
        hl_names_add(&families->bare_names, hl_identity_name(function));
    }
    *HL_PUSH(families->members.items[family]) = definition;
}

/* A name stands for the members with its own suffix.  Failing that, its code may now be in any. */
static bool link_family(const struct program *program, struct resolution *resolution, uint32_t name,
                        const unit_list *members)
{
    struct spelling wanted = spelling_of(resolution->names->items[name]);
    size_t first = resolution->links.count;
    bool same_suffix = false;
    HL_EACH(member, *members) {
        const struct definition *definition = &program->definitions.items[*member];
        struct spelling found = spelling_of(definition->identity);
        bool same = !strcmp(found.suffix.start, wanted.suffix.start);
        same_suffix |= same;
        if (is_cold(found) == is_cold(wanted))
            add_link(resolution, name, definition->unit, !same);
    }
    for (size_t i = first; !same_suffix && i < resolution->links.count; i++)
        resolution->links.items[i].clone = false;
    return resolution->links.count > first;
}

static uint32_t *found_in_new_files(const struct families *families, const char *identity)
{
    const char *path =
        hl_names_find(&families->known_paths, hl_identity_path(hl_text_of(identity)));
    return &families->found_in_new_files[hl_name_number(path)];
}

static void look_in_new_files(struct families *families, const struct resolution *resolution)
{
    families->found_in_new_files = HL_NEW(uint32_t, families->known_paths.count);
    for (size_t name = 0, family; name < resolution->names->count; name++) {
        const char *identity = resolution->names->items[name];
        if (!is_matched(resolution, name) &&
            hl_matcher_find(families->in_new_files, bare_name(identity), &family) >
                HL_MATCH_AMBIGUOUS)
            ++*found_in_new_files(families, identity);
    }
}

static enum fate match_loosely(const struct program *program, struct resolution *resolution,
                               const struct families *families, uint32_t name)
{
    const char *identity = resolution->names->items[name];
    size_t family;
    enum hl_match match = hl_matcher_find(families->matcher, hl_text_of(identity), &family);
    /* One namesake in a new file may be chance.  With several, the file has been renamed. */
    if (match == HL_MATCH_NONE && *found_in_new_files(families, identity) > 1)
        match = hl_matcher_find(families->in_new_files, bare_name(identity), &family);
    switch (match) {
    case HL_MATCH_AMBIGUOUS:
        return FATE_AMBIGUOUS;
    case HL_MATCH_NONE:
        if (hl_names_find(&families->bare_names, bare_name(identity)))
            return FATE_OTHER_PATH;
        if (strpbrk(bare_name(identity).start, "(:") || !strncmp(identity, "__Z", strlen("__Z")))
            return FATE_MISSPELT;
        return FATE_FOREIGN;
    default:
        return link_family(program, resolution, name, &families->members.items[family])
                   ? FATE_RENAMED
                   : FATE_GONE;
    }
}

static void link_other_names(const struct program *program, struct resolution *resolution)
{
    const struct hl_names *names = resolution->names;
    struct hl_names wanted = {0};
    for (size_t name = 0; name < names->count; name++)
        if (!is_matched(resolution, name))
            hl_names_add(&wanted, bare_name(names->items[name]));

    struct families families = {.matcher = hl_matcher_new(), .in_new_files = hl_matcher_new()};
    for (size_t name = 0; wanted.count && name < names->count; name++)
        hl_names_add(&families.known_paths, hl_identity_path(hl_text_of(names->items[name])));
    for (size_t i = 0; wanted.count && i < program->definitions.count; i++)
        if (hl_names_find(&wanted, bare_name(program->definitions.items[i].identity)))
            add_member(&families, program->definitions.items[i].identity, i);
    look_in_new_files(&families, resolution);
    for (size_t name = 0; name < names->count; name++)
        if (!is_matched(resolution, name))
            resolution->fates[name] = match_loosely(program, resolution, &families, name);

    HL_EACH(members, families.members)
        free(members->items);
    free(families.members.items);
    hl_matcher_free(families.matcher);
    hl_matcher_free(families.in_new_files);
    hl_names_free(&families.known_paths);
    free(families.found_in_new_files);
    hl_names_free(&families.functions);
    hl_names_free(&families.bare_names);
    hl_names_free(&wanted);
}

/* By nothing that depends on the order of the inputs. */
static int compare_links(const void *left, const void *right, void *context)
{
    const struct program *program = context;
    const struct link *a = left, *b = right;
    const struct unit *x = &program->units.items[a->unit], *y = &program->units.items[b->unit];
    int order = a->clone != b->clone ? a->clone - b->clone : strcmp(x->symbol, y->symbol);
    return order ? order : program_compare_units(program, a->unit, b->unit);
}

static void index_links(const struct program *program, struct resolution *resolution)
{
    size_t count = resolution->names->count;
    uint32_t *first = resolution->first_link = HL_NEW(uint32_t, count + 1);
    struct link *sorted = HL_NEW(struct link, resolution->links.count);
    HL_EACH(link, resolution->links)
        first[link->name]++;
    for (size_t name = 0; name < count; name++)
        first[name + 1] += first[name];
    HL_EACH(link, resolution->links)
        sorted[--first[link->name]] = *link;
    for (size_t name = 0; name < count; name++)
        if (first[name + 1] - first[name] > 1)
            qsort_r(sorted + first[name], first[name + 1] - first[name], sizeof *sorted,
                    compare_links, (void *)program);
    free(resolution->links.items);
    resolution->links.items = sorted;
}

struct resolution resolve(const struct program *program, const struct hl_names *names)
{
    struct resolution resolution = {.names = names, .fates = HL_NEW(unsigned char, names->count)};
    memset(resolution.fates, FATE_FOREIGN, names->count);
    link_exact_names(program, &resolution);
    link_other_names(program, &resolution);
    index_links(program, &resolution);
    return resolution;
}

void resolution_free(struct resolution *resolution)
{
    free(resolution->fates);
    free(resolution->links.items);
    free(resolution->first_link);
}

/* A trace holds the functions of one executable or library.  If a third of them are here, the
   others were here too. */
static void explain_missing(struct resolution *resolution, const struct hl_trace *trace)
{
    size_t matched = 0;
    HL_EACH(name, trace->functions)
        matched += is_matched(resolution, *name);
    if (matched * 3 >= trace->functions.count)
        HL_EACH(name, trace->functions)
            if (resolution->fates[*name] == FATE_FOREIGN)
                resolution->fates[*name] = FATE_GONE;
}

void resolve_as_one_program(struct resolution *resolution)
{
    struct hl_trace all = {0};
    for (size_t name = 0; name < resolution->names->count; name++)
        *HL_PUSH(all.functions) = name;
    explain_missing(resolution, &all);
    hl_trace_free(&all);
}

/* A trace of source functions cannot tell which clones ran, so it stands for them all.  A trace of
   symbols, which shows itself by a suffix, has named each one. */
static bool names_symbols(const struct hl_trace *trace, const bool *has_suffix)
{
    HL_EACH(name, trace->functions)
        if (has_suffix[*name])
            return true;
    return false;
}

/* `last_trace` holds, by unit, the stamp of the last trace that it was put in. */
static void translate(const struct resolution *resolution, struct hl_trace *trace, bool clones,
                      uint32_t *last_trace, uint32_t stamp)
{
    struct hl_trace result = {.weight = trace->weight, .label = trace->label};
    HL_EACH(name, trace->functions)
        for (size_t i = resolution->first_link[*name]; i < resolution->first_link[*name + 1]; i++) {
            const struct link *link = &resolution->links.items[i];
            if (last_trace[link->unit] != stamp && (clones || !link->clone)) {
                last_trace[link->unit] = stamp;
                *HL_PUSH(result.functions) = link->unit;
            }
        }
    free(trace->functions.items);
    *trace = result;
}

void resolve_traces(const struct program *program, struct resolution *resolution,
                    struct hl_traces *traces)
{
    bool *has_suffix = HL_NEW(bool, traces->names.count);
    for (size_t name = 0; name < traces->names.count; name++)
        has_suffix[name] = spelling_of(traces->names.items[name]).suffix.length;

    uint32_t *last_trace = HL_NEW(uint32_t, program->units.count);
    size_t kept = 0;
    for (size_t i = 0; i < traces->count; i++) {
        struct hl_trace *trace = &traces->items[i];
        explain_missing(resolution, trace);
        translate(resolution, trace, !names_symbols(trace, has_suffix), last_trace, i + 1);
        if (trace->functions.count && trace->weight)
            traces->items[kept++] = *trace;
        else
            hl_trace_free(trace);
    }
    traces->count = kept;
    free(last_trace);
    free(has_suffix);
}
