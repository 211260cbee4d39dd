#include "support/names.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct hl_name_entry {
    UT_hash_handle hh;
    uint32_t number;
    char text[];
};

static struct hl_name_entry *entry_of(const char *name)
{
    return (struct hl_name_entry *)(name - offsetof(struct hl_name_entry, text));
}

const char *hl_names_find(const struct hl_names *names, struct hl_text text)
{
    struct hl_name_entry *entry;
    HASH_FIND(hh, names->index, text.start, text.length, entry);
    return entry ? entry->text : NULL;
}

const char *hl_names_add(struct hl_names *names, struct hl_text text)
{
    const char *known = hl_names_find(names, text);
    if (known)
        return known;
    struct hl_name_entry *entry = hl_allocate(1, sizeof *entry + text.length + 1);
    memcpy(entry->text, text.start, text.length);
    entry->number = names->count;
    HASH_ADD_KEYPTR(hh, names->index, entry->text, text.length, entry);
    return *HL_PUSH(*names) = entry->text;
}

uint32_t hl_name_number(const char *name)
{
    return entry_of(name)->number;
}

void hl_names_free(struct hl_names *names)
{
    HASH_CLEAR(hh, names->index);
    HL_EACH(name, *names)
        free(entry_of(*name));
    free(names->items);
    *names = (struct hl_names){0};
}
