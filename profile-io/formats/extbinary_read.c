/* Reads LLVM's extensible binary format, whose definition is LLVM's
   SampleProfileReaderExtBinaryBase. extbinary.h lists the sections.

   One record is spread over several sections.  Names are stored once, in a table, and referred to
   by number.  A context is a list of such numbers and call sites, in a second table.  The record's
   counts are in the bodies, and its checksum is in the metadata.  To read "[main:2 @ f]" takes a
   piece of each.

   Every compilation of a large program opens the same profile and wants only a few functions, so
   the file is read in one of three ways:

   - Without a filter, every section is read from end to end.
   - With a filter and Hotline's index, a binary search for the GUID of each wanted function gives
     the offsets of its pieces.  The rest of the mapped file is not touched.
   - With a filter and no index, as in a file that LLVM wrote, the tables are scanned, and LLVM's
     table of offsets is used to skip the bodies that are not wanted.

   Offsets come from the file and cannot be trusted.  Each is checked by the cursor, and the bytes
   that are read through offsets are counted, so that a damaged file cannot take more than linear
   time by naming one record many times. */
#include "formats/extbinary_extension.h"

#include <inttypes.h>
#include <stdlib.h>

struct context {
    size_t offset, leaf;
    struct hl_record_place place; /* once its record has been read */
};

struct file {
    struct hl_decoder decoder;
    struct hl_profile_sections sections;
    struct hl_extension_reader extension;
    bool has_contexts;
    struct hl_cursor context_table;
    HL_ARRAY(struct context) contexts;
};

/* The first section of a type, which is empty if there is none. */
static struct hl_profile_section section_of(const struct file *file, uint64_t type)
{
    HL_EACH(section, file->sections)
        if (section->type == type)
            return *section;
    const struct hl_profile_reader *reader = file->decoder.reader;
    return (struct hl_profile_section){
        .content = hl_cursor_of(reader->input->name, reader->input->data, 0, reader->error)};
}

static struct hl_cursor at_offset(struct hl_cursor section, uint64_t offset)
{
    hl_cursor_bytes(&section, offset);
    return section;
}

/* Takes the hot count from the stored summary, which saves a pass over all counts.  If the summary
   lacks that cutoff, all counts have to be tallied, and so the filter is dropped. */
static bool read_summary(struct hl_profile_reader *reader, struct hl_cursor *cursor)
{
    enum { CUTOFF_SIZE = 3 };
    uint64_t fields[HL_SUMMARY_FIELDS] = {0};
    for (size_t i = 0; i < HL_SUMMARY_FIELDS; i++)
        fields[i] = hl_cursor_uleb(cursor);
    for (size_t left = hl_cursor_count(cursor, fields[HL_FIELD_CUTOFFS], CUTOFF_SIZE); left > 0;
         left--) {
        uint64_t share = hl_cursor_uleb(cursor), min_count = hl_cursor_uleb(cursor);
        hl_cursor_uleb(cursor);
        if (share == HL_HOT_SHARE && reader->tally) {
            reader->builder.profile->summary =
                (struct hl_summary){fields[HL_FIELD_TOTAL], fields[HL_FIELD_MAX], min_count};
            reader->tally = NULL;
        }
    }
    if (reader->tally)
        reader->filter = NULL;
    return !cursor->failed;
}

static bool read_kind(struct file *file)
{
    struct hl_decoder *decoder = &file->decoder;
    struct hl_builder *builder = &decoder->reader->builder;
    struct hl_profile_section summary = section_of(file, HL_SECTION_SUMMARY);
    struct hl_cursor properties = section_of(file, HL_SECTION_PROPERTIES).content;
    decoder->summary_flags = summary.flags;
    decoder->name_flags = section_of(file, HL_SECTION_NAMES).flags;
    decoder->metadata_flags = section_of(file, HL_SECTION_METADATA).flags;
    builder->context_sensitive = file->has_contexts = summary.flags & HL_SUMMARY_CONTEXTS;
    builder->probe_based = decoder->metadata_flags & HL_METADATA_CHECKSUMS;
    builder->hashed_names = decoder->name_flags & (HL_NAMES_MD5 | HL_NAMES_FIXED_WIDTH);
    builder->exact =
        hl_cursor_more(&properties) && (hl_cursor_uleb(&properties) & HL_PROPERTY_EXACT);
    builder->profile->partial |= summary.flags & HL_SUMMARY_PARTIAL;
    builder->profile->flow_sensitive |= summary.flags & HL_SUMMARY_FLOW_SENSITIVE;
    builder->profile->unique_suffixes |= decoder->name_flags & HL_NAMES_UNIQUE_SUFFIXES;
    file->context_table = section_of(file, HL_SECTION_CONTEXTS).content;
    return !properties.failed && read_summary(decoder->reader, &summary.content);
}

