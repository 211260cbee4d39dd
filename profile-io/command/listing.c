#include "command/listing.h"

#include "cli/cli.h"
#include "model/demangle.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/text.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_WIDTH = 20, CELL_WIDTH = 13 };

bool read_listing_option(struct listing *listing, int letter)
{
    listing->json |= letter == 'j';
    listing->mangled |= letter == 'm';
    if (letter == 'n' && !hl_text_to_decimal(hl_text_of(optarg), &listing->top)) {
        hl_note("--top takes a whole number, not '%s'", optarg);
        return false;
    }
    return letter != '?';
}

static void put_json_key(struct listing *listing, const char *key)
{
    if (listing->in_row)
        fputs(listing->needs_comma ? ", \"" : "\"", stdout);
    else
        fputs(listing->needs_comma ? ",\n  \"" : "{\n  \"", stdout);
    for (; *key; key++)
        putchar(*key == ' ' ? '_' : *key);
    fputs("\": ", stdout);
    listing->needs_comma = true;
}

static void put_cell(const char *text, bool last)
{
    if (last)
        printf("%s%s", *text ? "  " : "", text);
    else
        printf(" %*s", CELL_WIDTH - 1, text);
}

static void put_value(struct listing *listing, const char *key, const char *text, bool is_string)
{
    if (listing->json) {
        put_json_key(listing, key);
        if (is_string)
            hl_json_put_string(stdout, text);
        else
            fputs(text, stdout);
    } else if (listing->in_row) {
        put_cell(text, listing->cell++ + 1 >= listing->columns);
    } else {
        printf("%s:%*s%s\n", key, (int)(KEY_WIDTH - strlen(key)), "", text);
    }
}

void list_word(struct listing *listing, const char *key, const char *word)
{
    put_value(listing, key, word, true);
}

void list_flag(struct listing *listing, const char *key, bool flag)
{
    static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};
    put_value(listing, key, words[listing->json][flag], false);
}

void list_number(struct listing *listing, const char *key, uint64_t number)
{
    char *text = hl_format("%" PRIu64, number);
    put_value(listing, key, text, false);
    free(text);
}

void list_unknown(struct listing *listing, const char *key)
{
    put_value(listing, key, listing->json ? "null" : "-", false);
}

void list_share(struct listing *listing, const char *key, double share)
{
    char *text = listing->json ? hl_format("%.6f", share) : hl_format("%.2f%%", 100 * share);
    put_value(listing, key, text, false);
    free(text);
}

void list_seconds(struct listing *listing, const char *key, uint64_t microseconds)
{
    char *text = hl_format("%.3f", (double)microseconds / 1e6);
    put_value(listing, key, text, false);
    free(text);
}

char *readable_name(const struct listing *listing, const char *name)
{
    char *plain = listing->json || listing->mangled ? NULL : hl_demangle(name);
    return plain ? plain : hl_format("%s", name);
}

void list_name(struct listing *listing, const char *key, const char *name)
{
    char *plain = listing->mangled ? NULL : hl_demangle(name);
    list_word(listing, key, plain && !listing->json ? plain : name);
    if (plain && listing->json)
        list_word(listing, "demangled", plain);
    free(plain);
}

static void end_table(struct listing *listing)
{
    if (listing->in_row)
        fputs(listing->json ? "}\n  " : "\n", stdout);
    if (listing->columns && listing->json)
        putchar(']');
    listing->in_row = false;
}

size_t list_table(struct listing *listing, const char *title, const char *const *columns,
                  size_t rows)
{
    end_table(listing);
    size_t listed = listing->top && listing->top < rows ? listing->top : rows;
    for (listing->columns = 0; columns[listing->columns];)
        listing->columns++;
    if (listing->json) {
        put_json_key(listing, title);
        putchar('[');
    } else if (rows) {
        printf("\n%s (%zu of %zu):\n", title, listed, rows);
        for (size_t i = 0; columns[i]; i++)
            put_cell(columns[i], !columns[i + 1]);
        putchar('\n');
    }
    return listed;
}

void list_row(struct listing *listing)
{
    if (listing->in_row)
        fputs(listing->json ? "}," : "\n", stdout);
    if (listing->json)
        fputs("\n    {", stdout);
    listing->in_row = true;
    listing->needs_comma = false;
    listing->cell = 0;
}

void list_end(struct listing *listing)
{
    end_table(listing);
    if (listing->json)
        puts("\n}");
}
