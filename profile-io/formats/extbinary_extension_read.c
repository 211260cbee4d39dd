#include "formats/extbinary_extension.h"

#include <inttypes.h>

/* The fewest bytes that each can take. */
enum { KIND_SIZE = 3, ENTRY_SIZE = 1, INLINEE_SIZE = 5 };

static void read_kinds(struct hl_extension_reader *extension, struct hl_cursor *cursor)
{
    for (size_t left = hl_cursor_count(cursor, hl_cursor_uleb(cursor), KIND_SIZE); left; left--) {
        struct hl_stored_kind *stored = HL_PUSH(extension->kinds);
        const struct hl_entry_kind *kind = hl_entry_kind_named(hl_cursor_string(cursor));
        stored->kind = kind;
        stored->numbers = hl_cursor_uleb(cursor);
        stored->has_text = hl_cursor_uleb(cursor);
        if (kind && (stored->numbers != kind->numbers || stored->has_text != kind->has_text))
            hl_cursor_fail(cursor, "entries of the kind '%s' have the wrong fields", kind->name);
    }
}

static void read_entry(const struct hl_stored_kind *stored, struct hl_builder *builder,
                       struct hl_cursor *cursor, enum hl_owner type, void *owner)
{
    struct hl_entry entry = {.kind = stored->kind};
    for (size_t i = 0; i < stored->numbers && !cursor->failed; i++)
        entry.numbers[entry.kind ? i : 0] = hl_cursor_uleb(cursor);
    if (stored->has_text)
        entry.text = hl_cursor_string(cursor);
    if (!entry.kind)
        builder->profile->unknown_entries++;
    else if (entry.kind->owner != type || (stored->has_text && !hl_is_entry_text(entry.text)))
        hl_cursor_fail(cursor, "an entry of the kind '%s' is damaged", entry.kind->name);
    else if (!cursor->failed)
        entry.kind->add(builder, owner, &entry);
}

static void read_entries(const struct hl_extension_reader *extension, struct hl_decoder *decoder,
                         struct hl_cursor *cursor, enum hl_owner type, void *owner)
{
    size_t left = hl_cursor_count(cursor, hl_cursor_uleb(cursor), ENTRY_SIZE);
    for (; left && !cursor->failed; left--) {
        uint64_t kind = hl_cursor_uleb(cursor);
        if (kind < extension->kinds.count)
            read_entry(&extension->kinds.items[kind], &decoder->reader->builder, cursor, type,
                       owner);
        else
            hl_cursor_fail(cursor, "kind %" PRIu64 " is not among the %zu of the table of kinds",
                           kind, extension->kinds.count);
    }
}

bool hl_extension_open(struct hl_extension_reader *extension, struct hl_decoder *decoder,
                       struct hl_cursor section)
{
    if (!hl_cursor_more(&section))
        return true;
    read_kinds(extension, &section);
    read_entries(extension, decoder, &section, HL_OF_PROFILE, decoder->reader->builder.profile);
    uint64_t width = extension->width = hl_cursor_uleb(&section);
    if (width == 0 || width > sizeof(uint64_t))
        return hl_cursor_fail(&section, "offsets of %" PRIu64 " bytes are not possible", width);
    extension->functions = hl_cursor_count(&section, hl_cursor_uleb(&section), width);
    extension->records = hl_cursor_count(&section, hl_cursor_uleb(&section), width);
    extension->offsets = section;
    hl_cursor_bytes(&section, (extension->functions + extension->records) * width);
    extension->content = section;
    extension->unread = section.size - section.offset;
    return !section.failed;
}

/* Sets *cursor to where the offset of this number leads.  False if it stands for none. */
static bool follow_offset(const struct hl_extension_reader *extension, size_t number,
                          struct hl_cursor *cursor)
{
    struct hl_cursor table = extension->offsets;
    hl_cursor_bytes(&table, number * extension->width);
    uint64_t offset = hl_cursor_fixed(&table, extension->width);
    *cursor = extension->content;
    if (offset)
        hl_cursor_bytes(cursor, offset - 1);
    return offset;
}

static bool charge_bytes(struct hl_extension_reader *extension, struct hl_cursor *cursor,
                         size_t start)
{
    if (cursor->offset - start > extension->unread)
        return hl_cursor_fail(cursor, "the entries overlap");
    extension->unread -= cursor->offset - start;
    return !cursor->failed;
}

/* The recursion follows nodes that exist, so it is no deeper than they are. */
static void read_node(const struct hl_extension_reader *extension, struct hl_decoder *decoder,
                      struct hl_cursor *cursor, struct hl_node *node)
{
    read_entries(extension, decoder, cursor, HL_OF_RECORD, node);
    size_t left = hl_cursor_count(cursor, hl_cursor_uleb(cursor), INLINEE_SIZE);
    for (; left && !cursor->failed; left--) {
        struct hl_location site = hl_decode_location(cursor);
        const char *name = hl_intern_name(decoder, cursor, hl_decode_name_number(decoder, cursor));
        struct hl_node *inlinee =
            name ? hl_profile_find_callee(decoder->reader->builder.profile, node, site, name)
                 : NULL;
        if (inlinee)
            read_node(extension, decoder, cursor, inlinee);
        else
            hl_cursor_fail(cursor, "there are entries for an inlinee that its record lacks");
    }
}

bool hl_extension_read_record(struct hl_extension_reader *extension, struct hl_decoder *decoder,
                              size_t number, struct hl_record_place place)
{
    struct hl_cursor cursor;
    if (number >= extension->records ||
        !follow_offset(extension, extension->functions + number, &cursor))
        return true;
    size_t start = cursor.offset;
    read_node(extension, decoder, &cursor, place.node);
    return charge_bytes(extension, &cursor, start);
}

static bool read_function(struct hl_extension_reader *extension, struct hl_decoder *decoder,
                          size_t number)
{
    struct hl_cursor cursor;
    if (number >= extension->functions || !follow_offset(extension, number, &cursor))
        return true;
    size_t start = cursor.offset;
    const char *name = hl_intern_name(decoder, &cursor, number);
    if (name)
        read_entries(extension, decoder, &cursor, HL_OF_FUNCTION,
                     hl_profile_metadata(decoder->reader->builder.profile, name));
    return charge_bytes(extension, &cursor, start);
}

bool hl_extension_read_functions(struct hl_extension_reader *extension, struct hl_decoder *decoder)
{
    bool filtered = decoder->reader->filter;
    size_t count = filtered ? decoder->interned_numbers.count : decoder->name_count;
    for (size_t i = 0; i < count; i++)
        if (!read_function(extension, decoder, filtered ? decoder->interned_numbers.items[i] : i))
            return false;
    return true;
}