static bool scan_contexts(struct file *file)
{
    enum { CONTEXT_SIZE = 4 };
    struct hl_cursor cursor = file->context_table;
    size_t left = hl_cursor_count(&cursor, hl_cursor_uleb(&cursor), CONTEXT_SIZE);
    for (; left > 0 && !cursor.failed; left--) {
        struct context *context = HL_PUSH(file->contexts);
        context->offset = cursor.offset - file->context_table.offset;
        context->leaf = hl_decode_leaf(&file->decoder, &cursor);
    }
    return !cursor.failed;
}

/* Reads the number by which a record is known: a context's, or else a name's. */
static size_t read_record_number(struct file *file, struct hl_cursor *cursor)
{
    if (!file->has_contexts)
        return hl_decode_name_number(&file->decoder, cursor);
    uint64_t number = hl_cursor_uleb(cursor);
    if (number >= file->contexts.count)
        hl_cursor_fail(cursor, "context %" PRIu64 " is not among the %zu of the context table",
                       number, file->contexts.count);
    return number;
}

static void read_body(struct file *file, struct hl_cursor *cursor, size_t number,
                      struct hl_record_place place, uint64_t head)
{
    hl_decode_body(&file->decoder, cursor, place, HL_NODE_CONTEXT, head);
    cursor->failed = cursor->failed ||
                     !hl_extension_read_record(&file->extension, &file->decoder, number, place);
}

static void read_record(struct file *file, struct hl_cursor *cursor)
{
    uint64_t head = hl_cursor_uleb(cursor);
    size_t number = read_record_number(file, cursor);
    if (cursor->failed)
        return;
    struct context *context = file->has_contexts ? &file->contexts.items[number] : NULL;
    if (context && !context->place.node) {
        struct hl_cursor frames = at_offset(file->context_table, context->offset);
        context->place = hl_decode_context(&file->decoder, &frames);
        cursor->failed = frames.failed;
    }
    read_body(file, cursor, number,
              context ? context->place : hl_decode_function(&file->decoder, cursor, number), head);
}

static bool read_all_records(struct file *file, struct hl_cursor cursor)
{
    while (hl_cursor_more(&cursor))
        read_record(file, &cursor);
    return !cursor.failed;
}

/* Takes the bytes that were read since `start` from the budget in `unread`.  It runs out only if
   offsets lead to the same bytes more than once. */
static bool charge_bytes(size_t *unread, struct hl_cursor *cursor, size_t start)
{
    if (cursor->offset - start > *unread)
        return hl_cursor_fail(cursor, "the records overlap");
    *unread -= cursor->offset - start;
    return !cursor->failed;
}

static bool read_wanted_records(struct file *file, struct hl_cursor table, struct hl_cursor bodies)
{
    enum { ENTRY_SIZE = 2 };
    size_t unread = bodies.size - bodies.offset;
    size_t left = hl_cursor_count(&table, hl_cursor_uleb(&table), ENTRY_SIZE);
    for (; left > 0; left--) {
        size_t number = read_record_number(file, &table);
        uint64_t offset = hl_cursor_uleb(&table);
        if (table.failed)
            return false;
        size_t leaf = file->has_contexts ? file->contexts.items[number].leaf : number;
        if (!hl_decoder_wants(&file->decoder, &table, leaf))
            continue;
        struct hl_cursor body = at_offset(bodies, offset);
        size_t start = body.offset;
        read_record(file, &body);
        if (!charge_bytes(&unread, &body, start))
            return false;
    }
    return !table.failed;
}

/* A file may have several sections of bodies, each after its table of offsets. */
static bool read_bodies(struct file *file)
{
    const struct hl_cursor *table = NULL;
    size_t bytes = 0;
    HL_EACH(section, file->sections) {
        if (section->type == HL_SECTION_OFFSETS && file->decoder.reader->filter)
            table = &section->content;
        if (section->type != HL_SECTION_BODIES || !hl_cursor_more(&section->content))
            continue;
        if (!(table ? read_wanted_records(file, *table, section->content)
                    : read_all_records(file, section->content)))
            return false;
        bytes += section->content.size - section->content.offset;
        table = NULL;
    }
    const struct hl_profile_reader *reader = file->decoder.reader;
    return bytes || hl_fail(reader->error, "%s: the file has no records", reader->input->name);
}

/* Hotline's section if there is one, which has what LLVM's has and more. */
static struct hl_cursor metadata_of(const struct file *file, bool *with_inlinees)
{
    struct hl_profile_section own = section_of(file, HL_SECTION_INLINEES);
    *with_inlinees = own.type || !file->has_contexts;
    return own.type ? own.content : section_of(file, HL_SECTION_METADATA).content;
}

