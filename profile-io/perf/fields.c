#include "perf/fields.h"

#include <ctype.h>
#include <string.h>

/* perf prints an ip at the right of a field this wide, which no other number gets. */
enum { IP_WIDTH = 16 };

static struct hl_text from_to(const char *start, const char *end)
{
    return (struct hl_text){start, end - start};
}

static const char *end_of(struct hl_text text)
{
    return text.start + text.length;
}

static const char *find(struct hl_text text, const char *string)
{
    return memmem(text.start, text.length, string, strlen(string));
}

/* Consumes blanks and the word after them. */
static struct hl_text take_word(struct hl_text *text)
{
    const char *start = hl_text_trim(*text).start, *end = start;
    while (end < end_of(*text) && !isblank((unsigned char)*end))
        end++;
    *text = from_to(end, end_of(*text));
    return from_to(start, end);
}

static bool is_hex(struct hl_text word, uint64_t *value)
{
    return hl_text_take_hex(&word, value) && !word.length;
}

static bool take_address(struct hl_text *text, uint64_t *address)
{
    hl_text_take_prefix(text, "0x");
    return hl_text_take_hex(text, address);
}

/* Cuts "(dso)" off the end.  A C++ symbol has brackets too, but none that start a path. */
static struct hl_text cut_file(struct hl_text *text)
{
    const char *open = find(*text, " (/");
    if (!open)
        open = find(*text, " ([");
    if (!open || end_of(*text)[-1] != ')')
        return hl_text_of("");
    struct hl_text file = from_to(open + strlen(" ("), end_of(*text) - 1);
    *text = from_to(text->start, open);
    return file;
}

static struct hl_text cut_branches(struct hl_text *line)
{
    for (struct hl_text rest = *line, word; (word = take_word(&rest)).length;) {
        struct hl_text after = word;
        uint64_t address;
        if (hl_text_take_prefix(&after, "0x") && hl_text_take_hex(&after, &address) &&
            (!after.length || *after.start == '/' || *after.start == '(')) {
            struct hl_text branches = from_to(word.start, end_of(*line));
            const char *end = word.start;
            while (end > line->start && isblank((unsigned char)end[-1]))
                end--;
            *line = from_to(line->start, end);
            return branches;
        }
    }
    return hl_text_of("");
}

static bool ends_in_colon(struct hl_text word)
{
    return end_of(word)[-1] == ':';
}

/* Text that perf did not pad has its ip right after the event, or else last.  Returns where it is.
 */
static const char *find_ip(struct hl_text line, struct hl_perf_header *header)
{
    const char *found = end_of(line), *previous_end = line.start;
    bool after_event = false;
    uint64_t address;
    for (struct hl_text word; (word = take_word(&line)).length; previous_end = end_of(word)) {
        bool padded = end_of(word) - previous_end >= IP_WIDTH;
        if (ends_in_colon(word)) {
            header->has_ip = header->ip_is_padded = false;
            after_event = true;
        } else if (is_hex(word, &address) &&
                   (padded || !header->has_ip || !(header->ip_is_padded || after_event))) {
            header->has_ip = true;
            header->ip_is_padded = padded;
            header->ip.address = address;
            found = word.start;
        }
    }
    return header->has_ip ? found : end_of(line);
}

static void read_id_and_event(struct hl_text fields, struct hl_perf_header *header)
{
    bool before_time = true;
    for (struct hl_text word; (word = take_word(&fields)).length;) {
        uint64_t id;
        if (ends_in_colon(word)) {
            before_time = false;
            if (!isdigit((unsigned char)*word.start))
                header->event = from_to(word.start, end_of(word) - 1);
        } else if (before_time && hl_text_take_decimal(&word, &id) &&
                   (!word.length || *word.start == '/')) {
            header->id = id;
        }
    }
}

struct hl_perf_header hl_perf_parse_header(struct hl_text line, bool stack_follows)
{
    struct hl_perf_header header = {.id = HL_PERF_NO_ID, .branches = cut_branches(&line)};
    header.ip.file = cut_file(&line);
    if (!stack_follows)
        line = from_to(line.start, find_ip(line, &header));
    read_id_and_event(line, &header);
    return header;
}

bool hl_perf_parse_frame(struct hl_text line, struct hl_perf_place *frame)
{
    frame->file = cut_file(&line);
    return is_hex(take_word(&line), &frame->address);
}

static bool take_branch_end(struct hl_text *text, struct hl_perf_place *place)
{
    place->file = hl_text_of("");
    if (!hl_text_take_prefix(text, "0x") || !hl_text_take_hex(text, &place->address))
        return false;
    if (hl_text_take_prefix(text, "("))
        return hl_text_take_until(text, ")/", &place->file);
    return hl_text_take_prefix(text, "/");
}

bool hl_perf_take_branch(struct hl_text *text, struct hl_perf_place *source,
                         struct hl_perf_place *target, bool *mispredicted)
{
    if (!take_branch_end(text, source) || !take_branch_end(text, target))
        return false;
    *mispredicted = text->length && *text->start == 'M';
    if (text->length && !isblank((unsigned char)*text->start))
        take_word(text);
    *text = hl_text_trim(*text);
    return true;
}

/* The kernel's mappings belong to process -1. */
static bool take_id(struct hl_text *text, uint64_t *id)
{
    *id = HL_PERF_NO_ID;
    return hl_text_take_prefix(text, "-1") || hl_text_take_decimal(text, id);
}

static bool take_ids(struct hl_text *text, const char *separator, struct hl_perf_event *event)
{
    return take_id(text, &event->process) && hl_text_take_prefix(text, separator) &&
           take_id(text, &event->thread);
}

/* "7/7: [0x401000(0x1000) @ 0x1000 <BUILD ID> or DEVICE INODE GENERATION]: r-xp PATH" */
static bool parse_mapping(struct hl_text text, struct hl_perf_event *event)
{
    struct hl_text identity, skipped;
    if (!take_ids(&text, "/", event) || !hl_text_take_prefix(&text, ": [") ||
        !take_address(&text, &event->start) || !hl_text_take_prefix(&text, "(") ||
        !take_address(&text, &event->size) || !hl_text_take_prefix(&text, ") @ ") ||
        !take_address(&text, &event->offset) || !hl_text_take_until(&text, "]:", &identity))
        return false;
    if (hl_text_take_until(&identity, "<", &skipped))
        hl_text_take_until(&identity, ">", &event->build_id);
    if (find(take_word(&text), "x"))
        event->kind = HL_PERF_MAP;
    event->path = hl_text_trim(text);
    return event->path.length;
}

bool hl_perf_parse_event(struct hl_text text, struct hl_perf_event *event)
{
    *event = (struct hl_perf_event){.build_id = hl_text_of("")};
    if (hl_text_take_prefix(&text, "MMAP2 ") || hl_text_take_prefix(&text, "MMAP "))
        return parse_mapping(text, event);
    if (hl_text_take_prefix(&text, "FORK(")) {
        event->kind = HL_PERF_FORK;
        return take_ids(&text, ":", event) && hl_text_take_prefix(&text, "):(") &&
               take_id(&text, &event->parent);
    }
    if (hl_text_take_prefix(&text, "COMM exec")) {
        const char *colon = memrchr(text.start, ':', text.length);
        text = from_to(colon ? colon + 1 : text.start, end_of(text));
        event->kind = HL_PERF_EXEC;
        return take_ids(&text, "/", event);
    }
    return true;
}
