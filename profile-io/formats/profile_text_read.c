/* Reads text profiles.  A line at column 0 starts a record, and the indentation of each later line
   says which of the open records, nested in one another, it belongs to.  A record that the filter
   skips is checked and tallied like any other, but has no node. */
#include "formats/profile_text.h"

#include "model/extension.h"
#include "support/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    struct hl_profile_reader *reader;
    struct hl_builder *builder;
    struct hl_lines lines;
    HL_ARRAY(struct hl_node *) open; /* outermost first */
    size_t callers;                  /* frames in the context above open[0] */
    size_t metadata_depth;           /* of the line before, if that was metadata */
    bool has_checksum;               /* of open[0] */
    HL_ARRAY(struct hl_target) targets;
    HL_ARRAY(size_t) target_slots; /* by name number: where it may be in `targets` */
};

#define FAIL(parser, ...) hl_lines_fail(&(parser)->lines, (parser)->reader->error, __VA_ARGS__)

static bool take_character(struct hl_text *text, char wanted)
{
    if (text->length == 0 || text->start[0] != wanted)
        return false;
    text->start++, text->length--;
    return true;
}

static size_t take_spaces(struct hl_text *text)
{
    size_t spaces = 0;
    while (take_character(text, ' '))
        spaces++;
    return spaces;
}

/* Splits off what follows the last colon. */
static bool take_last_field(struct hl_text *text, struct hl_text *field)
{
    const char *colon = memrchr(text->start, ':', text->length);
    if (!colon)
        return false;
    *field = (struct hl_text){colon + 1, text->start + text->length - colon - 1};
    text->length -= field->length + 1;
    return true;
}

static bool take_last_number(struct hl_text *text, uint64_t *value)
{
    struct hl_text field;
    return take_last_field(text, &field) && hl_text_to_decimal(field, value);
}

static bool take_location(struct hl_text *text, uint64_t max_plain, struct hl_location *location)
{
    uint64_t offset, discriminator = 0;
    if (!hl_text_take_decimal(text, &offset))
        return false;
    if (take_character(text, '.') ? !hl_text_take_decimal(text, &discriminator)
                                  : offset > max_plain)
        return false;
    *location = (struct hl_location){(uint32_t)offset, (uint32_t)discriminator};
    return offset <= UINT32_MAX && discriminator <= UINT32_MAX;
}

static bool check_name(struct parser *parser, struct hl_text name)
{
    if (name.length > HL_MAX_NAME_LENGTH)
        return FAIL(parser, "a name is longer than the limit of %d bytes", HL_MAX_NAME_LENGTH);
    return name.length || FAIL(parser, "a name is missing");
}

static bool check_depth(struct parser *parser)
{
    return parser->callers + parser->open.count < HL_MAX_CONTEXT_DEPTH ||
           FAIL(parser, "calls are nested deeper than the limit of %d", HL_MAX_CONTEXT_DEPTH);
}

/* Moves *node to its callee, unless it is NULL. */
static bool descend(struct parser *parser, struct hl_node **node, struct hl_location site,
                    struct hl_text name)
{
    if (!check_name(parser, name) || !check_depth(parser))
        return false;
    if (*node)
        *node = hl_profile_add_callee(parser->builder->profile, *node, site,
                                      hl_builder_name(parser->builder, name));
    return true;
}

/* Follows "main:3 @ step:1.2 @ ", the callers in a context. */
static bool follow_callers(struct parser *parser, struct hl_text callers, struct hl_node **node,
                           struct hl_location *site)
{
    for (struct hl_text frame, field; hl_text_take_until(&callers, " @ ", &frame);
         parser->callers++) {
        struct hl_location call;
        if (!take_last_field(&frame, &field) || !take_location(&field, UINT32_MAX, &call) ||
            field.length)
            return FAIL(parser, "expected 'CALLER:OFFSET[.DISCRIMINATOR] @ ' in the context");
        if (!descend(parser, node, *site, frame))
            return false;
        *site = call;
    }
    return true;
}

/* Leaves only the function of "[main:3 @ step]".  A plain name has no callers. */
static bool take_callers(struct hl_text *name, struct hl_text *callers)
{
    bool is_context = take_character(name, '[');
    *callers = (struct hl_text){name->start, 0};
    if (!is_context)
        return true;
    if (name->length == 0 || name->start[--name->length] != ']')
        return false;
    for (struct hl_text frame; hl_text_take_until(name, " @ ", &frame);)
        callers->length = name->start - callers->start;
    return true;
}

