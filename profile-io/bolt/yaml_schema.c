#include "bolt/yaml_schema.h"

#include "bolt/yaml_profile.h"

#define FIELD(record, name, member, kind, ...)                                                     \
    {                                                                                              \
        name, offsetof(struct hl_yaml_##record, member), .type = HL_YAML_##kind, __VA_ARGS__       \
    }
#define REQUIRED .required = true
#define OPTIONAL .required = false

static const struct hl_yaml_field call_fields[] = {
    FIELD(edge, "off", offset, HEX, REQUIRED),
    FIELD(edge, "fid", target, DECIMAL, REQUIRED),
    FIELD(edge, "disc", entry, DECIMAL, OPTIONAL),
    FIELD(edge, "cnt", count, DECIMAL, REQUIRED),
    FIELD(edge, "mis", mispredictions, DECIMAL, OPTIONAL),
    FIELD(edge, "pp", probe, DECIMAL, OPTIONAL),
    FIELD(edge, "ppn", probe_node, DECIMAL, OPTIONAL),
    FIELD(edge, "ind", indirect, TEXT, OPTIONAL),
    {0},
};
static const struct hl_yaml_schema call = {"a call", sizeof(struct hl_yaml_edge), true,
                                           call_fields};

static const struct hl_yaml_field successor_fields[] = {
    FIELD(edge, "bid", target, DECIMAL, REQUIRED),
    FIELD(edge, "cnt", count, DECIMAL, REQUIRED),
    FIELD(edge, "mis", mispredictions, DECIMAL, OPTIONAL),
    {0},
};
static const struct hl_yaml_schema successor = {"a successor", sizeof(struct hl_yaml_edge), true,
                                                successor_fields};

static const struct hl_yaml_field block_fields[] = {
    FIELD(block, "bid", id, DECIMAL, REQUIRED),
    FIELD(block, "insns", instructions, DECIMAL, REQUIRED),
    FIELD(block, "hash", hash, HEX, OPTIONAL),
    FIELD(block, "exec", entries, DECIMAL, OPTIONAL),
    FIELD(block, "events", samples, DECIMAL, OPTIONAL),
    FIELD(block, "calls", calls, LIST, .item = &call),
    FIELD(block, "succ", successors, LIST, .item = &successor),
    FIELD(block, "probes", probes, TEXT, OPTIONAL),
    {0},
};
static const struct hl_yaml_schema block = {"a block", sizeof(struct hl_yaml_block), false,
                                            block_fields};

static const struct hl_yaml_field function_fields[] = {
    FIELD(function, "name", name, STRING, REQUIRED),
    FIELD(function, "fid", id, DECIMAL, REQUIRED),
    FIELD(function, "hash", hash, HEX, REQUIRED),
    FIELD(function, "exec", entries, DECIMAL, REQUIRED),
    FIELD(function, "extern", external_entries, DECIMAL, OPTIONAL),
    FIELD(function, "nblocks", block_count, DECIMAL, REQUIRED),
    FIELD(function, "blocks", blocks, LIST, .item = &block),
    FIELD(function, "inline_tree", inline_tree, TEXT, OPTIONAL),
    {0},
};
const struct hl_yaml_schema hl_yaml_function_schema = {
    "a function", sizeof(struct hl_yaml_function), false, function_fields};

static const struct hl_yaml_field header_fields[] = {
    FIELD(header, "profile-version", version, DECIMAL, REQUIRED),
    FIELD(header, "binary-name", binary, STRING, REQUIRED),
    FIELD(header, "binary-build-id", build_id, STRING, OPTIONAL),
    FIELD(header, "profile-flags", flags, TEXT, REQUIRED),
    FIELD(header, "profile-origin", origin, STRING, OPTIONAL),
    FIELD(header, "profile-events", events, STRING, OPTIONAL),
    FIELD(header, "dfs-order", depth_first, TEXT, OPTIONAL),
    FIELD(header, "hash-func", hash_function, TEXT, OPTIONAL),
    {0},
};
const struct hl_yaml_schema hl_yaml_header_schema = {"the header", sizeof(struct hl_yaml_header),
                                                     false, header_fields};
