/* Reads LLVM's two pseudo-probe sections, and Hotline's shapes.  .pseudo_probe_desc is a run of

       u64 GUID, u64 checksum, ULEB128 length, name

   and .pseudo_probe is a run of bodies, one for each piece of a function's code:

       body:  u64 GUID, ULEB128 probes, ULEB128 inlinees, the probes, each (ULEB128 site, body)
       probe: ULEB128 number, u8 flags, u64 address or SLEB128 delta, [ULEB128 discriminator]

   The plugin starts each piece with an address.  Clang counts from the function's symbol, or from
   the one that a leading sentinel names by its GUID.  BOLT, when it has moved the probes along with
   the code, counts on from the piece before.  All pieces and clones of a function share their
   scopes here, so that their probes add up. */
#include "convert/code_map.h"

#include "binary/section.h"
#include "support/addresses.h"
#include "support/numbering.h"

#include <inttypes.h>
#include <stdlib.h>

enum { KIND_MASK = 0x0f, IS_SENTINEL = 0x20, HAS_DISCRIMINATOR = 0x40, IS_DELTA = 0x80 };
enum { BLOCK_PROBE = 0 };

/* In arrays that are sorted, and searched, by GUID as others are by address. */
struct named_guid {
    uint64_t guid;
    const char *name;
};
struct placed_guid {
    uint64_t guid, address;
};

struct reader {
    struct hl_code_map *map;
    struct hl_cursor cursor;
    HL_ARRAY(struct named_guid) functions;
    HL_ARRAY(struct placed_guid) symbols; /* filled when first needed */
    struct hl_numbering *scope_numbers;
    bool rewritten; /* by BOLT */

    /* Of the piece being read. */
    uint64_t guid, address;
    enum { UNPLACED, PLACED, DROPPED } state;
};

static void read_description(struct reader *reader)
{
    struct hl_code_map *map = reader->map;
    uint64_t guid = hl_cursor_fixed(&reader->cursor, sizeof guid);
    uint64_t checksum = hl_cursor_fixed(&reader->cursor, sizeof checksum);
    size_t length = hl_cursor_count(&reader->cursor, hl_cursor_uleb(&reader->cursor), 1);
    const char *text = hl_cursor_bytes(&reader->cursor, length);
    if (reader->cursor.failed)
        return;
    const char *name = hl_names_add(&map->names, (struct hl_text){text, length});
    if (hl_name_number(name) == map->descriptions.count)
        HL_PUSH(map->descriptions)->checksum = checksum;
    *HL_PUSH(reader->functions) = (struct named_guid){guid, name};
}

static const char *function_of(const struct reader *reader, uint64_t guid)
{
    size_t i = HL_COUNT_BELOW(reader->functions, guid);
    bool found = i < reader->functions.count && reader->functions.items[i].guid == guid;
    return found ? reader->functions.items[i].name : NULL;
}

static struct hl_shapes take_shapes(struct hl_cursor *cursor)
{
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), sizeof(hl_shape));
    struct hl_shapes shapes = {HL_NEW(hl_shape, count), count};
    HL_EACH(shape, shapes)
        *shape = hl_cursor_fixed(cursor, sizeof *shape);
    return shapes;
}

static struct hl_flow_graph take_graph(struct hl_cursor *cursor, struct hl_shapes shapes)
{
    size_t blocks = 1, count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), 2);
    HL_EACH(shape, shapes)
        blocks += !(*shape & HL_SHAPE_CALL);
    struct hl_flow_edge *edges = HL_NEW(struct hl_flow_edge, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t source = hl_cursor_uleb(cursor), target = hl_cursor_uleb(cursor);
        if (source >= blocks || target >= blocks)
            hl_cursor_fail(cursor, "an edge leaves a function of %zu blocks", blocks - 1);
        edges[i] = (struct hl_flow_edge){.source = source, .target = target};
    }
    return (struct hl_flow_graph){blocks, count, edges};
}

static void read_shapes(struct reader *reader)
{
    struct hl_cursor *cursor = &reader->cursor;
    unsigned version = hl_cursor_fixed(cursor, 1);
    if (version != HL_SHAPE_SECTION_VERSION)
        hl_cursor_fail(cursor, "version %u is unknown; another release of Hotline built this file",
                       version);
    const char *function = function_of(reader, hl_cursor_fixed(cursor, sizeof(uint64_t)));
    uint64_t checksum = hl_cursor_fixed(cursor, sizeof checksum);
    struct hl_shapes shapes = take_shapes(cursor);
    struct hl_flow_graph graph = take_graph(cursor, shapes);
    struct hl_description *description =
        function ? &reader->map->descriptions.items[hl_name_number(function)] : NULL;
    if (description && description->checksum == checksum && !description->graph.block_count) {
        *description = (struct hl_description){checksum, shapes, graph};
    } else {
        free(shapes.items);
        free((void *)graph.edges);
    }
}

/* What the linker dropped has an address where there is no code. */
static void place_at(struct reader *reader, uint64_t address)
{
    reader->address = address;
    reader->state =
        address && hl_binary_code(reader->map->binary, address).length ? PLACED : DROPPED;
}

