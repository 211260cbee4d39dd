#include "formats/extbinary_records.h"

#include <inttypes.h>
#include <stdlib.h>

/* The fewest bytes that each can take. */
enum { NAME_SIZE = 1, TARGET_SIZE = 2, FRAME_SIZE = 3, COUNT_SIZE = 3, INLINEE_SIZE = 3 };

enum { GUID_SIZE = 8, GUID_DIGITS = sizeof "18446744073709551615" };

static size_t read_count(struct hl_cursor *cursor, size_t item_size)
{
    return hl_cursor_count(cursor, hl_cursor_uleb(cursor), item_size);
}

static struct hl_text read_string(struct hl_cursor *cursor)
{
    struct hl_text name = hl_cursor_string(cursor);
    if (name.length == 0 || name.length > HL_MAX_NAME_LENGTH)
        hl_cursor_fail(cursor, "a name is empty, or longer than the limit of %d bytes",
                       HL_MAX_NAME_LENGTH);
    return name;
}

void hl_decode_name_table(struct hl_decoder *decoder, struct hl_cursor *names)
{
    bool fixed = decoder->name_flags & HL_NAMES_FIXED_WIDTH;
    decoder->names = *names;
    decoder->name_count = read_count(names, fixed ? GUID_SIZE : NAME_SIZE);
    for (size_t i = 0; i < decoder->name_count && !decoder->indexed_names && !names->failed; i++) {
        *HL_PUSH(decoder->name_offsets) = names->offset - decoder->names.offset;
        if (fixed)
            hl_cursor_bytes(names, GUID_SIZE);
        else if (decoder->name_flags & HL_NAMES_MD5)
            hl_cursor_uleb(names);
        else
            read_string(names);
    }
    if (names->failed)
        decoder->name_count = 0;
    decoder->interned = HL_NEW(const char *, decoder->name_count);
    decoder->wanted = HL_NEW(signed char, decoder->name_count);
}

void hl_decoder_free(struct hl_decoder *decoder)
{
    free(decoder->name_offsets.items);
    free(decoder->interned);
    free(decoder->interned_numbers.items);
    free(decoder->wanted);
}

/* A cursor at the name's entry in the table. */
static struct hl_cursor name_entry(const struct hl_decoder *decoder, size_t number)
{
    struct hl_cursor entry = decoder->names;
    if (decoder->indexed_names) {
        struct hl_cursor index = hl_cursor_of(
            "", decoder->indexed_names + number * HL_INDEX_NAME_SIZE, HL_INDEX_WORD, entry.error);
        hl_cursor_bytes(&entry, hl_cursor_fixed(&index, HL_INDEX_WORD));
    } else {
        entry.offset += decoder->name_offsets.items[number];
    }
    return entry;
}

static bool is_hashed(const struct hl_decoder *decoder)
{
    return decoder->name_flags & (HL_NAMES_MD5 | HL_NAMES_FIXED_WIDTH);
}

static uint64_t read_guid(const struct hl_decoder *decoder, struct hl_cursor *entry)
{
    return decoder->name_flags & HL_NAMES_FIXED_WIDTH ? hl_cursor_fixed(entry, GUID_SIZE)
                                                      : hl_cursor_uleb(entry);
}

size_t hl_decode_name_number(const struct hl_decoder *decoder, struct hl_cursor *cursor)
{
    uint64_t number = hl_cursor_uleb(cursor);
    if (number >= decoder->name_count)
        hl_cursor_fail(cursor, "name %" PRIu64 " is not among the %zu of the name table", number,
                       decoder->name_count);
    return number;
}

bool hl_decoder_wants(struct hl_decoder *decoder, struct hl_cursor *cursor, size_t name)
{
    if (cursor->failed)
        return false;
    if (decoder->wanted[name] == 0) {
        struct hl_cursor entry = name_entry(decoder, name);
        bool wanted =
            is_hashed(decoder)
                ? hl_filter_wants_guid(decoder->reader->filter, read_guid(decoder, &entry))
                : hl_filter_wants(decoder->reader->filter, read_string(&entry));
        decoder->wanted[name] = wanted ? 1 : -1;
        cursor->failed = entry.failed;
    }
    return decoder->wanted[name] > 0;
}

