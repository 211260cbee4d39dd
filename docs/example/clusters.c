/* Finds the patterns behind free-form messages.  A message joins the pattern of the same length
   that shares most of its words, and the words in which they differ become wildcards. */
#include "logq.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WORDS = 48 };

struct pattern {
    struct value words[MAX_WORDS];
    size_t word_count, messages;
    struct value example;
    struct pattern *next;
};

static const struct value wildcard = {STRING, 1, .text = "*"};

/* A word with a digit in it is taken to vary. */
static void split_words(struct value message, struct pattern *into)
{
    const unsigned char *at = (const unsigned char *)message.text, *end = at + message.length;
    for (into->word_count = 0; at < end && into->word_count < MAX_WORDS; at++) {
        const unsigned char *start = at;
        bool varies = false;
        for (; at < end && !isspace(*at); at++)
            varies |= isdigit(*at) != 0;
        if (at > start)
            into->words[into->word_count++] =
                varies ? wildcard : make_string((const char *)start, (size_t)(at - start));
    }
}

static struct pattern *closest(struct pattern *patterns, const struct pattern *message)
{
    struct pattern *best = NULL;
    size_t most = message->word_count / 2;
    for (; patterns; patterns = patterns->next) {
        if (patterns->word_count != message->word_count)
            continue;
        size_t shared = 0;
        for (size_t i = 0; i < message->word_count; i++)
            shared += compare_values(patterns->words[i], message->words[i]) == 0;
        if (shared > most) {
            best = patterns;
            most = shared;
        }
    }
    return best;
}

static struct value join_words(const struct pattern *pattern, struct arena *arena)
{
    char *text = arena_take(arena, pattern->example.length + MAX_WORDS), *end = text;
    for (size_t i = 0; i < pattern->word_count; i++) {
        if (i > 0)
            *end++ = ' ';
        end = mempcpy(end, pattern->words[i].text, pattern->words[i].length);
    }
    return make_string(text, (size_t)(end - text));
}

void cluster_messages(struct request *request, struct table *table)
{
    struct pattern *patterns = NULL, message;
    for (struct value record; next_match(request, &record);) {
        struct value text = argument(request, 0, record);
        if (text.type != STRING)
            continue;
        split_words(text, &message);
        struct pattern *pattern = closest(patterns, &message);
        if (!pattern) {
            pattern = arena_take(&table->arena, sizeof *pattern);
            *pattern =
                (struct pattern){.example = copy_value(text, &table->arena), .next = patterns};
            split_words(pattern->example, pattern);
            patterns = pattern;
        }
        for (size_t i = 0; i < message.word_count; i++)
            if (compare_values(pattern->words[i], message.words[i]) != 0)
                pattern->words[i] = wildcard;
        pattern->messages++;
    }
    add_headings(table, (const char *[]){"count", "pattern", "example", NULL});
    for (; patterns; patterns = patterns->next) {
        add_cell(table, make_number((double)patterns->messages));
        add_cell(table, join_words(patterns, &table->arena));
        add_cell(table, patterns->example);
    }
}
