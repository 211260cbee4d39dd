/* The entries of functions and records are written to memory first, because their offsets, and how
   wide those must be, come before them in the section. */
#include "formats/extbinary_extension.h"

#include "support/output.h"

#include <limits.h>
#include <stdlib.h>

static void write_kinds(FILE *stream)
{
    struct hl_entry_kinds kinds = hl_entry_kinds();
    hl_put_uleb(stream, kinds.count);
    HL_EACH(kind, kinds) {
        hl_put_string(stream, kind->name);
        hl_put_uleb(stream, kind->numbers);
        hl_put_uleb(stream, kind->has_text);
    }
}

/* This and the next return whether there was any entry. */
static bool write_entries(FILE *stream, enum hl_owner type, const void *owner)
{
    struct hl_entries entries = hl_entries_of(type, owner);
    hl_put_uleb(stream, entries.count);
    HL_EACH(entry, entries) {
        hl_put_uleb(stream, entry->kind - hl_entry_kinds().items);
        for (size_t i = 0; i < entry->kind->numbers; i++)
            hl_put_uleb(stream, entry->numbers[i]);
        if (entry->kind->has_text) {
            fwrite(entry->text.start, 1, entry->text.length, stream);
            putc('\0', stream);
        }
    }
    free(entries.items);
    return entries.count;
}

static bool write_node(FILE *stream, const struct hl_extbinary_layout *layout,
                       const struct hl_node *node)
{
    bool any = write_entries(stream, HL_OF_RECORD, node);
    struct hl_nodes inlinees = hl_node_inlinees(node);
    hl_put_uleb(stream, inlinees.count);
    HL_EACH(inlinee, inlinees) {
        hl_put_uleb(stream, (*inlinee)->site.offset);
        hl_put_uleb(stream, (*inlinee)->site.discriminator);
        hl_put_uleb(stream, layout->name_numbers[hl_name_number((*inlinee)->name)]);
        any |= write_node(stream, layout, *inlinee);
    }
    free(inlinees.items);
    return any;
}

/* Gives the offset of what was written since *end, or takes that back if it has no entry. */
static uint64_t keep_if(bool any, FILE *stream, long *end)
{
    long start = *end;
    if (any)
        *end = ftell(stream);
    else
        fseek(stream, start, SEEK_SET);
    return any ? start + 1 : 0;
}

/* Fills in the offsets, and returns the size of *content. */
static size_t write_content(const struct hl_profile *profile,
                            const struct hl_extbinary_layout *layout, uint64_t *offsets,
                            char **content)
{
    size_t size;
    long end = 0;
    FILE *stream = open_memstream(content, &size);
    for (size_t i = 0; i < layout->name_count; i++) {
        uint32_t number = hl_name_number(layout->names[i]);
        if (number < profile->metadata.count)
            offsets[i] =
                keep_if(write_entries(stream, HL_OF_FUNCTION, &profile->metadata.items[number]),
                        stream, &end);
    }
    for (size_t i = 0; i < layout->records.count; i++) {
        const struct hl_node *record = layout->records.items[i];
        size_t number =
            profile->context_sensitive ? i : layout->name_numbers[hl_name_number(record->name)];
        offsets[layout->name_count + number] =
            keep_if(write_node(stream, layout, record), stream, &end);
    }
    fclose(stream);
    return end;
}

bool hl_extension_write(const struct hl_profile *profile, const struct hl_extbinary_layout *layout,
                        FILE *stream)
{
    size_t records = profile->context_sensitive ? layout->records.count : layout->name_count;
    uint64_t *offsets = HL_NEW(uint64_t, layout->name_count + records);
    char *content;
    size_t size = write_content(profile, layout, offsets, &content), width = 1;
    while (width < sizeof size && size >> (width * CHAR_BIT))
        width++;

    write_kinds(stream);
    bool any = write_entries(stream, HL_OF_PROFILE, profile) || size;
    hl_put_uleb(stream, width);
    hl_put_uleb(stream, layout->name_count);
    hl_put_uleb(stream, records);
    for (size_t i = 0; i < layout->name_count + records; i++)
        hl_put_fixed(stream, offsets[i], width);
    fwrite(content, 1, size, stream);
    free(content);
    free(offsets);
    return any;
}
