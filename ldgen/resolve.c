/* Maps the names in traces and profiles to the units of the program.

   One startup function that is left among the cold code costs a whole page, which is more than a
   poor order of a thousand others costs.  So we try hard to find each name, in up to three steps.

   1. Look up every definition among the names.  Nearly all names are found here, with one hash
      lookup each.
   2. For the rest, build a matcher (analysis/matching.h) over only those functions that share their
      bare names.  It tolerates a different source root and different clone suffixes.
   3. If several unmatched names from one file have namesakes in files that no name mentions, assume
      that the file was renamed, and match them by their bare names.

   A name can stand for several units, because GCC clones functions.  For example, let the program
   define "src/a.c;f", "src/a.c;f.isra.0" and "src/a.c;f.cold".  The name "src/a.c;f" maps to the
   first, and also to the second as a clone.  The name "a.c;f.constprop.1" has no symbol with its
   suffix, so its code may now be in either, and it maps to both as equals.  Only a name with
   ".cold" maps to the cold part.

   Each name that is not found gets a status that says why, for the summary to report. */
#include "resolve.h"

#include "analysis/matching.h"
#include "model/identity.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* One namesake in a new file may be chance.  With this many, the file was probably renamed. */
    MIN_NAMES_OF_RENAMED_FILE = 2,

    /* If at least one name in this many is found, a trace is taken to be of this program. */
    OWN_TRACE_RATIO = 3,
};

/* An identity in two parts: the source function, and the suffixes of a clone or cold part. */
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

