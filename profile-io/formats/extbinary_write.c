/* Writes extbinary profiles, in the layout that extbinary.h describes.

   A first pass over the profile collects the names that are used and finds which optional parts are
   needed.  A second pass writes the records.  Each record has a piece in several sections, so all
   sections are built side by side in memory streams, and the offsets of the pieces are noted for
   the index.  The table of sections is written last, when their sizes are known.  Names and records
   are sorted, so equal profiles give equal bytes. */
#include "formats/extbinary.h"

#include "formats/extbinary_extension.h"
#include "support/output.h"

#include <stdlib.h>
#include <string.h>

/* In the order that LLVM needs to read them. */
enum part {
    SUMMARY,
    NAMES,
    CONTEXTS,
    OFFSETS,
    BODIES,
    SYMBOLS,
    METADATA,
    PROPERTIES,
    SHAPES,
    INLINEES,
    INDEX,
    EXTENSION,
    PARTS_OF_SUM,
    PARTS
};

struct indexed_name {
    uint64_t name, shapes;
};

struct indexed_record {
    uint64_t key, context, body, metadata;
};

struct writer {
    const struct hl_profile *profile;
    struct hl_section_draft parts[PARTS];
    uint32_t *numbers; /* by the profile's name number: the file's */
    HL_ARRAY(const char *) names;
    uint32_t attributes; /* of all nodes */
    bool has_vtables, has_inlinees;
    HL_ARRAY(struct indexed_name) indexed_names;
    HL_ARRAY(struct indexed_record) indexed_records;
};

static FILE *start(struct writer *writer, enum part part, uint64_t type, uint32_t flags)
{
    struct hl_section_draft *draft = &writer->parts[part];
    *draft = (struct hl_section_draft){.type = type, .flags = flags};
    return draft->stream = open_memstream(&draft->data, &draft->size);
}

static uint64_t position(const struct writer *writer, enum part part)
{
    return writer->parts[part].stream ? ftell(writer->parts[part].stream) : 0;
}

static void use_name(struct writer *writer, const char *name)
{
    if (!writer->numbers[hl_name_number(name)])
        *HL_PUSH(writer->names) = name;
    writer->numbers[hl_name_number(name)] = 1;
}

static void use_targets(struct writer *writer, struct hl_counts counts)
{
    HL_EACH(count, counts)
        HL_EACH(target, count->targets)
            use_name(writer, target->name);
}

static void survey(struct writer *writer, const char *const *shaped)
{
    const struct hl_node *root = &writer->profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        if (node->role != HL_NODE_PATH || node->callees.count)
            use_name(writer, node->name);
        use_targets(writer, node->counts);
        use_targets(writer, node->vtables);
        writer->attributes |= node->attributes;
        writer->has_vtables |= node->vtables.count > 0;
        writer->has_inlinees |= node->role == HL_NODE_INLINEE;
    }
    while (*shaped)
        use_name(writer, *shaped++);
    const char **with_entries = hl_names_with_entries(writer->profile);
    for (const char **name = with_entries; *name; name++)
        use_name(writer, *name);
    free(with_entries);
    HL_SORT(writer->names, hl_name_pointer_compare);
    for (size_t i = 0; i < writer->names.count; i++)
        writer->numbers[hl_name_number(writer->names.items[i])] = i;
}

static void write_summary(struct writer *writer)
{
    const struct hl_profile *profile = writer->profile;
    uint32_t flags = (profile->partial ? HL_SUMMARY_PARTIAL : 0) |
                     (profile->context_sensitive ? HL_SUMMARY_CONTEXTS : 0) |
                     (profile->flow_sensitive ? HL_SUMMARY_FLOW_SENSITIVE : 0) |
                     (writer->attributes & HL_SHOULD_BE_INLINED ? HL_SUMMARY_PREINLINED : 0) |
                     (writer->has_vtables ? HL_SUMMARY_VTABLES : 0);
    FILE *stream = start(writer, SUMMARY, HL_SECTION_SUMMARY, flags);
    struct hl_stored_summary summary = hl_stored_summary_of(profile);
    for (size_t i = 0; i < HL_LENGTH(summary.fields); i++)
        hl_put_uleb(stream, summary.fields[i]);
    for (size_t i = 0; i < HL_LENGTH(summary.cutoffs); i++) {
        hl_put_uleb(stream, summary.cutoffs[i].share);
        hl_put_uleb(stream, summary.cutoffs[i].min_count);
        hl_put_uleb(stream, summary.cutoffs[i].counts);
    }
}

static void write_names(struct writer *writer)
{
    const struct hl_profile *profile = writer->profile;
    uint32_t flags = (profile->hashed_names ? HL_NAMES_MD5 | HL_NAMES_FIXED_WIDTH : 0) |
                     (profile->unique_suffixes ? HL_NAMES_UNIQUE_SUFFIXES : 0);
    FILE *stream = start(writer, NAMES, HL_SECTION_NAMES, flags);
    hl_put_uleb(stream, writer->names.count);
    HL_EACH(name, writer->names) {
        HL_PUSH(writer->indexed_names)->name = position(writer, NAMES);
        if (strstr(*name, ".__uniq."))
            writer->parts[NAMES].flags |= HL_NAMES_UNIQUE_SUFFIXES;
        if (profile->hashed_names)
            hl_put_fixed(stream, strtoull(*name, NULL, 10), sizeof(uint64_t));
        else
            hl_put_string(stream, *name);
    }
}

