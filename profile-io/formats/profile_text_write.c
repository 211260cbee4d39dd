/* Writes text profiles, in LLVM's order.  The format has no quoting, so each name is checked
   against the place where it is about to stand. */
#include "formats/profile_text.h"

#include "model/extension.h"
#include "model/profile_order.h"

#include <stdlib.h>
#include <string.h>

enum place { AS_FUNCTION = 1, AS_FRAME = 2, AS_INLINEE = 4, AS_TARGET = 8, AS_LAST_WORD = 16 };

struct writer {
    const struct hl_profile *profile;
    FILE *stream;
    unsigned char *checked; /* by name number: the places that it is known to fit */
    const char *unspellable;
    bool reads_as_hashed; /* every record's function is a number */
};

/* Whether `text` starts with digits and then a space. */
static bool starts_with_count(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && text[digits] == ' ';
}

static bool can_spell(const char *name, enum place place)
{
    struct hl_text text = hl_text_of(name);
    if (text.length == 0 || strchr(name, '\n') || name[0] == ' ')
        return false;
    switch (place) {
    case AS_FUNCTION:
        return !strchr("#[\t", name[0]) && !hl_text_take_prefix(&text, "\xef\xbb\xbf");
    case AS_FRAME:
        return !strstr(name, " @ ") && strncmp(name, "@ ", 2) != 0;
    case AS_INLINEE:
        return !starts_with_count(name) && !hl_text_take_prefix(&text, "vtables ");
    case AS_LAST_WORD:
        return hl_text_trim(text).length == text.length;
    case AS_TARGET:
        for (const char *colon = name; (colon = strchr(colon, ':')); colon++)
            if (starts_with_count(colon + 1))
                return false;
    }
    return true;
}

/* Whether a reader of MD5 names would leave the name as it is. */
static bool is_guid(const char *name)
{
    uint64_t guid;
    return hl_text_to_decimal(hl_text_of(name), &guid) && (name[0] != '0' || !name[1]);
}

static void put(struct writer *writer, const char *text)
{
    while (*text)
        putc_unlocked(*text++, writer->stream);
}

/* printf would take most of the time of a merge. */
static void put_number(struct writer *writer, const char *prefix, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    char *first = digits + sizeof digits - 1;
    *first = '\0';
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    put(writer, prefix);
    put(writer, first);
}

static void put_name(struct writer *writer, const char *name, enum place place)
{
    unsigned char *checked = &writer->checked[hl_name_number(name)];
    if (!(*checked & place) && !writer->unspellable &&
        (!can_spell(name, place) || (writer->reads_as_hashed && !is_guid(name))))
        writer->unspellable = name;
    *checked |= place;
    fputs_unlocked(name, writer->stream);
}

static void indent(struct writer *writer, size_t depth)
{
    while (depth--)
        put(writer, " ");
}

static void start_line(struct writer *writer, size_t depth, struct hl_location location)
{
    indent(writer, depth);
    put_number(writer, "", location.offset);
    if (location.discriminator || location.offset > HL_MAX_PLAIN_OFFSET)
        put_number(writer, ".", location.discriminator);
    put(writer, ": ");
}

static void write_targets(struct writer *writer, struct hl_targets targets)
{
    HL_EACH(target, targets) {
        put(writer, " ");
        put_name(writer, target->name, AS_TARGET);
        put_number(writer, ":", target->count);
    }
    free(targets.items);
}

static void write_vtables(struct writer *writer, size_t depth, const struct hl_count *types)
{
    if (types->targets.count == 0)
        return;
    start_line(writer, depth, types->location);
    put(writer, "vtables");
    write_targets(writer, hl_targets_by_name(types));
    put(writer, " \n");
}

static void write_counts(struct writer *writer, size_t depth, const struct hl_node *node)
{
    HL_EACH(count, node->counts) {
        start_line(writer, depth, count->location);
        put_number(writer, "", count->count);
        if (count->targets.count)
            write_targets(writer, hl_hottest_targets(count));
        put(writer, "\n");
        if (node->vtables.count == 0)
            continue;
        size_t types = hl_counts_search(&node->vtables, count->location);
        if (types < node->vtables.count &&
            hl_location_compare(node->vtables.items[types].location, count->location) == 0)
            write_vtables(writer, depth, &node->vtables.items[types]);
    }
}

/* Types follow the count at their location.  This writes those that have none to follow, from
   number *next on, up to `limit` if there is one. */
static void write_other_vtables(struct writer *writer, size_t depth, const struct hl_node *node,
                                size_t *next, const struct hl_location *limit)
{
    for (; *next < node->vtables.count; ++*next) {
        const struct hl_count *types = &node->vtables.items[*next];
        if (limit && hl_location_compare(types->location, *limit) >= 0)
            break;
        if (!hl_node_count_at(node, types->location))
            write_vtables(writer, depth, types);
    }
}

static void write_metadata(struct writer *writer, size_t depth, const char *key, uint64_t value)
{
    indent(writer, depth);
    put_number(writer, key, value);
    put(writer, "\n");
}

