/* BOLT's YAML profile: counts on the blocks and edges of BOLT's own flow graphs, with hashes that
   let it match them to a later build. */
#ifndef HOTLINE_BOLT_YAML_PROFILE_H
#define HOTLINE_BOLT_YAML_PROFILE_H

#include "support/input.h"
#include "support/names.h"

#include <stdio.h>

struct hl_yaml_successor {
    uint64_t block, count, mispredictions;
};

struct hl_yaml_call {
    uint64_t offset;          /* within the block */
    uint64_t function, entry; /* the callee's id, 0 if unknown, and which of its entry points */
    uint64_t count, mispredictions;
};

/* All strings are from `names`, and NULL if absent.  What describes pseudo-probes is not
   interpreted, and is kept as YAML text. */
struct hl_yaml_block {
    uint64_t id, instructions, hash;
    uint64_t entries, samples;
    HL_ARRAY(struct hl_yaml_call) calls;
    HL_ARRAY(struct hl_yaml_successor) successors;
    const char *probes;
};

struct hl_yaml_function {
    const char *name;
    uint64_t id, hash, block_count;
    uint64_t entries, external_entries;
    HL_ARRAY(struct hl_yaml_block) blocks;
    const char *inline_tree;
};

struct hl_yaml_header {
    uint64_t version;
    const char *binary, *build_id, *origin, *events;
    const char *flags; /* such as "lbr, memevent" */
    const char *depth_first, *hash_function;
};

/* All zeros is the empty sum. */
struct hl_yaml_profile {
    struct hl_yaml_header header;
    HL_ARRAY(struct hl_yaml_function) functions;
    const char *probe_descriptions;
    bool saturated; /* some sum stays at UINT64_MAX */
    struct hl_names names;
    struct hl_numbering *numbers;
};

/* Takes over the function's arrays.  Adds its counts, `weight` times, to those of the function of
   that name, and fails if that has another id or flow graph. */
bool hl_yaml_profile_add(struct hl_yaml_profile *profile, struct hl_yaml_function *function,
                         uint64_t weight, struct hl_error *error);
void hl_yaml_function_free(struct hl_yaml_function *function);
void hl_yaml_profile_free(struct hl_yaml_profile *profile);

bool hl_yaml_profile_detect(const struct hl_input *input);

/* Adds the file `weight` times. */
bool hl_yaml_profile_read(struct hl_yaml_profile *profile, const struct hl_input *input,
                          uint64_t weight, struct hl_error *error);

/* Functions come in the order of their ids. */
bool hl_yaml_profile_write(FILE *stream, const struct hl_yaml_profile *profile,
                           struct hl_error *error);
bool hl_yaml_profile_save(const struct hl_yaml_profile *profile, const char *path,
                          struct hl_error *error);

#endif
