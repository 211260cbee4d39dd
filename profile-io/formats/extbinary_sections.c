/* The container of extbinary profiles: the section table, and compression. */
#include "formats/extbinary.h"

#include "support/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

enum { COMPRESSED = 1, FIELD_SIZE = 8, ENTRY_SIZE = 4 * FIELD_SIZE, MAX_SECTIONS = 256 };

/* Real sections shrink to a half or a tenth; a bomb to a thousandth. */
enum { MAX_GROWTH = 64, GROWTH_ALLOWANCE = 1 << 20 };

static bool unpack(struct hl_profile_section *section, uint64_t *allowance)
{
    struct hl_cursor *content = &section->content;
    uint64_t size = hl_cursor_uleb(content), packed_size = hl_cursor_uleb(content);
    const Bytef *packed = hl_cursor_bytes(content, packed_size);
    if (!packed)
        return false;
    content->offset -= packed_size;
    if (size > *allowance)
        return hl_cursor_fail(content,
                              "a section would unpack to %" PRIu64
                              " bytes; the limit for all is %d times the file's size, plus 1 MiB",
                              size, MAX_GROWTH);
    *allowance -= size;
    section->unpacked = hl_reallocate(NULL, size, 1);
    uLongf got = size;
    if (uncompress((Bytef *)section->unpacked, &got, packed, packed_size) != Z_OK || got != size)
        return hl_cursor_fail(content, "a compressed section is damaged");
    section->label = hl_format("%s: offset %zu, unpacked", content->name, content->offset);
    *content = hl_cursor_of(section->label, section->unpacked, size, content->error);
    return true;
}

bool hl_profile_sections_read(struct hl_profile_sections *sections, struct hl_cursor *file)
{
    uint64_t allowance = (uint64_t)file->size * MAX_GROWTH + GROWTH_ALLOWANCE, stored = 0;
    size_t count = hl_cursor_count(file, hl_cursor_fixed(file, FIELD_SIZE), ENTRY_SIZE);
    if (count > MAX_SECTIONS)
        return hl_cursor_fail(file, "more sections than the limit of %d", MAX_SECTIONS);
    for (size_t i = 0; i < count; i++) {
        uint64_t type = hl_cursor_fixed(file, FIELD_SIZE);
        uint64_t flags = hl_cursor_fixed(file, FIELD_SIZE);
        uint64_t offset = hl_cursor_fixed(file, FIELD_SIZE);
        uint64_t size = hl_cursor_fixed(file, FIELD_SIZE);
        if (offset > file->size || size > file->size - offset)
            return hl_cursor_fail(file, "the file is cut short: a section lies beyond its end");
        if ((stored += size) > file->size)
            return hl_cursor_fail(file, "the sections overlap");
        struct hl_profile_section *section = HL_PUSH(*sections);
        *section = (struct hl_profile_section){type, flags >> 32, .content = *file};
        section->content.offset = offset;
        section->content.size = offset + size;
        if (type >= HL_SECTION_PROPERTIES && type <= HL_SECTION_PARTS &&
            section->flags != HL_OWN_SECTION_VERSION)
            return hl_cursor_fail(
                file, "written in version %" PRIu32 " of Hotline's sections; this Hotline reads %d",
                section->flags, HL_OWN_SECTION_VERSION);
        if (size && (flags & COMPRESSED) && !unpack(section, &allowance))
            return false;
    }
    return !file->failed;
}

void hl_profile_sections_free(struct hl_profile_sections *sections)
{
    HL_EACH(section, *sections) {
        free(section->unpacked);
        free(section->label);
    }
    free(sections->items);
}

/* Leaves a section as it is if that is smaller, or if a reader would take it for a bomb. */
static bool pack(struct hl_section_draft *draft)
{
    uLongf size = compressBound(draft->size);
    Bytef *packed = hl_reallocate(NULL, size, 1);
    bool worthwhile = compress(packed, &size, (const Bytef *)draft->data, draft->size) == Z_OK &&
                      size < draft->size && draft->size <= size * MAX_GROWTH;
    if (worthwhile) {
        size_t raw_size = draft->size;
        free(draft->data);
        FILE *stream = open_memstream(&draft->data, &draft->size);
        hl_put_uleb(stream, raw_size);
        hl_put_uleb(stream, size);
        fwrite(packed, 1, size, stream);
        fclose(stream);
    }
    free(packed);
    return worthwhile;
}

void hl_profile_sections_write(struct hl_section_draft *drafts, size_t count, bool compress,
                               FILE *stream)
{
    enum { MAGIC_AND_VERSION_SIZE = 10 };
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        present += drafts[i].stream != NULL;
    hl_put_uleb(stream, HL_EXTBINARY_MAGIC);
    hl_put_uleb(stream, HL_EXTBINARY_VERSION);
    hl_put_fixed(stream, present, FIELD_SIZE);

    uint64_t offset = MAGIC_AND_VERSION_SIZE + FIELD_SIZE + present * ENTRY_SIZE;
    for (struct hl_section_draft *draft = drafts; draft < drafts + count; draft++) {
        if (!draft->stream)
            continue;
        fclose(draft->stream);
        uint64_t flags = (uint64_t)draft->flags << 32 | (compress && pack(draft) ? COMPRESSED : 0);
        hl_put_fixed(stream, draft->type, FIELD_SIZE);
        hl_put_fixed(stream, flags, FIELD_SIZE);
        hl_put_fixed(stream, offset, FIELD_SIZE);
        hl_put_fixed(stream, draft->size, FIELD_SIZE);
        offset += draft->size;
    }
    for (struct hl_section_draft *draft = drafts; draft < drafts + count; draft++) {
        if (draft->size)
            fwrite(draft->data, 1, draft->size, stream);
        free(draft->data);
    }
}
