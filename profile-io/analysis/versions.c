#include "analysis/versions.h"

#include <inttypes.h>
#include <stdlib.h>

/* What is known of a name in the profile that is copied. */
struct function {
    uint64_t checksum;
    bool has_homonyms;
    const char *version; /* its name in the builder's profile, once it is there */
};

struct copy {
    struct hl_builder *builder;
    const struct hl_profile *from;
    bool is_versioned;
    struct function *functions; /* by name number */
    struct hl_error *error;
};

struct hl_text hl_versioned_function(const char *name, uint64_t *checksum)
{
    struct hl_text text = hl_text_of(name);
    if (!hl_text_take_decimal(&text, checksum) || !hl_text_take_prefix(&text, "="))
        text.length = 0;
    return text;
}

bool hl_is_placeholder(const struct hl_node *node)
{
    return node->role == HL_NODE_CONTEXT && !node->parent->name && !node->checksum &&
           !node->total && !node->head && !node->counts.count;
}

static const char *add_name(struct hl_builder *builder, struct hl_text function, uint64_t checksum)
{
    char *text = hl_format("%" PRIu64 "=%s", checksum, hl_builder_name(builder, function));
    const char *name = hl_names_add(&builder->profile->names, hl_text_of(text));
    free(text);
    return name;
}

/* Several functions that share a name in one build are no versions of each other. */
static const char *add_version(struct copy *copy, const char *from_name)
{
    const struct hl_profile *from = copy->from;
    uint32_t number = hl_name_number(from_name);
    struct function *known = &copy->functions[number];
    uint64_t checksum = known->has_homonyms ? 0 : known->checksum;
    struct hl_text function =
        copy->is_versioned ? hl_versioned_function(from_name, &checksum) : hl_text_of(from_name);
    if (!function.length) {
        hl_fail(copy->error, "expected 'CHECKSUM=FUNCTION' in a part, not '%.400s'", from_name);
        return NULL;
    }
    const char *name = known->version = add_name(copy->builder, function, checksum);
    hl_builder_copy_function(copy->builder, name, from, from_name);
    uint64_t *built = &hl_profile_metadata(copy->builder->profile, name)->built;
    uint64_t by_default = from->built ? from->built : HL_UNDATED;
    bool has_own_time = number < from->metadata.count && from->metadata.items[number].built;
    if (checksum && !has_own_time && by_default > *built)
        *built = by_default;
    return name;
}

static const char *version_of(struct copy *copy, const char *from_name)
{
    const char *known = copy->functions[hl_name_number(from_name)].version;
    return known ? known : add_version(copy, from_name);
}

static bool copy_callees(struct copy *copy, struct hl_node *caller, const struct hl_node *from)
{
    struct hl_builder *builder = copy->builder;
    HL_EACH(each, from->callees) {
        const struct hl_node *callee = *each;
        bool is_placeholder = !copy->is_versioned && hl_is_placeholder(callee);
        const char *name = is_placeholder && !callee->callees.count
                               ? add_name(builder, hl_text_of(callee->name), 0)
                               : version_of(copy, callee->name);
        if (!name)
            return false;
        struct hl_node *node = hl_profile_add_callee(builder->profile, caller, callee->site, name);
        bool is_redundant = is_placeholder && callee->callees.count &&
                            copy->functions[hl_name_number(callee->name)].checksum;
        if (callee->role != HL_NODE_PATH && !is_redundant)
            hl_builder_record(builder, node, callee->role, callee->total, callee->head);
        node->attributes |= callee->attributes;
        hl_builder_copy_counts(builder, node, callee);
        if (!hl_builder_checksum(builder, node, callee->checksum, copy->error) ||
            !copy_callees(copy, node, callee))
            return false;
    }
    return true;
}

/* A context that only leads to others has no checksum, and takes that of its function's records. */
static struct function *functions_of(const struct hl_profile *profile)
{
    struct function *functions = HL_NEW(struct function, profile->names.count);
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        struct function *function = &functions[hl_name_number(node->name)];
        if (!node->checksum)
            continue;
        function->has_homonyms |= function->checksum && function->checksum != node->checksum;
        function->checksum = node->checksum;
    }
    return functions;
}

bool hl_add_versions(struct hl_builder *builder, const struct hl_profile *from, bool is_versioned,
                     struct hl_error *error)
{
    struct copy copy = {builder, from, is_versioned, functions_of(from), error};
    hl_builder_copy_origin(builder, from);
    bool ok = copy_callees(&copy, &builder->profile->root, &from->root);
    for (size_t i = 0; ok && i < from->metadata.count; i++)
        if (from->metadata.items[i].shapes.count || from->metadata.items[i].samples)
            ok = version_of(&copy, from->names.items[i]);
    free(copy.functions);
    return ok;
}

void hl_drop_placeholders(struct hl_profile *versioned)
{
    struct hl_names recorded = {0};
    uint64_t checksum;
    for (size_t i = 0; i < versioned->metadata.count; i++)
        if (versioned->metadata.items[i].built)
            hl_names_add(&recorded, hl_versioned_function(versioned->names.items[i], &checksum));
    HL_EACH(record, versioned->root.callees)
        if (hl_is_placeholder(*record) &&
            hl_names_find(&recorded, hl_versioned_function((*record)->name, &checksum)))
            (*record)->role = HL_NODE_PATH;
    hl_names_free(&recorded);
}