static void add_mapping(struct resolution *resolution, uint32_t name, uint32_t unit, bool clone)
{
    *HL_PUSH(resolution->mappings) = (struct mapping){name, unit, clone};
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

static void map_exact_names(const struct program *program, struct resolution *resolution)
{
    HL_EACH(definition, program->definitions) {
        size_t index = definition - program->definitions.items;
        if (index % HL_NAME_BATCH == 0)
            prefetch_names(program, resolution->names, index);
        const char *name = hl_names_find(resolution->names, hl_text_of(definition->identity));
        if (name) {
            resolution->statuses[hl_name_number(name)] = NAME_EXACT;
            add_mapping(resolution, hl_name_number(name), definition->unit, false);
        }
        struct spelling spelling = spelling_of(definition->identity);
        if (spelling.suffix.length && !is_cold(spelling) &&
            (name = hl_names_find(resolution->names, spelling.function)))
            add_mapping(resolution, hl_name_number(name), definition->unit, true);
    }
}

/* A family is a source function with its clones and parts. */
struct families {
    struct hl_names functions;
    HL_ARRAY(unit_list) members; /* by family: the numbers of its definitions */
    struct hl_names bare_names;
    struct hl_matcher *matcher;
    struct hl_matcher *in_new_files; /* only the families whose path is not in `known_paths` */
    struct hl_names known_paths;     /* the paths in the names being resolved */
    uint32_t *found_in_new_files;    /* by known path: its unmatched names found in new files */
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

/* Maps a name to the members of a family.  Those with a different suffix are marked as clones,
   unless no member has the name's suffix, in which case its code may now be in any of them.
   Returns false if there is no suitable member. */
static bool map_family(const struct program *program, struct resolution *resolution, uint32_t name,
                       const unit_list *members)
{
    struct spelling wanted = spelling_of(resolution->names->items[name]);
    size_t first = resolution->mappings.count;
    bool same_suffix = false;
    HL_EACH(member, *members) {
        const struct definition *definition = &program->definitions.items[*member];
        struct spelling found = spelling_of(definition->identity);
        bool same = !strcmp(found.suffix.start, wanted.suffix.start);
        same_suffix |= same;
        if (is_cold(found) == is_cold(wanted))
            add_mapping(resolution, name, definition->unit, !same);
    }
    for (size_t i = first; !same_suffix && i < resolution->mappings.count; i++)
        resolution->mappings.items[i].clone = false;
    return resolution->mappings.count > first;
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

static enum name_status match_loosely(const struct program *program, struct resolution *resolution,
                                      const struct families *families, uint32_t name)
{
    const char *identity = resolution->names->items[name];
    size_t family;
    enum hl_match match = hl_matcher_find(families->matcher, hl_text_of(identity), &family);
    if (match == HL_MATCH_NONE &&
        *found_in_new_files(families, identity) >= MIN_NAMES_OF_RENAMED_FILE)
        match = hl_matcher_find(families->in_new_files, bare_name(identity), &family);
    switch (match) {
    case HL_MATCH_AMBIGUOUS:
        return NAME_AMBIGUOUS;
    case HL_MATCH_NONE:
        if (hl_names_find(&families->bare_names, bare_name(identity)))
            return NAME_OTHER_PATH;
        if (strpbrk(bare_name(identity).start, "(:") || !strncmp(identity, "__Z", strlen("__Z")))
            return NAME_NOT_LINKAGE;
        return NAME_FOREIGN;
    default:
        return map_family(program, resolution, name, &families->members.items[family])
                   ? NAME_RENAMED
                   : NAME_NO_SECTION;
    }
}

static void map_other_names(const struct program *program, struct resolution *resolution)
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
            resolution->statuses[name] = match_loosely(program, resolution, &families, name);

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

/* The comparison does not depend on the order of the input files, so the output does not either. */
static int compare_mappings(const void *left, const void *right, void *context)
{
    const struct program *program = context;
    const struct mapping *a = left, *b = right;
    return a->clone != b->clone ? a->clone - b->clone
                                : program_compare_symbols(program, a->unit, b->unit);
}

static void index_mappings(const struct program *program, struct resolution *resolution)
{
    size_t count = resolution->names->count;
    uint32_t *first = resolution->first_mapping = HL_NEW(uint32_t, count + 1);
    struct mapping *sorted = HL_NEW(struct mapping, resolution->mappings.count);
    HL_EACH(mapping, resolution->mappings)
        first[mapping->name]++;
    for (size_t name = 0; name < count; name++)
        first[name + 1] += first[name];
    HL_EACH(mapping, resolution->mappings)
        sorted[--first[mapping->name]] = *mapping;
    for (size_t name = 0; name < count; name++)
        if (first[name + 1] - first[name] > 1)
            qsort_r(sorted + first[name], first[name + 1] - first[name], sizeof *sorted,
                    compare_mappings, (void *)program);
    free(resolution->mappings.items);
    resolution->mappings.items = sorted;
}

struct resolution resolve(const struct program *program, const struct hl_names *names)
{
    struct resolution resolution = {.names = names,
                                    .statuses = HL_NEW(unsigned char, names->count)};
    memset(resolution.statuses, NAME_FOREIGN, names->count);
    map_exact_names(program, &resolution);
    map_other_names(program, &resolution);
    index_mappings(program, &resolution);
    return resolution;
}

void resolution_free(struct resolution *resolution)
{
    free(resolution->statuses);
    free(resolution->mappings.items);
    free(resolution->first_mapping);
}

/* If the trace is of this program, its missing names are not foreign: they have lost their
   sections. */
static void classify_trace(struct resolution *resolution, const struct hl_trace *trace)
{
    size_t matched = 0;
    HL_EACH(name, trace->functions)
        matched += is_matched(resolution, *name);
    if (matched * OWN_TRACE_RATIO >= trace->functions.count)
        HL_EACH(name, trace->functions)
            if (resolution->statuses[*name] == NAME_FOREIGN)
                resolution->statuses[*name] = NAME_NO_SECTION;
}

void classify_unmatched(struct resolution *resolution)
{
    struct hl_trace all = {0};
    for (size_t name = 0; name < resolution->names->count; name++)
        *HL_PUSH(all.functions) = name;
    classify_trace(resolution, &all);
    hl_trace_free(&all);
}

/* Whether the trace names symbols rather than source functions, which any clone suffix in it
   reveals.  A trace of symbols names each clone that ran.  A trace of source functions cannot tell
   which clones ran, so each of its names stands for all of them. */
static bool has_symbol_names(const struct hl_trace *trace, const bool *has_suffix)
{
    HL_EACH(name, trace->functions)
        if (has_suffix[*name])
            return true;
    return false;
}

/* Rewrites one trace from names to units.  `last_trace` holds, by unit, the number of the last
   trace that the unit was put in. */
static void translate(const struct resolution *resolution, struct hl_trace *trace, bool clones,
                      uint32_t *last_trace, uint32_t trace_number)
{
    struct hl_trace result = {.weight = trace->weight, .label = trace->label};
    HL_EACH(name, trace->functions)
        for (size_t i = resolution->first_mapping[*name]; i < resolution->first_mapping[*name + 1];
             i++) {
            const struct mapping *mapping = &resolution->mappings.items[i];
            if (last_trace[mapping->unit] != trace_number && (clones || !mapping->clone)) {
                last_trace[mapping->unit] = trace_number;
                *HL_PUSH(result.functions) = mapping->unit;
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
        classify_trace(resolution, trace);
        translate(resolution, trace, !has_symbol_names(trace, has_suffix), last_trace, i + 1);
        if (trace->functions.count && trace->weight)
            traces->items[kept++] = *trace;
        else
            hl_trace_free(trace);
    }
    traces->count = kept;
    free(last_trace);
    free(has_suffix);
}