static bool read_header(struct parser *parser, struct hl_text name)
{
    struct hl_builder *builder = parser->builder;
    uint64_t total, head;
    if (!take_last_number(&name, &head) || !take_last_number(&name, &total))
        return FAIL(parser, "expected 'FUNCTION:TOTAL:ENTRIES', as in a sample profile");

    struct hl_text callers;
    builder->context_sensitive |= name.length && name.start[0] == '[';
    if (!take_callers(&name, &callers))
        return FAIL(parser, "the context has no closing ']'");

    struct hl_node *node =
        hl_filter_wants(parser->reader->filter, name) ? &builder->profile->root : NULL;
    struct hl_location site = {0};
    parser->open.count = parser->callers = parser->metadata_depth = 0;
    parser->has_checksum = false;
    if (!follow_callers(parser, callers, &node, &site) || !descend(parser, &node, site, name))
        return false;
    if (node)
        hl_builder_record(builder, node, HL_NODE_CONTEXT, total, head);
    *HL_PUSH(parser->open) = node;
    return true;
}

/* A name may hold colons and spaces, so it runs to the first colon that a whole number follows. */
static bool take_target(struct hl_text *text, struct hl_text *name, uint64_t *count)
{
    const char *end = text->start + text->length;
    for (const char *colon = text->start; (colon = memchr(colon, ':', end - colon)); colon++) {
        struct hl_text rest = {colon + 1, end - colon - 1};
        if (hl_text_take_decimal(&rest, count) && (rest.length == 0 || take_spaces(&rest))) {
            *name = (struct hl_text){text->start, colon - text->start};
            *text = rest;
            return true;
        }
    }
    return false;
}

/* As in LLVM, a target that one line repeats keeps its last count. */
static void remember_target(struct parser *parser, struct hl_target target)
{
    uint32_t number = hl_name_number(target.name);
    while (parser->target_slots.count <= number)
        (void)HL_PUSH(parser->target_slots);
    size_t *slot = &parser->target_slots.items[number];
    if (*slot < parser->targets.count && parser->targets.items[*slot].name == target.name) {
        parser->targets.items[*slot] = target;
        return;
    }
    *slot = parser->targets.count;
    *HL_PUSH(parser->targets) = target;
}

static bool read_targets(struct parser *parser, struct hl_text text, struct hl_node *node,
                         struct hl_count *count)
{
    parser->targets.count = 0;
    take_spaces(&text);
    while (text.length) {
        struct hl_text name;
        uint64_t calls;
        if (!take_target(&text, &name, &calls))
            return FAIL(parser, "expected 'TARGET:COUNT'");
        if (!check_name(parser, name))
            return false;
        if (node)
            remember_target(parser,
                            (struct hl_target){hl_builder_name(parser->builder, name), calls});
    }
    HL_EACH(target, parser->targets)
        hl_builder_target(parser->builder, node, count, *target);
    return true;
}

static bool read_inlinee(struct parser *parser, struct hl_text name, struct hl_node *node,
                         struct hl_location site)
{
    uint64_t total;
    if (!take_last_number(&name, &total) || take_spaces(&name))
        return FAIL(parser, "expected a count of at most 64 bits, or 'INLINEE:TOTAL'");
    if (!descend(parser, &node, site, name))
        return false;
    if (node)
        hl_builder_record(parser->builder, node, HL_NODE_INLINEE, total, 0);
    *HL_PUSH(parser->open) = node;
    return true;
}

static bool read_located_line(struct parser *parser, struct hl_text line, struct hl_node *node)
{
    struct hl_builder *builder = parser->builder;
    struct hl_location location;
    if (!take_location(&line, HL_MAX_PLAIN_OFFSET, &location) || !take_character(&line, ':') ||
        !take_character(&line, ' '))
        return FAIL(parser, "expected 'OFFSET[.DISCRIMINATOR]: COUNT', with an offset of 0 to %d",
                    HL_MAX_PLAIN_OFFSET);

    struct hl_text rest = line;
    uint64_t count;
    if (hl_text_take_decimal(&rest, &count) && (rest.length == 0 || rest.start[0] == ' ')) {
        struct hl_count *sum = hl_reader_count(parser->reader, node, location, count);
        return rest.length == 0 || read_targets(parser, rest, node, sum);
    }
    if (hl_text_take_prefix(&line, "vtables "))
        return read_targets(parser, line, node,
                            node ? hl_builder_vtables(builder, node, location) : NULL);
    return read_inlinee(parser, line, node, location);
}