static bool read_metadata(struct file *file)
{
    struct hl_decoder *decoder = &file->decoder;
    const struct hl_profile *profile = decoder->reader->builder.profile;
    bool with_inlinees;
    struct hl_cursor cursor = metadata_of(file, &with_inlinees);
    while (hl_cursor_more(&cursor)) {
        size_t number = read_record_number(file, &cursor);
        struct hl_record_place place = {NULL, 1};
        if (cursor.failed)
            break;
        if (file->has_contexts)
            place = file->contexts.items[number].place;
        else if (decoder->interned[number])
            place.node = hl_profile_find_callee(profile, &profile->root, (struct hl_location){0},
                                                decoder->interned[number]);
        hl_decode_metadata(decoder, &cursor, place, with_inlinees);
    }
    return !cursor.failed;
}

static bool read_shapes_and_symbols(struct file *file)
{
    enum { ENTRY_SIZE = 2 };
    struct hl_profile_reader *reader = file->decoder.reader;
    struct hl_cursor cursor = section_of(file, HL_SECTION_SHAPES).content;
    size_t left = 0;
    if (hl_cursor_more(&cursor))
        left = hl_cursor_count(&cursor, hl_cursor_uleb(&cursor), ENTRY_SIZE);
    for (; left > 0 && !cursor.failed; left--)
        hl_decode_shapes(&file->decoder, &cursor);
    if (cursor.failed || reader->filter)
        return !cursor.failed;
    for (cursor = section_of(file, HL_SECTION_SYMBOLS).content; hl_cursor_more(&cursor);)
        hl_names_add(&reader->builder.profile->symbols, hl_cursor_string(&cursor));
    return !cursor.failed;
}

static bool read_by_scanning(struct file *file)
{
    struct hl_cursor names = section_of(file, HL_SECTION_NAMES).content;
    hl_decode_name_table(&file->decoder, &names);
    return !names.failed && (!file->has_contexts || scan_contexts(file)) && read_bodies(file) &&
           read_metadata(file) && read_shapes_and_symbols(file);
}

/* Reads the record of one entry of the index.  The cursor `entry` is just past the key. */
static bool read_indexed_record(struct file *file, struct hl_cursor *entry, size_t *unread)
{
    struct hl_decoder *decoder = &file->decoder;
    struct hl_cursor frames = at_offset(file->context_table, hl_cursor_fixed(entry, HL_INDEX_WORD));
    struct hl_cursor body = at_offset(section_of(file, HL_SECTION_BODIES).content,
                                      hl_cursor_fixed(entry, HL_INDEX_WORD));
    bool with_inlinees;
    struct hl_cursor metadata =
        at_offset(metadata_of(file, &with_inlinees), hl_cursor_fixed(entry, HL_INDEX_WORD));
    size_t starts[] = {frames.offset, body.offset, metadata.offset};

    uint64_t head = hl_cursor_uleb(&body);
    size_t number =
        file->has_contexts ? hl_cursor_uleb(&body) : hl_decode_name_number(decoder, &body);
    struct hl_record_place place = file->has_contexts ? hl_decode_context(decoder, &frames)
                                                      : hl_decode_function(decoder, &body, number);
    if (!charge_bytes(unread, &frames, starts[0]))
        return false;
    read_body(file, &body, number, place, head);
    if (!charge_bytes(unread, &body, starts[1]))
        return false;
    if (hl_cursor_more(&metadata)) {
        hl_cursor_uleb(&metadata);
        hl_decode_metadata(decoder, &metadata, place, with_inlinees);
    }
    return charge_bytes(unread, &metadata, starts[2]);
}

