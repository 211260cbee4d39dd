/* The parts of a sum in a text profile.  Each is a text profile of its own, quoted in comments that
   every other reader skips:

       # hotline part
       #> [77=main]:90:2
       #>  1: 20
       # hotline part
       #> ...
       # hotline parts end 1234

   The last line has a digest of the counts in the file's own records.  Whoever adds to the file
   uses its parts in place of those records, so an edit of the records must not go unnoticed. */
#include "formats/profile_text.h"

#include "model/identity.h"
#include "support/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define START "# hotline part"
#define QUOTE "#> "
#define END "# hotline parts end "

/* A sum over the counts, so that neither their order nor the spacing matters. */
static uint64_t digest_of(const struct hl_profile *profile)
{
    uint64_t digest = 0;
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        uint64_t name = hl_guid(hl_text_of(node->name));
        HL_EACH(count, node->counts) {
            uint64_t place = (name + count->location.offset) * name | 1;
            digest += place * count->count;
            HL_EACH(target, count->targets)
                digest += (place ^ hl_guid(hl_text_of(target->name))) * target->count;
        }
    }
    return digest;
}

static bool write_part(const struct hl_profile *part, FILE *stream, struct hl_error *error)
{
    char *data;
    size_t size;
    FILE *plain = open_memstream(&data, &size);
    bool ok = hl_profile_text_write(part, plain, error);
    fclose(plain);
    fputs(START "\n", stream);
    for (struct hl_text rest = {data, size}, line; hl_text_take_until(&rest, "\n", &line);)
        fprintf(stream, QUOTE "%.*s\n", HL_TEXT_ARGUMENTS(line));
    free(data);
    return ok;
}

bool hl_profile_text_write_parts(const struct hl_profile *profile, FILE *stream,
                                 struct hl_error *error)
{
    HL_EACH(part, profile->parts)
        if (!write_part(*part, stream, error))
            return false;
    if (profile->parts.count)
        fprintf(stream, END "%" PRIu64 "\n", digest_of(profile));
    return true;
}

/* Leaves the line after the part in `line`, or an empty one.  The part is padded with blank lines,
   so that its messages have the file's line numbers. */
static bool read_part(const struct hl_profile_reader *reader, struct hl_lines *lines,
                      struct hl_text *line)
{
    char *data;
    struct hl_input input = {.name = lines->name};
    FILE *stream = open_memstream(&data, &input.size);
    for (size_t number = 1; hl_lines_next(lines, line) && hl_text_take_prefix(line, QUOTE);) {
        for (; number < lines->number; number++)
            putc('\n', stream);
        fwrite(line->start, 1, line->length, stream);
        line->length = 0;
    }
    putc('\n', stream);
    fclose(stream);
    input.data = data;
    bool ok = line->length ? hl_reader_part(reader, &input, hl_profile_text_read)
                           : hl_lines_fail(lines, reader->error,
                                           "the file is cut short: its parts have no end");
    free(data);
    return ok;
}

bool hl_profile_text_read_parts(const struct hl_profile_reader *reader)
{
    const struct hl_input *input = reader->input;
    if (!memmem(input->data, input->size, "\n" START, strlen("\n" START)))
        return true;
    struct hl_lines lines = hl_lines_of(input);
    struct hl_text line;
    do
        if (!hl_lines_next(&lines, &line))
            return true;
    while (!hl_text_is(line, START));
    while (hl_text_is(line, START))
        if (!read_part(reader, &lines, &line))
            return false;

    uint64_t digest;
    if (!hl_text_take_prefix(&line, END) || !hl_text_to_decimal(line, &digest))
        return hl_lines_fail(&lines, reader->error,
                             "expected '" QUOTE "...', '" START "' or '" END "DIGEST'");
    return digest == digest_of(reader->builder.profile) ||
           hl_lines_fail(&lines, reader->error,
                         "the records have been edited since they were made from these parts; to "
                         "keep the edit, delete everything from the first '" START "' on");
}