static void place_at_symbol(struct reader *reader, uint64_t guid)
{
    if (!reader->symbols.count) {
        HL_EACH(symbol, reader->map->symbols)
            *HL_PUSH(reader->symbols) =
                (struct placed_guid){hl_guid(hl_text_of(symbol->name)), symbol->address};
        HL_SORT(reader->symbols, hl_compare_addresses);
    }
    size_t i = HL_COUNT_BELOW(reader->symbols, guid);
    bool found = i < reader->symbols.count && reader->symbols.items[i].guid == guid;
    place_at(reader, found ? reader->symbols.items[i].address : 0);
}

static uint32_t read_number(struct hl_cursor *cursor)
{
    uint64_t number = hl_cursor_uleb(cursor);
    if (number > UINT32_MAX)
        hl_cursor_fail(cursor, "%" PRIu64 " is too large for the number of a probe", number);
    return number;
}

static void read_probe(struct reader *reader, uint32_t scope)
{
    struct hl_cursor *cursor = &reader->cursor;
    uint32_t number = read_number(cursor);
    unsigned flags = hl_cursor_fixed(cursor, 1);
    if (flags & IS_DELTA) {
        if (reader->state == UNPLACED)
            place_at_symbol(reader, reader->guid);
        reader->address += hl_cursor_sleb(cursor);
    } else if (flags & IS_SENTINEL) {
        place_at_symbol(reader, hl_cursor_fixed(cursor, sizeof(uint64_t)));
    } else {
        place_at(reader, hl_cursor_fixed(cursor, sizeof(uint64_t)));
    }
    if (flags & HAS_DISCRIMINATOR)
        hl_cursor_uleb(cursor); /* it tells copies apart, and we add them up */
    if (reader->state == PLACED && !(flags & IS_SENTINEL))
        *HL_PUSH(reader->map->points) =
            (struct hl_point){reader->address, scope, number, (flags & KIND_MASK) != BLOCK_PROBE};
}

static void read_body(struct reader *reader, uint32_t parent, uint32_t site, unsigned depth)
{
    struct hl_cursor *cursor = &reader->cursor;
    uint64_t guid = hl_cursor_fixed(cursor, sizeof guid);
    const char *function = function_of(reader, guid);
    if (!function)
        hl_cursor_fail(cursor, "no function is described with the GUID %" PRIu64, guid);
    if (depth == HL_MAX_CONTEXT_DEPTH)
        hl_cursor_fail(cursor, "inlining is more than %d deep", HL_MAX_CONTEXT_DEPTH);
    if (parent == HL_NO_SCOPE) {
        reader->guid = guid;
        if (!reader->rewritten)
            reader->state = UNPLACED;
    }
    size_t scope = hl_number(&reader->scope_numbers, (struct hl_key){{guid, parent, site}});
    if (scope == reader->map->scopes.count)
        *HL_PUSH(reader->map->scopes) = (struct hl_scope){function, parent, site};

    uint64_t probes = hl_cursor_uleb(cursor), inlinees = hl_cursor_uleb(cursor);
    for (; probes && !cursor->failed; probes--)
        read_probe(reader, scope);
    for (; inlinees && !cursor->failed; inlinees--)
        read_body(reader, scope, read_number(cursor), depth + 1);
}

static void read_piece(struct reader *reader)
{
    read_body(reader, HL_NO_SCOPE, 0, 0);
}

static bool read_sections(struct reader *reader, const char *name,
                          void (*read_record)(struct reader *), struct hl_error *error)
{
    const struct hl_binary *holder = hl_binary_with_section(reader->map->binary, name);
    if (!holder)
        return true;
    char *label = hl_format("%s(%s)", holder->path, name);
    Elf_Scn *section = NULL;
    while (!reader->cursor.failed && (section = hl_section_next(holder->elf, section, name)))
        for (reader->cursor = hl_section_cursor(section, label, error);
             hl_cursor_more(&reader->cursor);)
            read_record(reader);
    free(label);
    return !reader->cursor.failed;
}

static int compare_points(const void *left, const void *right)
{
    const struct hl_point *a = left, *b = right;
    if (a->address != b->address)
        return HL_COMPARE(a->address, b->address);
    return a->scope != b->scope ? HL_COMPARE(a->scope, b->scope) : HL_COMPARE(a->offset, b->offset);
}

bool hl_code_map_read_probes(struct hl_code_map *map, struct hl_error *error)
{
    struct reader reader = {map,
                            .rewritten = hl_binary_with_section(map->binary, ".note.bolt_info")};
    bool ok = read_sections(&reader, ".pseudo_probe_desc", read_description, error);
    HL_SORT(reader.functions, hl_compare_addresses);
    ok = ok && read_sections(&reader, HL_SHAPE_SECTION, read_shapes, error) &&
         read_sections(&reader, ".pseudo_probe", read_piece, error);
    HL_SORT(map->points, compare_points);
    free(reader.functions.items);
    free(reader.symbols.items);
    hl_numbering_free(reader.scope_numbers);
    return ok;
}