static bool read_metadata(struct parser *parser, struct hl_text line, struct hl_node *node)
{
    struct hl_error cause;
    uint64_t value;
    if (hl_text_take_prefix(&line, "!CFGChecksum:")) {
        if (!hl_text_to_decimal(hl_text_trim(line), &value))
            return FAIL(parser, "expected a checksum of at most 64 bits");
        parser->builder->probe_based = true;
        parser->has_checksum |= parser->open.count == 1;
        return !node || hl_builder_checksum(parser->builder, node, value, &cause) ||
               FAIL(parser, "%s", cause.message);
    }
    if (hl_text_take_prefix(&line, "!Attributes:")) {
        if (!hl_text_to_decimal(hl_text_trim(line), &value) || value > UINT32_MAX)
            return FAIL(parser, "expected attributes of at most 32 bits");
        if (node)
            node->attributes |= (uint32_t)value;
        return true;
    }
    return hl_text_is(line, "!Flat") ||
           FAIL(parser, "expected '!CFGChecksum: N', '!Attributes: N' or '!Flat'");
}

static bool read_body_line(struct parser *parser, struct hl_text line, size_t depth)
{
    if (parser->open.count == 0)
        return FAIL(parser, "expected 'FUNCTION:TOTAL:ENTRIES' before any indented line");
    if (depth < parser->open.count)
        parser->open.count = depth;
    struct hl_node *node = parser->open.items[parser->open.count - 1];
    if (line.start[0] == '!') {
        parser->metadata_depth = depth;
        return read_metadata(parser, line, node);
    }
    if (parser->metadata_depth == depth)
        return FAIL(parser, "a count follows its record's metadata");
    parser->metadata_depth = 0;
    return read_located_line(parser, line, node);
}

static bool wants_function(const struct parser *parser, struct hl_text name)
{
    return hl_filter_wants(parser->reader->filter, name) ||
           hl_names_find(&parser->builder->profile->names, name);
}

static bool read_shapes(struct parser *parser, struct hl_text name)
{
    struct hl_text digits;
    if (!hl_text_take_until(&name, " ", &digits) || digits.length % HL_DIGITS_PER_SHAPE)
        return FAIL(parser, "expected 'shapes HEX FUNCTION', with four digits for each probe");
    if (!check_name(parser, name))
        return false;
    if (!wants_function(parser, name))
        return true;

    struct hl_shapes shapes = {.count = digits.length / HL_DIGITS_PER_SHAPE};
    shapes.items = HL_NEW(hl_shape, shapes.count);
    bool ok = true;
    for (size_t i = 0; ok && i < shapes.count; i++) {
        struct hl_text group = {digits.start + i * HL_DIGITS_PER_SHAPE, HL_DIGITS_PER_SHAPE};
        uint64_t shape = 0;
        ok = hl_text_take_hex(&group, &shape) && group.length == 0;
        shapes.items[i] = (hl_shape)shape;
    }
    if (ok)
        hl_builder_shapes(parser->builder, hl_builder_name(parser->builder, name), shapes);
    free(shapes.items);
    return ok || FAIL(parser, "a shape is not hexadecimal");
}

/* What follows the numbers, be it the entry's text or a function's name, goes into `text`. */
static bool parse_operands(struct hl_text line, struct hl_entry *entry)
{
    const struct hl_entry_kind *kind = entry->kind;
    for (size_t i = 0; i < kind->numbers; i++)
        if (!hl_text_take_decimal(&line, &entry->numbers[i]) ||
            (line.length && !take_spaces(&line)))
            return false;
    entry->text = line;
    return kind->has_text ? hl_is_entry_text(line) : !line.length || kind->owner == HL_OF_FUNCTION;
}