static void put_name(const struct writer *writer, FILE *stream, const char *name)
{
    hl_put_uleb(stream, writer->numbers[hl_name_number(name)]);
}

static void put_location(FILE *stream, struct hl_location location)
{
    hl_put_uleb(stream, location.offset);
    hl_put_uleb(stream, location.discriminator);
}

static void write_counts(const struct writer *writer, FILE *stream, struct hl_counts counts,
                         bool with_counts)
{
    hl_put_uleb(stream, counts.count);
    HL_EACH(count, counts) {
        put_location(stream, count->location);
        if (with_counts)
            hl_put_uleb(stream, count->count);
        struct hl_targets targets = hl_hottest_targets(count);
        hl_put_uleb(stream, targets.count);
        HL_EACH(target, targets) {
            put_name(writer, stream, target->name);
            hl_put_uleb(stream, target->count);
        }
        free(targets.items);
    }
}

typedef void record_writer(const struct writer *, FILE *, const struct hl_node *);

static void write_inlinees(const struct writer *writer, FILE *stream, const struct hl_node *node,
                           record_writer *write)
{
    struct hl_nodes inlinees = hl_node_inlinees(node);
    hl_put_uleb(stream, inlinees.count);
    HL_EACH(inlinee, inlinees) {
        put_location(stream, (*inlinee)->site);
        put_name(writer, stream, (*inlinee)->name);
        write(writer, stream, *inlinee);
    }
    free(inlinees.items);
}

static void write_body(const struct writer *writer, FILE *stream, const struct hl_node *node)
{
    hl_put_uleb(stream, node->total);
    write_counts(writer, stream, node->counts, true);
    write_inlinees(writer, stream, node, write_body);
    if (writer->has_vtables)
        write_counts(writer, stream, node->vtables, false);
}

static void write_metadata(const struct writer *writer, FILE *stream, const struct hl_node *node)
{
    if (writer->profile->probe_based)
        hl_put_uleb(stream, node->checksum);
    if (writer->attributes)
        hl_put_uleb(stream, node->attributes);
    if (!writer->profile->context_sensitive || stream == writer->parts[INLINEES].stream)
        write_inlinees(writer, stream, node, write_metadata);
}

static void write_context(const struct writer *writer, FILE *stream, const struct hl_node *record)
{
    struct hl_nodes frames = hl_node_context(record);
    hl_put_uleb(stream, frames.count);
    HL_EACH(frame, frames) {
        put_name(writer, stream, (*frame)->name);
        put_location(stream, *frame == record ? (struct hl_location){0} : frame[1]->site);
    }
    free(frames.items);
}

static void write_record(struct writer *writer, const struct hl_node *record, size_t number)
{
    const struct hl_section_draft *parts = writer->parts;
    *HL_PUSH(writer->indexed_records) = (struct indexed_record){
        hl_index_key(hl_filter_guid(hl_text_of(record->name))), position(writer, CONTEXTS),
        position(writer, BODIES), position(writer, parts[INLINEES].stream ? INLINEES : METADATA)};
    if (writer->profile->context_sensitive)
        write_context(writer, parts[CONTEXTS].stream, record);
    else
        number = writer->numbers[hl_name_number(record->name)];

    hl_put_uleb(parts[OFFSETS].stream, number);
    hl_put_uleb(parts[OFFSETS].stream, position(writer, BODIES));
    hl_put_uleb(parts[BODIES].stream, record->head);
    hl_put_uleb(parts[BODIES].stream, number);
    write_body(writer, parts[BODIES].stream, record);
    FILE *const metadata[] = {parts[METADATA].stream, parts[INLINEES].stream};
    for (size_t i = 0; i < HL_LENGTH(metadata) && metadata[i]; i++) {
        hl_put_uleb(metadata[i], number);
        write_metadata(writer, metadata[i], record);
    }
}

static void write_extension(struct writer *writer, struct hl_nodes records)
{
    struct hl_extbinary_layout layout = {writer->names.items, writer->names.count, writer->numbers,
                                         records};
    FILE *stream = start(writer, EXTENSION, HL_SECTION_EXTENSION, HL_OWN_SECTION_VERSION);
    if (hl_extension_write(writer->profile, &layout, stream))
        return;
    fclose(stream);
    free(writer->parts[EXTENSION].data);
    writer->parts[EXTENSION] = (struct hl_section_draft){0};
}