/* A cursor at the first entry whose key is at least `key`. */
static struct hl_cursor search_index(struct hl_cursor entries, uint32_t key)
{
    size_t low = 0, high = (entries.size - entries.offset) / HL_INDEX_RECORD_SIZE;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct hl_cursor entry = at_offset(entries, middle * HL_INDEX_RECORD_SIZE);
        if (hl_cursor_fixed(&entry, HL_INDEX_WORD) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return at_offset(entries, low * HL_INDEX_RECORD_SIZE);
}

static bool read_indexed_shapes(struct file *file, struct hl_cursor names, size_t *unread)
{
    for (size_t i = 0; i < file->decoder.interned_numbers.count; i++) {
        size_t number = file->decoder.interned_numbers.items[i];
        struct hl_cursor entry = at_offset(names, number * HL_INDEX_NAME_SIZE + HL_INDEX_WORD);
        uint64_t offset = hl_cursor_fixed(&entry, HL_INDEX_WORD);
        struct hl_cursor shapes = at_offset(section_of(file, HL_SECTION_SHAPES).content, offset);
        size_t start = shapes.offset;
        if (offset)
            hl_decode_shapes(&file->decoder, &shapes);
        if (!charge_bytes(unread, &shapes, start))
            return false;
    }
    return true;
}

/* Keys are only 32 bits, so now and then this reads a record that is not wanted. */
static bool read_by_index(struct file *file, struct hl_cursor index)
{
    struct hl_decoder *decoder = &file->decoder;
    const struct hl_profile_filter *filter = decoder->reader->filter;
    uint64_t name_count = hl_cursor_fixed(&index, HL_INDEX_WORD);
    uint64_t record_count = hl_cursor_fixed(&index, HL_INDEX_WORD);
    struct hl_cursor indexed_names = index, names = section_of(file, HL_SECTION_NAMES).content;
    decoder->indexed_names = hl_cursor_bytes(&index, name_count * HL_INDEX_NAME_SIZE);
    if (index.failed)
        return false;
    hl_decode_name_table(decoder, &names);
    if (names.failed)
        return false;
    if (name_count != decoder->name_count ||
        record_count * HL_INDEX_RECORD_SIZE != index.size - index.offset)
        return hl_cursor_fail(&index, "the index does not fit the file");

    size_t unread = decoder->reader->input->size;
    for (size_t i = 0; i < filter->guid_count; i++) {
        uint32_t key = hl_index_key(filter->guids[i]);
        if (i > 0 && key == hl_index_key(filter->guids[i - 1]))
            continue;
        struct hl_cursor entry = search_index(index, key);
        while (hl_cursor_more(&entry) && hl_cursor_fixed(&entry, HL_INDEX_WORD) == key)
            if (!read_indexed_record(file, &entry, &unread))
                return false;
    }
    return read_indexed_shapes(file, indexed_names, &unread);
}

static bool read_parts(struct hl_profile_reader *reader, struct hl_cursor cursor)
{
    enum { PART_SIZE = 2 };
    if (!reader->wants_parts || !hl_cursor_more(&cursor))
        return true;
    size_t count = hl_cursor_count(&cursor, hl_cursor_uleb(&cursor), PART_SIZE);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        char *name = hl_format("%s, part %zu", reader->input->name, i + 1);
        struct hl_input input = {name, .size = hl_cursor_uleb(&cursor)};
        input.data = hl_cursor_bytes(&cursor, input.size);
        ok = !cursor.failed && hl_reader_part(reader, &input, hl_extbinary_read);
        free(name);
    }
    return ok && !cursor.failed;
}

static bool read_sections(struct file *file, struct hl_cursor *cursor)
{
    if (!hl_profile_sections_read(&file->sections, cursor) || !read_kind(file) ||
        !hl_extension_open(&file->extension, &file->decoder,
                           section_of(file, HL_SECTION_EXTENSION).content))
        return false;
    const struct hl_profile_filter *filter = file->decoder.reader->filter;
    struct hl_profile_section index = section_of(file, HL_SECTION_INDEX);
    bool ok = filter && filter->guids && index.type ? read_by_index(file, index.content)
                                                    : read_by_scanning(file);
    return ok && hl_extension_read_functions(&file->extension, &file->decoder) &&
           read_parts(file->decoder.reader, section_of(file, HL_SECTION_PARTS).content);
}

/* The plain format is a summary, names and bodies, one after the other. */
static bool read_plain(struct file *file, struct hl_cursor *cursor)
{
    read_summary(file->decoder.reader, cursor);
    hl_decode_name_table(&file->decoder, cursor);
    if (!hl_cursor_more(cursor))
        return hl_cursor_fail(cursor, "the file has no records");
    return read_all_records(file, *cursor);
}

bool hl_extbinary_read(struct hl_profile_reader *reader)
{
    const struct hl_input *input = reader->input;
    struct hl_cursor cursor = hl_cursor_of(input->name, input->data, input->size, reader->error);
    uint64_t magic = hl_cursor_uleb(&cursor), version = hl_cursor_uleb(&cursor);
    if (version != HL_EXTBINARY_VERSION)
        return hl_cursor_fail(&cursor, "version %" PRIu64 " of the format; this Hotline reads %d",
                              version, HL_EXTBINARY_VERSION);
    struct file file = {.decoder.reader = reader};
    bool ok =
        magic == HL_EXTBINARY_MAGIC ? read_sections(&file, &cursor) : read_plain(&file, &cursor);
    hl_decoder_free(&file.decoder);
    hl_profile_sections_free(&file.sections);
    free(file.contexts.items);
    free(file.extension.kinds.items);
    return ok;
}
