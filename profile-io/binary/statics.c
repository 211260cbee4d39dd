#include "binary/statics.h"

#include "binary/section.h"
#include "model/identity.h"

#include <stdlib.h>
#include <string.h>

static int compare_symbols(const void *left, const void *right)
{
    const struct hl_static *a = left, *b = right;
    return strcmp(a->symbol, b->symbol);
}

static int compare_statics(const void *left, const void *right)
{
    const struct hl_static *a = left, *b = right;
    int order = compare_symbols(a, b);
    return order ? order : HL_COMPARE(a->address, b->address);
}

static void read_group(struct hl_statics *statics, struct hl_cursor *cursor)
{
    unsigned version = hl_cursor_fixed(cursor, 1);
    unsigned address_size = hl_cursor_fixed(cursor, 1);
    if (version != HL_IDENTITY_SECTION_VERSION)
        hl_cursor_fail(cursor, "version %u is unknown; another release of Hotline built this file",
                       version);
    if (address_size != 4 && address_size != 8) {
        hl_cursor_fail(cursor, "an address cannot have %u bytes", address_size);
        return;
    }
    const char *path = hl_cursor_string(cursor).start;
    size_t count = hl_cursor_count(cursor, hl_cursor_uleb(cursor), address_size + 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t address = hl_cursor_fixed(cursor, address_size);
        *HL_PUSH(*statics) = (struct hl_static){hl_cursor_string(cursor).start, path, address};
    }
}

bool hl_statics_read(struct hl_statics *statics, Elf *elf, const char *file, struct hl_error *error)
{
    char *label = hl_format("%s(%s)", file, HL_IDENTITY_SECTION);
    bool ok = true;
    Elf_Scn *section = NULL;
    while (ok && (section = hl_section_next(elf, section, HL_IDENTITY_SECTION))) {
        struct hl_cursor cursor = hl_section_cursor(section, label, error);
        while (hl_cursor_more(&cursor))
            read_group(statics, &cursor);
        ok = !cursor.failed;
    }
    free(label);
    HL_SORT(*statics, compare_statics);
    return ok;
}

static const char *find_path(const struct hl_statics *statics, struct hl_static key,
                             int (*compare)(const void *, const void *))
{
    const struct hl_static *found =
        statics->count ? bsearch(&key, statics->items, statics->count, sizeof key, compare) : NULL;
    return found ? found->path : NULL;
}

const char *hl_statics_path(const struct hl_statics *statics, const char *symbol)
{
    return find_path(statics, (struct hl_static){.symbol = symbol}, compare_symbols);
}

const char *hl_statics_path_at(const struct hl_statics *statics, const char *symbol,
                               uint64_t address)
{
    struct hl_static key = {.symbol = symbol, .address = address};
    return find_path(statics, key, compare_statics);
}

struct hl_statics hl_statics_without_address(const struct hl_statics *statics, const char *symbol)
{
    struct hl_static key = {.symbol = symbol};
    struct hl_static *first =
        statics->count ? bsearch(&key, statics->items, statics->count, sizeof key, compare_statics)
                       : NULL;
    if (!first)
        return (struct hl_statics){0};
    struct hl_static *end = first + 1;
    while (first > statics->items && compare_statics(first - 1, &key) == 0)
        first--;
    while (end < statics->items + statics->count && compare_statics(end, &key) == 0)
        end++;
    return (struct hl_statics){first, end - first};
}