const char *hl_intern_name(struct hl_decoder *decoder, struct hl_cursor *cursor, size_t number)
{
    if (cursor->failed)
        return NULL;
    if (decoder->interned[number])
        return decoder->interned[number];
    char digits[GUID_DIGITS];
    struct hl_cursor entry = name_entry(decoder, number);
    struct hl_text name = {digits, 0};
    if (is_hashed(decoder))
        name.length = snprintf(digits, sizeof digits, "%" PRIu64, read_guid(decoder, &entry));
    else
        name = read_string(&entry);
    cursor->failed = entry.failed;
    if (cursor->failed)
        return NULL;
    *HL_PUSH(decoder->interned_numbers) = number;
    return decoder->interned[number] = hl_builder_name(&decoder->reader->builder, name);
}

static const char *read_name(struct hl_decoder *decoder, struct hl_cursor *cursor)
{
    return hl_intern_name(decoder, cursor, hl_decode_name_number(decoder, cursor));
}

struct hl_location hl_decode_location(struct hl_cursor *cursor)
{
    uint64_t offset = hl_cursor_uleb(cursor), discriminator = hl_cursor_uleb(cursor);
    if (offset > UINT32_MAX || discriminator > UINT32_MAX)
        hl_cursor_fail(cursor, "a location does not fit in 32 bits");
    return (struct hl_location){(uint32_t)offset, (uint32_t)discriminator};
}

static bool check_depth(struct hl_cursor *cursor, size_t depth)
{
    return depth <= HL_MAX_CONTEXT_DEPTH ||
           hl_cursor_fail(cursor, "calls are nested deeper than the limit of %d",
                          HL_MAX_CONTEXT_DEPTH);
}

static size_t read_frame_count(struct hl_cursor *cursor)
{
    size_t frames = read_count(cursor, FRAME_SIZE);
    if (frames == 0)
        hl_cursor_fail(cursor, "a context has no frames");
    return check_depth(cursor, frames) ? frames : 0;
}

size_t hl_decode_leaf(const struct hl_decoder *decoder, struct hl_cursor *cursor)
{
    size_t name = 0;
    for (size_t frames = read_frame_count(cursor); frames > 0; frames--) {
        name = hl_decode_name_number(decoder, cursor);
        hl_decode_location(cursor);
    }
    return name;
}

static struct hl_record_place descend(struct hl_decoder *decoder, struct hl_cursor *cursor,
                                      struct hl_record_place caller, struct hl_location site,
                                      const char *name)
{
    if (cursor->failed || !check_depth(cursor, caller.depth + 1))
        return (struct hl_record_place){0};
    struct hl_profile *profile = decoder->reader->builder.profile;
    struct hl_node *parent = caller.depth ? caller.node : &profile->root;
    return (struct hl_record_place){hl_profile_add_callee(profile, parent, site, name),
                                    caller.depth + 1};
}

struct hl_record_place hl_decode_context(struct hl_decoder *decoder, struct hl_cursor *cursor)
{
    struct hl_record_place place = {0};
    struct hl_location site = {0};
    for (size_t frames = read_frame_count(cursor); frames > 0; frames--) {
        place = descend(decoder, cursor, place, site, read_name(decoder, cursor));
        site = hl_decode_location(cursor);
    }
    return place;
}

struct hl_record_place hl_decode_function(struct hl_decoder *decoder, struct hl_cursor *cursor,
                                          size_t name)
{
    return descend(decoder, cursor, (struct hl_record_place){0}, (struct hl_location){0},
                   hl_intern_name(decoder, cursor, name));
}