static void write_records(struct writer *writer)
{
    bool contexts = writer->profile->context_sensitive;
    uint32_t metadata = (writer->profile->probe_based ? HL_METADATA_CHECKSUMS : 0) |
                        (writer->attributes ? HL_METADATA_ATTRIBUTES : 0);
    struct hl_nodes records = hl_profile_records(writer->profile);
    hl_put_uleb(start(writer, CONTEXTS, HL_SECTION_CONTEXTS, 0), contexts ? records.count : 0);
    hl_put_uleb(start(writer, OFFSETS, HL_SECTION_OFFSETS, contexts ? HL_OFFSETS_ORDERED : 0),
                records.count);
    start(writer, BODIES, HL_SECTION_BODIES, 0);
    if (metadata)
        start(writer, METADATA, HL_SECTION_METADATA, metadata);
    if (metadata && contexts && writer->has_inlinees)
        start(writer, INLINEES, HL_SECTION_INLINEES, HL_OWN_SECTION_VERSION);
    for (size_t i = 0; i < records.count; i++)
        write_record(writer, records.items[i], i);
    write_extension(writer, records);
    free(records.items);
}

static void write_symbols(struct writer *writer)
{
    HL_ARRAY(const char *) symbols = {0};
    HL_EACH(symbol, writer->profile->symbols)
        *HL_PUSH(symbols) = *symbol;
    HL_SORT(symbols, hl_name_pointer_compare);
    FILE *stream = start(writer, SYMBOLS, HL_SECTION_SYMBOLS, 0);
    HL_EACH(symbol, symbols)
        hl_put_string(stream, *symbol);
    free(symbols.items);
}

static void write_shapes(struct writer *writer, const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    FILE *stream = start(writer, SHAPES, HL_SECTION_SHAPES, HL_OWN_SECTION_VERSION);
    hl_put_uleb(stream, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t number = writer->numbers[hl_name_number(names[i])];
        writer->indexed_names.items[number].shapes = position(writer, SHAPES);
        struct hl_shapes shapes = hl_profile_shapes(writer->profile, names[i]);
        hl_put_uleb(stream, number);
        hl_put_uleb(stream, shapes.count);
        HL_EACH(shape, shapes)
            hl_put_fixed(stream, *shape, sizeof *shape);
    }
}

static void write_parts_of_sum(struct writer *writer)
{
    FILE *stream = start(writer, PARTS_OF_SUM, HL_SECTION_PARTS, HL_OWN_SECTION_VERSION);
    hl_put_uleb(stream, writer->profile->parts.count);
    HL_EACH(part, writer->profile->parts) {
        char *data;
        size_t size;
        FILE *file = open_memstream(&data, &size);
        hl_extbinary_write(*part, false, file);
        fclose(file);
        hl_put_uleb(stream, size);
        fwrite(data, 1, size, stream);
        free(data);
    }
}

static int by_key(const void *left, const void *right)
{
    const struct indexed_record *a = left, *b = right;
    return a->key != b->key ? HL_COMPARE(a->key, b->key) : HL_COMPARE(a->body, b->body);
}

static void write_index(struct writer *writer)
{
    for (enum part part = 0; part < PARTS; part++)
        if (position(writer, part) > UINT32_MAX)
            return; /* The index has 32-bit offsets.  Readers fall back on LLVM's table. */
    FILE *stream = start(writer, INDEX, HL_SECTION_INDEX, HL_OWN_SECTION_VERSION);
    hl_put_fixed(stream, writer->indexed_names.count, HL_INDEX_WORD);
    hl_put_fixed(stream, writer->indexed_records.count, HL_INDEX_WORD);
    HL_EACH(name, writer->indexed_names) {
        hl_put_fixed(stream, name->name, HL_INDEX_WORD);
        hl_put_fixed(stream, name->shapes, HL_INDEX_WORD);
    }
    HL_SORT(writer->indexed_records, by_key);
    HL_EACH(record, writer->indexed_records) {
        hl_put_fixed(stream, record->key, HL_INDEX_WORD);
        hl_put_fixed(stream, record->context, HL_INDEX_WORD);
        hl_put_fixed(stream, record->body, HL_INDEX_WORD);
        hl_put_fixed(stream, record->metadata, HL_INDEX_WORD);
    }
}

void hl_extbinary_write(const struct hl_profile *profile, bool compress, FILE *stream)
{
    struct writer writer = {profile, .numbers = HL_NEW(uint32_t, profile->names.count)};
    const char **shaped = hl_profile_shaped_names(profile);
    survey(&writer, shaped);
    write_summary(&writer);
    write_names(&writer);
    write_records(&writer);
    write_symbols(&writer);
    hl_put_uleb(start(&writer, PROPERTIES, HL_SECTION_PROPERTIES, HL_OWN_SECTION_VERSION),
                profile->exact ? HL_PROPERTY_EXACT : 0);
    write_shapes(&writer, shaped);
    if (!compress)
        write_index(&writer);
    if (profile->parts.count)
        write_parts_of_sum(&writer);
    hl_profile_sections_write(writer.parts, PARTS, compress, stream);
    free(shaped);
    free(writer.numbers);
    free(writer.names.items);
    free(writer.indexed_names.items);
    free(writer.indexed_records.items);
}
