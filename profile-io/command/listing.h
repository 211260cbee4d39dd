/* What show and diff print: named values, then tables.  One description of the content gives both
   the text for people and the JSON for programs, so the two cannot drift apart. */
#ifndef HOTLINE_COMMAND_LISTING_H
#define HOTLINE_COMMAND_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct listing {
    bool json, mangled;
    uint64_t top; /* rows in a table; 0 for all */

    size_t columns, cell;
    bool in_row, needs_comma;
};

enum { DEFAULT_ROWS = 20 };

/* For getopt_long, along with "hn:". */
#define LISTING_OPTIONS                                                                            \
    {"top", required_argument, NULL, 'n'}, {"mangled", no_argument, NULL, 'm'},                    \
        {"json", no_argument, NULL, 'j'},                                                          \
    {                                                                                              \
        "help", no_argument, NULL, 'h'                                                             \
    }

/* False, once the user has been told, if the option is wrong or is none of those. */
bool read_listing_option(struct listing *listing, int letter);

/* Outside a row, each is a line "key: value".  In a row, it is a cell.  JSON's key is `key` with
   underscores for spaces. */
void list_word(struct listing *listing, const char *key, const char *word);
void list_flag(struct listing *listing, const char *key, bool flag);
void list_number(struct listing *listing, const char *key, uint64_t number);
void list_unknown(struct listing *listing, const char *key);
void list_share(struct listing *listing, const char *key, double share); /* of 1 */
void list_seconds(struct listing *listing, const char *key, uint64_t microseconds);

/* Demangled in text.  JSON gets the name as it is, and "demangled" beside it if that differs. */
void list_name(struct listing *listing, const char *key, const char *name);

/* Starts a table, and returns how many of its `rows` are to be listed.  `columns` are the keys of
   the cells, up to a NULL.  The last is for long text, and may be made of several cells. */
size_t list_table(struct listing *listing, const char *title, const char *const *columns,
                  size_t rows);
void list_row(struct listing *listing);

/* Ends the listing. */
void list_end(struct listing *listing);

/* "path;name" with the name demangled, unless the listing is JSON or mangled.  Free the result. */
char *readable_name(const struct listing *listing, const char *name);

#endif