/* `function` is the owner's name, or NULL if the owner is not a function. */
static void write_entries(struct writer *writer, size_t depth, struct hl_entries entries,
                          const char *function)
{
    HL_EACH(entry, entries) {
        indent(writer, depth);
        put_number(writer, HL_TEXT_PROFILE_COMMENT, HL_TEXT_PROFILE_VERSION);
        put(writer, ": ");
        put(writer, entry->kind->name);
        for (size_t i = 0; i < entry->kind->numbers; i++)
            put_number(writer, " ", entry->numbers[i]);
        if (entry->kind->has_text)
            fprintf(writer->stream, " %.*s", HL_TEXT_ARGUMENTS(entry->text));
        if (function) {
            put(writer, " ");
            put_name(writer, function, AS_LAST_WORD);
        }
        put(writer, "\n");
    }
    free(entries.items);
}

static void write_body(struct writer *writer, size_t depth, const struct hl_node *node)
{
    write_counts(writer, depth, node);
    size_t next_types = 0;
    struct hl_nodes inlinees = hl_node_inlinees(node);
    HL_EACH(each, inlinees) {
        const struct hl_node *inlinee = *each;
        write_other_vtables(writer, depth, node, &next_types, &inlinee->site);
        start_line(writer, depth, inlinee->site);
        put_name(writer, inlinee->name, AS_INLINEE);
        put_number(writer, ":", inlinee->total);
        put(writer, "\n");
        write_body(writer, depth + 1, inlinee);
    }
    free(inlinees.items);
    write_other_vtables(writer, depth, node, &next_types, NULL);
    if (writer->profile->probe_based)
        write_metadata(writer, depth, "!CFGChecksum: ", node->checksum);
    if (node->attributes)
        write_metadata(writer, depth, "!Attributes: ", node->attributes);
    write_entries(writer, depth, hl_entries_of(HL_OF_RECORD, node), NULL);
}

static void write_context(struct writer *writer, const struct hl_node *node)
{
    if (node->parent->name) {
        write_context(writer, node->parent);
        put_number(writer, ":", node->site.offset);
        if (node->site.discriminator)
            put_number(writer, ".", node->site.discriminator);
        put(writer, " @ ");
    }
    put_name(writer, node->name, AS_FRAME);
}

static void write_record(struct writer *writer, const struct hl_node *record)
{
    if (writer->profile->context_sensitive) {
        put(writer, "[");
        write_context(writer, record);
        put(writer, "]");
    } else {
        put_name(writer, record->name, AS_FUNCTION);
    }
    put_number(writer, ":", record->total);
    put_number(writer, ":", record->head);
    put(writer, "\n");
    write_body(writer, 1, record);
}

static void write_shapes(struct writer *writer)
{
    const char **names = hl_profile_shaped_names(writer->profile);
    for (const char **name = names; *name; name++) {
        put_number(writer, HL_TEXT_PROFILE_COMMENT, HL_TEXT_PROFILE_VERSION);
        put(writer, ": shapes ");
        struct hl_shapes shapes = hl_profile_shapes(writer->profile, *name);
        HL_EACH(shape, shapes)
            fprintf(writer->stream, "%0*x", HL_DIGITS_PER_SHAPE, *shape);
        put(writer, " ");
        put_name(writer, *name, AS_LAST_WORD);
        put(writer, "\n");
    }
    free(names);
}

static void write_functions(struct writer *writer)
{
    const char **names = hl_names_with_entries(writer->profile);
    for (const char **name = names; *name; name++) {
        const void *function = &writer->profile->metadata.items[hl_name_number(*name)];
        write_entries(writer, 0, hl_entries_of(HL_OF_FUNCTION, function), *name);
    }
    free(names);
}

bool hl_profile_text_write(const struct hl_profile *profile, FILE *stream, struct hl_error *error)
{
    struct writer writer = {profile, stream, HL_NEW(unsigned char, profile->names.count), NULL,
                            true};
    if (profile->exact)
        fprintf(stream, HL_TEXT_PROFILE_COMMENT "%d: exact\n", HL_TEXT_PROFILE_VERSION);
    write_entries(&writer, 0, hl_entries_of(HL_OF_PROFILE, profile), NULL);
    struct hl_nodes records = profile->is_ordered_by_name ? hl_profile_records(profile)
                                                          : hl_profile_hottest_records(profile);
    HL_EACH(record, records)
        writer.reads_as_hashed &= hl_text_to_decimal(hl_text_of((*record)->name), &(uint64_t){0});
    HL_EACH(record, records)
        write_record(&writer, *record);
    write_functions(&writer);
    write_shapes(&writer);
    free(records.items);
    free(writer.checked);
    if (writer.unspellable)
        return hl_fail(error, "the text format cannot hold the name '%s'; extbinary can",
                       writer.unspellable);
    return hl_profile_text_write_parts(profile, stream, error);
}