static bool read_entry(struct parser *parser, struct hl_text line, size_t depth)
{
    struct hl_builder *builder = parser->builder;
    struct hl_text name = line, operands = line;
    if (!hl_text_take_until(&operands, " ", &name))
        operands.length = 0;
    struct hl_entry entry = {.kind = hl_entry_kind_named(name)};
    if (!entry.kind) {
        builder->profile->unknown_entries++;
        return true;
    }
    if (!parse_operands(operands, &entry))
        return FAIL(parser, "expected '%s%s'", entry.kind->name, entry.kind->operands);

    void *owner = builder->profile;
    if (entry.kind->owner == HL_OF_RECORD) {
        if (depth == 0 || parser->open.count == 0)
            return FAIL(parser, "'%s' belongs in a record, indented like its counts",
                        entry.kind->name);
        owner = parser->open.items[(depth < parser->open.count ? depth : parser->open.count) - 1];
    } else if (entry.kind->owner == HL_OF_FUNCTION) {
        if (!check_name(parser, entry.text))
            return false;
        owner = wants_function(parser, entry.text)
                    ? hl_profile_metadata(builder->profile, hl_builder_name(builder, entry.text))
                    : NULL;
    }
    if (owner)
        entry.kind->add(builder, owner, &entry);
    return true;
}

static bool read_comment(struct parser *parser, struct hl_text line, size_t depth)
{
    uint64_t version;
    if (!hl_text_take_prefix(&line, HL_TEXT_PROFILE_COMMENT) ||
        !hl_text_take_decimal(&line, &version) || !hl_text_take_prefix(&line, ": "))
        return true;
    if (version != HL_TEXT_PROFILE_VERSION)
        return FAIL(parser, "written in version %" PRIu64 " of the format; this Hotline reads %d",
                    version, HL_TEXT_PROFILE_VERSION);
    if (hl_text_is(line, "exact")) {
        parser->builder->exact = true;
        return true;
    }
    return hl_text_take_prefix(&line, "shapes ") ? read_shapes(parser, line)
                                                 : read_entry(parser, line, depth);
}

static bool read_lines(struct parser *parser)
{
    const struct hl_input *input = parser->reader->input;
    const char *nul = memchr(input->data, '\0', input->size);
    for (struct hl_text line; hl_lines_next(&parser->lines, &line);) {
        if (nul && nul < line.start + line.length)
            return FAIL(parser, "a NUL byte: the file is damaged");
        size_t depth = take_spaces(&line);
        if (line.start[0] == '\t')
            return FAIL(parser, "a line is indented with a tab; each level is one space");
        if (!(line.start[0] == '#' ? read_comment(parser, line, depth)
              : depth              ? read_body_line(parser, line, depth)
                                   : read_header(parser, line)))
            return false;
    }
    if (parser->open.count == 0)
        return FAIL(parser, "the file has no records");
    if (parser->builder->probe_based && !parser->has_checksum &&
        input->data[input->size - 1] != '\n')
        return FAIL(parser, "the file is cut short: its last record has no checksum");
    return true;
}

/* Whether the function of every record is a number.  Any other name in such a file has to be hashed
   as it is read, so this must be known beforehand.  Most files are told by their first record. */
static bool has_hashed_names(const struct hl_input *input)
{
    struct hl_lines lines = hl_lines_of(input);
    for (struct hl_text line, callers; hl_lines_next(&lines, &line);) {
        uint64_t number;
        if (line.start[0] == ' ' || line.start[0] == '#')
            continue;
        if (!take_last_number(&line, &number) || !take_last_number(&line, &(uint64_t){0}) ||
            !take_callers(&line, &callers) || !hl_text_to_decimal(line, &number))
            return false;
    }
    return true;
}

bool hl_profile_text_read(struct hl_profile_reader *reader)
{
    struct parser parser = {reader, &reader->builder, .lines = hl_lines_of(reader->input)};
    reader->builder.hash_names |= has_hashed_names(reader->input);
    bool ok = read_lines(&parser);
    free(parser.open.items);
    free(parser.targets.items);
    free(parser.target_slots.items);
    return ok && (!reader->wants_parts || hl_profile_text_read_parts(reader));
}

/* One line is not enough: a build log may well begin with "Started at 12:30:45". */
bool hl_profile_text_detect(const struct hl_input *input)
{
    enum { ENOUGH_LINES = 3 };
    struct hl_lines lines = hl_lines_of(input);
    size_t seen = 0;
    for (struct hl_text line; seen < ENOUGH_LINES && hl_lines_next(&lines, &line);) {
        bool indented = take_spaces(&line);
        struct hl_location location;
        uint64_t number;
        if (line.start[0] == '#')
            continue;
        if (indented
                ? !seen || (line.start[0] != '!' && !take_location(&line, UINT32_MAX, &location))
                : !take_last_number(&line, &number) || !take_last_number(&line, &(uint64_t){0}))
            return false;
        seen++;
    }
    return seen > 0;
}