static void read_counts(struct hl_decoder *decoder, struct hl_cursor *cursor, struct hl_node *node,
                        bool vtables)
{
    struct hl_profile_reader *reader = decoder->reader;
    for (size_t left = read_count(cursor, COUNT_SIZE); left > 0 && !cursor->failed; left--) {
        struct hl_location location = hl_decode_location(cursor);
        struct hl_count *count =
            vtables ? hl_builder_vtables(&reader->builder, node, location)
                    : hl_reader_count(reader, node, location, hl_cursor_uleb(cursor));
        for (size_t targets = read_count(cursor, TARGET_SIZE); targets > 0; targets--) {
            const char *name = read_name(decoder, cursor);
            if (!name)
                return;
            hl_builder_target(&reader->builder, node, count,
                              (struct hl_target){name, hl_cursor_uleb(cursor)});
        }
    }
}

void hl_decode_body(struct hl_decoder *decoder, struct hl_cursor *cursor,
                    struct hl_record_place place, enum hl_node_role role, uint64_t head)
{
    if (cursor->failed)
        return;
    hl_builder_record(&decoder->reader->builder, place.node, role, hl_cursor_uleb(cursor), head);
    read_counts(decoder, cursor, place.node, false);
    for (size_t left = read_count(cursor, INLINEE_SIZE); left > 0 && !cursor->failed; left--) {
        struct hl_location site = hl_decode_location(cursor);
        const char *name = read_name(decoder, cursor);
        hl_decode_body(decoder, cursor, descend(decoder, cursor, place, site, name),
                       HL_NODE_INLINEE, 0);
    }
    if (decoder->summary_flags & HL_SUMMARY_VTABLES)
        read_counts(decoder, cursor, place.node, true);
}

void hl_decode_metadata(struct hl_decoder *decoder, struct hl_cursor *cursor,
                        struct hl_record_place place, bool with_inlinees)
{
    struct hl_builder *builder = &decoder->reader->builder;
    uint32_t flags = decoder->metadata_flags;
    uint64_t checksum = flags & HL_METADATA_CHECKSUMS ? hl_cursor_uleb(cursor) : 0;
    uint64_t attributes = flags & HL_METADATA_ATTRIBUTES ? hl_cursor_uleb(cursor) : 0;
    struct hl_error cause;
    if (place.node && !hl_builder_checksum(builder, place.node, checksum, &cause))
        hl_cursor_fail(cursor, "%s", cause.message);
    if (place.node)
        place.node->attributes |= (uint32_t)attributes;

    size_t left = with_inlinees ? read_count(cursor, INLINEE_SIZE) : 0;
    for (; left > 0 && !cursor->failed && check_depth(cursor, place.depth + 1); left--) {
        struct hl_location site = hl_decode_location(cursor);
        size_t name = hl_decode_name_number(decoder, cursor);
        struct hl_record_place inlinee = {NULL, place.depth + 1};
        if (place.node && !cursor->failed && decoder->interned[name])
            inlinee.node =
                hl_profile_find_callee(builder->profile, place.node, site, decoder->interned[name]);
        hl_decode_metadata(decoder, cursor, inlinee, true);
    }
}

void hl_decode_shapes(struct hl_decoder *decoder, struct hl_cursor *cursor)
{
    size_t number = hl_decode_name_number(decoder, cursor);
    struct hl_shapes shapes = {.count = read_count(cursor, sizeof(hl_shape))};
    if (cursor->failed || (decoder->reader->filter && !decoder->interned[number])) {
        hl_cursor_bytes(cursor, shapes.count * sizeof(hl_shape));
        return;
    }
    shapes.items = HL_NEW(hl_shape, shapes.count);
    HL_EACH(shape, shapes)
        *shape = (hl_shape)hl_cursor_fixed(cursor, sizeof *shape);
    const char *name = hl_intern_name(decoder, cursor, number);
    if (name)
        hl_builder_shapes(&decoder->reader->builder, name, shapes);
    free(shapes.items);
}
