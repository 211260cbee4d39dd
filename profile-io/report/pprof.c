/* Writes pprof's format: the protocol buffer `Profile` of its profile.proto, compressed with gzip.

   A sample lists its locations, innermost first.  A location lists the functions that are inlined
   there, again innermost first, and ends with the one that holds the code.  Both are numbered from
   1, and strings from 0.  Fields may come in any order, so each function and location is written
   when it is first needed.

   The wire format is little more than ULEB128, which is why this takes no library for it. */
#include "report/stacks.h"

#include "model/demangle.h"
#include "support/numbering.h"
#include "support/output.h"

#include <stdlib.h>
#include <sys/param.h>
#include <zlib.h>

/* The numbers of the fields, by message. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING_TABLE, COMMENT = 13 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };

/* It says that the functions have names already, so that no viewer looks for a binary. */
enum { THE_MAPPING = 1 };

struct message {
    FILE *stream;
    char *bytes;
    size_t size;
};

static FILE *begin(struct message *message)
{
    if (!(message->stream = open_memstream(&message->bytes, &message->size)))
        hl_out_of_memory();
    return message->stream;
}

static struct hl_text finish(struct message *message)
{
    if (fclose(message->stream) != 0)
        hl_out_of_memory();
    return (struct hl_text){message->bytes, message->size};
}

static void put_number(FILE *stream, unsigned field, uint64_t value)
{
    hl_put_uleb(stream, field << WIRE_TYPE_BITS | WIRE_NUMBER);
    hl_put_uleb(stream, value);
}

static void put_bytes(FILE *stream, unsigned field, struct hl_text bytes)
{
    hl_put_uleb(stream, field << WIRE_TYPE_BITS | WIRE_BYTES);
    hl_put_uleb(stream, bytes.length);
    fwrite(bytes.start, 1, bytes.length, stream);
}

/* Also releases the message. */
static void put_message(FILE *stream, unsigned field, struct message *message)
{
    put_bytes(stream, field, finish(message));
    free(message->bytes);
}

struct pprof {
    FILE *stream;
    struct hl_names strings, functions;
    struct hl_numbering *chains; /* of inlined functions: by the chain around it, and a function */
    HL_ARRAY(bool) is_written;   /* by chain, as a location */
};

static uint32_t string_number(struct pprof *pprof, const char *string)
{
    return hl_name_number(hl_names_add(&pprof->strings, hl_text_of(string)));
}

static uint64_t function_id(struct pprof *pprof, const char *identity)
{
    size_t known = pprof->functions.count;
    uint64_t id = hl_name_number(hl_names_add(&pprof->functions, hl_text_of(identity))) + 1;
    if (id > known) {
        char *plain = hl_demangle(identity);
        struct message function;
        put_number(begin(&function), FUNCTION_ID, id);
        put_number(function.stream, FUNCTION_NAME, string_number(pprof, plain ? plain : identity));
        put_number(function.stream, FUNCTION_SYSTEM_NAME,
                   string_number(pprof, hl_identity_name(hl_text_of(identity)).start));
        put_message(pprof->stream, FUNCTION, &function);
        free(plain);
    }
    return id;
}

/* For a function and those that are inlined into it, outermost first. */
static uint64_t location_id(struct pprof *pprof, const struct hl_flame_frame *const *frames,
                            size_t count)
{
    uint64_t id = 0;
    for (size_t i = 0; i < count; i++) {
        id = hl_number(&pprof->chains, (struct hl_key){{id, hl_name_number(frames[i]->name)}}) + 1;
        if (id > pprof->is_written.count)
            HL_PUSH(pprof->is_written);
    }
    if (pprof->is_written.items[id - 1])
        return id;
    pprof->is_written.items[id - 1] = true;
    struct message location, line;
    put_number(begin(&location), LOCATION_ID, id);
    put_number(location.stream, LOCATION_MAPPING, THE_MAPPING);
    while (count--) {
        put_number(begin(&line), LINE_FUNCTION, function_id(pprof, frames[count]->name));
        put_message(location.stream, LOCATION_LINE, &line);
    }
    put_message(pprof->stream, LOCATION, &location);
    return id;
}

static void put_sample(const struct hl_call_stack *stack, void *context)
{
    struct pprof *pprof = context;
    struct message sample;
    put_number(begin(&sample), SAMPLE_VALUE, MIN(stack->count, (uint64_t)INT64_MAX));
    for (size_t end = stack->frames.count, first = end; first--;)
        if (!stack->frames.items[first]->inlined) {
            put_number(sample.stream, SAMPLE_LOCATION,
                       location_id(pprof, stack->frames.items + first, end - first));
            end = first;
        }
    put_message(pprof->stream, SAMPLE, &sample);
}

static void put_header(struct pprof *pprof)
{
    struct message type, mapping;
    string_number(pprof, ""); /* has to be the first */
    put_number(begin(&type), TYPE_NAME, string_number(pprof, "counts"));
    put_number(type.stream, TYPE_UNIT, string_number(pprof, "count"));
    put_message(pprof->stream, SAMPLE_TYPE, &type);
    put_number(begin(&mapping), MAPPING_ID, THE_MAPPING);
    put_number(mapping.stream, MAPPING_HAS_FUNCTIONS, true);
    put_number(mapping.stream, MAPPING_HAS_INLINE_FRAMES, true);
    put_message(pprof->stream, MAPPING, &mapping);
}

static void put_gzipped(FILE *stream, struct hl_text bytes)
{
    enum { WITH_GZIP_HEADER = 16, CHUNK = 1 << 16 };
    z_stream zip = {.next_in = (Bytef *)bytes.start};
    if (deflateInit2(&zip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                     MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        hl_out_of_memory();
    for (int status = Z_OK; status == Z_OK;) {
        Bytef chunk[CHUNK];
        size_t left = bytes.length - zip.total_in;
        zip.avail_in = MIN(left, (size_t)CHUNK);
        zip.next_out = chunk;
        zip.avail_out = sizeof chunk;
        status = deflate(&zip, left > CHUNK ? Z_NO_FLUSH : Z_FINISH);
        fwrite(chunk, 1, sizeof chunk - zip.avail_out, stream);
    }
    deflateEnd(&zip);
}

bool hl_write_pprof(FILE *stream, const struct hl_profile *profile)
{
    struct message whole;
    struct pprof pprof = {.stream = begin(&whole)};
    put_header(&pprof);
    bool estimated = hl_each_stack(profile, put_sample, &pprof);
    put_number(pprof.stream, COMMENT,
               string_number(&pprof, estimated ? "Callers are estimated from call counts."
                                               : "Stacks may lack their outer callers."));
    HL_EACH(string, pprof.strings)
        put_bytes(pprof.stream, STRING_TABLE, hl_text_of(*string));
    put_gzipped(stream, finish(&whole));

    free(whole.bytes);
    free(pprof.is_written.items);
    hl_numbering_free(pprof.chains);
    hl_names_free(&pprof.functions);
    hl_names_free(&pprof.strings);
    return estimated;
}
