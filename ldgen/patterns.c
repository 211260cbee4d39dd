/* An order file for gold may have a pattern such as ".text.*parse_header" for each of many thousand
   functions, and trying each on each section would take minutes.

   So each pattern is filed under a key: KEY_LENGTH adjacent plain characters of it, which any name
   that it matches must contain.  A name is then tried only on the patterns that are filed under one
   of its substrings of that length.  Of a pattern's possible keys we take the least used, since
   mangled names have much in common.  A pattern that is too short for a key is always tried. */
#include "patterns.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_LENGTH = 6 };

static const pattern_list *filed_under(const struct patterns *patterns, const char *key)
{
    static const pattern_list none;
    const char *found = hl_names_find(&patterns->keys, (struct hl_text){key, KEY_LENGTH});
    return found ? &patterns->by_key.items[hl_name_number(found)] : &none;
}

/* Returns the start of the key, or NULL.  Nothing from the first bracket on is taken for plain. */
static const char *choose_key(const struct patterns *patterns, const char *text)
{
    const char *best = NULL;
    size_t plain = 0, fewest = SIZE_MAX;
    for (const char *c = text; *c && *c != '['; c++) {
        plain = strchr("*?\\", *c) ? 0 : plain + 1;
        if (plain < KEY_LENGTH)
            continue;
        size_t count = filed_under(patterns, c + 1 - KEY_LENGTH)->count;
        if (count <= fewest) {
            best = c + 1 - KEY_LENGTH;
            fewest = count;
        }
    }
    return best;
}

void patterns_add(struct patterns *patterns, const char *text, uint32_t value)
{
    const char *key = choose_key(patterns, text);
    pattern_list *list = &patterns->without_key;
    if (key) {
        uint32_t number =
            hl_name_number(hl_names_add(&patterns->keys, (struct hl_text){key, KEY_LENGTH}));
        list = number < patterns->by_key.count ? &patterns->by_key.items[number]
                                               : HL_PUSH(patterns->by_key);
    }
    *HL_PUSH(*list) = (struct pattern){text, value};
}

void patterns_free(struct patterns *patterns)
{
    HL_EACH(list, patterns->by_key)
        free(list->items);
    free(patterns->by_key.items);
    free(patterns->without_key.items);
    hl_names_free(&patterns->keys);
}

static uint32_t try_list(const pattern_list *list, const char *name, uint32_t lowest)
{
    HL_EACH(pattern, *list)
        if (pattern->value < lowest && fnmatch(pattern->text, name, 0) == 0)
            lowest = pattern->value;
    return lowest;
}

uint32_t patterns_find(const struct patterns *patterns, const char *name)
{
    uint32_t lowest = try_list(&patterns->without_key, name, NO_PATTERN);
    for (size_t i = 0, length = strlen(name); patterns->keys.count && i + KEY_LENGTH <= length; i++)
        lowest = try_list(filed_under(patterns, name + i), name, lowest);
    return lowest;
}
