/* Reads BOLT's address translation tables, and translates addresses with them.

   BOLT reorders a function's blocks, and may move some to cold parts.  For each part it records a
   list of entries, each of which pairs a new address with an offset in the original function.  An
   address is translated through the last entry at or before it.  For example, with a block entry
   that maps 0x5010 to the offset 0x40, the address 0x5014 becomes 0x44.  As the source of a branch
   it becomes 0x40, unless that branch has an entry of its own.

   The note holds a table of hot parts and then a table of cold parts.  Every address is a ULEB128
   delta from the previous one, across both tables, and a delta wraps around to go backwards.

   The format is documented in bolt/docs/BAT.md in LLVM's source. */
#include "bolt/translation.h"

#include "binary/section.h"
#include "support/addresses.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { NOTE_TYPE = 1, NOTE_WORD = 4, HASH_SIZE = 8, MIN_PART_SIZE = 5 };

struct parser {
    struct hl_cursor *cursor;
    uint64_t address;
};

static uint64_t read_address(struct parser *parser)
{
    return parser->address += hl_cursor_uleb(parser->cursor);
}

/* An entry's value is twice its original offset, plus one for a branch.  The first `unmoved`
   entries store only that low bit, because their original offset is their offset in the part plus
   `skew`.  The others store a delta from the previous value. */
static void read_entries(struct parser *parser, struct hl_part *part, struct hl_part *function,
                         uint64_t skew)
{
    struct hl_cursor *cursor = parser->cursor;
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 1);
    size_t unmoved = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 1);
    const unsigned char *bits = hl_cursor_bytes(cursor, (unmoved + CHAR_BIT - 1) / CHAR_BIT);
    uint64_t value = 0, block_id = 0;
    for (size_t i = 0; i < count && !cursor->failed; i++) {
        uint64_t previous = parser->address, address = read_address(parser);
        if (address < previous)
            hl_cursor_fail(cursor, "a function's addresses are out of order");
        if (i < unmoved)
            value = (address - part->address + skew) * 2 + (bits[i / CHAR_BIT] >> i % CHAR_BIT & 1);
        else
            value += hl_cursor_sleb(cursor);
        struct hl_translation_entry entry = {address, (uint32_t)value / 2, value % 2 == 0};
        *HL_PUSH(part->entries) = entry;
        if (!entry.is_block)
            continue;
        uint64_t hash = hl_cursor_fixed(cursor, HASH_SIZE);
        block_id += hl_cursor_uleb(cursor);
        bool made_by_bolt = !block_id && !hash && entry.original;
        if (!made_by_bolt)
            *HL_PUSH(function->blocks) = (struct hl_original_block){entry.original, block_id, hash};
    }
}

static void read_hot_parts(struct parser *parser, struct hl_translation *translation)
{
    struct hl_cursor *cursor = parser->cursor;
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), MIN_PART_SIZE + HASH_SIZE);
    for (size_t i = 0; i < count && !cursor->failed; i++) {
        struct hl_part *part = HL_PUSH(*translation);
        part->address = part->function = read_address(parser);
        part->hash = hl_cursor_fixed(cursor, HASH_SIZE);
        part->block_count = hl_cursor_uleb(cursor);
        size_t entry_point_count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 1);
        read_entries(parser, part, part, 0);
        for (uint32_t offset = 0; entry_point_count--;) {
            offset += hl_cursor_uleb(cursor);
            *HL_PUSH(part->secondary_entry_points) = offset;
        }
    }
}

static void read_cold_parts(struct parser *parser, struct hl_translation *translation)
{
    struct hl_cursor *cursor = parser->cursor;
    size_t hot_count = translation->count, hot = 0;
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), MIN_PART_SIZE);
    for (size_t i = 0; i < count && !cursor->failed; i++) {
        uint64_t address = read_address(parser);
        hot += hl_cursor_uleb(cursor);
        if (hot >= hot_count) {
            hl_cursor_fail(cursor, "a cold part belongs to function %zu of %zu", hot, hot_count);
            return;
        }
        struct hl_part *part = HL_PUSH(*translation), *function = &translation->items[hot];
        *part = (struct hl_part){address, .function = function->address};
        read_entries(parser, part, function, hl_cursor_uleb(cursor));
    }
}

bool hl_translation_parse(struct hl_translation *translation, struct hl_cursor *cursor)
{
    struct parser parser = {cursor, 0};
    translation->present = true;
    read_hot_parts(&parser, translation);
    read_cold_parts(&parser, translation);
    HL_EACH(part, *translation)
        HL_SORT(part->blocks, hl_compare_addresses);
    HL_SORT(*translation, hl_compare_addresses);
    return !cursor->failed;
}

static void read_note_header(struct hl_cursor *cursor)
{
    static const char owner[] = "BOLT";
    size_t owner_size = hl_cursor_fixed(cursor, NOTE_WORD);
    size_t size = hl_cursor_fixed(cursor, NOTE_WORD);
    uint64_t type = hl_cursor_fixed(cursor, NOTE_WORD);
    const char *name = hl_cursor_bytes(cursor, roundup(owner_size, NOTE_WORD));
    if (name &&
        (type != NOTE_TYPE || owner_size != sizeof owner || strncmp(name, owner, owner_size) != 0))
        hl_cursor_fail(cursor, "this is not BOLT's note");
    cursor->size = cursor->offset + hl_cursor_count(cursor, size, 1);
}

bool hl_translation_read(struct hl_translation *translation, const struct hl_binary *binary,
                         struct hl_error *error)
{
    const struct hl_binary *holder = hl_binary_with_section(binary, HL_TRANSLATION_SECTION);
    if (!holder)
        return true;
    char *label = hl_format("%s(%s)", holder->path, HL_TRANSLATION_SECTION);
    Elf_Scn *section = hl_section_next(holder->elf, NULL, HL_TRANSLATION_SECTION);
    struct hl_cursor cursor = hl_section_cursor(section, label, error);
    read_note_header(&cursor);
    if (hl_translation_parse(translation, &cursor) && hl_cursor_more(&cursor))
        hl_cursor_fail(&cursor,
                       "the tables end early; another version of BOLT may have written them");
    free(label);
    return !cursor.failed;
}

void hl_translation_free(struct hl_translation *translation)
{
    HL_EACH(part, *translation) {
        free(part->entries.items);
        free(part->blocks.items);
        free(part->secondary_entry_points.items);
    }
    free(translation->items);
    *translation = (struct hl_translation){0};
}

const struct hl_part *hl_translation_part(const struct hl_translation *translation,
                                          uint64_t address)
{
    return HL_ITEM_AT(*translation, address);
}

uint64_t hl_translate(const struct hl_part *part, uint64_t address, bool is_source)
{
    size_t after = HL_COUNT_UP_TO(part->entries, address);
    if (!after)
        return address - part->address;
    const struct hl_translation_entry *entry = &part->entries.items[after - 1];
    return entry->original + (is_source ? 0 : address - entry->address);
}

const struct hl_original_block *hl_original_block(const struct hl_part *function, uint64_t offset)
{
    size_t after = HL_COUNT_UP_TO(function->blocks, offset);
    return after ? &function->blocks.items[after - 1] : NULL;
}
