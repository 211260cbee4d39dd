/* Puts the page together: markup, style, the data of each section, and the script. */
#include "report/sections.h"

#include "model/demangle.h"
#include "model/reshape.h"
#include "report/short_name.h"
#include "support/json.h"

#include <stdlib.h>
#include <string.h>

/* Defines `name` as the text of some files in page/. */
#define FILE_OF_PAGE(file) ".incbin \"profile-io/report/page/" file "\"\n"
#define EMBED(name, files)                                                                         \
    extern const char name[] __attribute__((visibility("hidden")));                                \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection")

EMBED(page_markup, FILE_OF_PAGE("page.html"));
EMBED(page_style, FILE_OF_PAGE("page.css"));

/* The scripts share one scope.  When it is loaded, each may use only those before it. */
/* clang-format off */
EMBED(page_script,
      FILE_OF_PAGE("data.js")
      FILE_OF_PAGE("view.js")
      FILE_OF_PAGE("widgets.js")
      FILE_OF_PAGE("flame.js")
      FILE_OF_PAGE("time.js")
      FILE_OF_PAGE("source.js")
      FILE_OF_PAGE("function.js")
      FILE_OF_PAGE("inlining.js")
      FILE_OF_PAGE("match.js")
      FILE_OF_PAGE("pages.js")
      FILE_OF_PAGE("main.js"));
/* clang-format on */

uint32_t hl_report_name(struct hl_report_writer *writer, const char *identity)
{
    return hl_name_number(hl_names_add(&writer->names, hl_text_of(identity)));
}

const struct hl_node *hl_report_record(const struct hl_report_writer *writer, const char *identity)
{
    const struct hl_profile *flat = writer->flat;
    return flat ? hl_profile_find_node(flat, &flat->root, (struct hl_location){0},
                                       hl_text_of(identity))
                : NULL;
}

static void write_profile(struct hl_report_writer *writer)
{
    const struct hl_profile *profile = writer->inputs->profile;
    fprintf(writer->stream,
            "\"profile\":{\"exact\":%d,\"probes\":%d,\"functions\":", profile->exact,
            profile->probe_based);
    hl_report_functions(writer);
    fputs(",\n\"flame\":", writer->stream);
    hl_report_flame(writer);
    fputs(",\n\"callers\":", writer->stream);
    hl_report_callers(writer);
    fputs(",\n\"sources\":", writer->stream);
    hl_report_sources(writer);
    fputs("},\n", writer->stream);
}

static void write_binary(struct hl_report_writer *writer, struct hl_report_binary *binary)
{
    fputs("{\"path\":", writer->stream);
    hl_json_put_string(writer->stream, binary->map.binary->path);
    if (writer->inputs->profile) {
        fputs(",\n\"match\":", writer->stream);
        hl_report_match(writer, binary);
    }
    if (writer->inputs->traces->count) {
        fputs(",\n\"pages\":", writer->stream);
        hl_report_page_map(writer, binary);
    }
    putc('}', writer->stream);
}

static void write_names(const struct hl_report_writer *writer)
{
    for (size_t i = 0; i < writer->names.count; i++) {
        char *plain = hl_demangle(writer->names.items[i]);
        fputs(hl_report_separator(i), writer->stream);
        hl_json_put_string(writer->stream, plain ? plain : writer->names.items[i]);
        free(plain);
    }
}

/* 0 stands for the name itself. */
static void write_short_names(const struct hl_report_writer *writer)
{
    for (size_t i = 0; i < writer->names.count; i++) {
        char *name = hl_short_name(writer->names.items[i]);
        fputs(hl_report_separator(i), writer->stream);
        if (strcmp(name, writer->names.items[i]) != 0)
            hl_json_put_string(writer->stream, name);
        else
            putc('0', writer->stream);
        free(name);
    }
}

static void write_data(struct hl_report_writer *writer)
{
    struct hl_report_inputs *inputs = writer->inputs;
    FILE *stream = writer->stream;
    fprintf(stream, "{\"traces\":%zu,\n", inputs->traces->count);
    if (inputs->profile)
        write_profile(writer);
    if (inputs->remarks->count) {
        fputs("\"remarks\":", stream);
        hl_report_calls(writer);
        fputs(",\n", stream);
    }
    fputs("\"binaries\":[", stream);
    for (size_t i = 0; i < inputs->binaries.count; i++) {
        fputs(hl_report_separator(i), stream);
        write_binary(writer, &inputs->binaries.items[i]);
    }
    fputs("],\n\"names\":[", stream);
    write_names(writer);
    fputs("],\n\"shortNames\":[", stream);
    write_short_names(writer);
    fputs("]}", stream);
}

void hl_report_write(FILE *stream, struct hl_report_inputs *inputs)
{
    struct hl_report_writer writer = {.stream = stream, .inputs = inputs};
    if (inputs->profile) {
        writer.functions = hl_sum_by_function(inputs->profile);
        writer.flat = hl_profile_by_function(inputs->profile);
    }
    fprintf(stream, "%s<style>\n%s</style>\n<script type=\"application/json\" id=\"data\">\n",
            page_markup, page_style);
    write_data(&writer);
    fprintf(stream, "\n</script>\n<script>\n\"use strict\";\n%s</script>\n", page_script);
    hl_profile_free(writer.flat);
    free(writer.functions.items);
    hl_names_free(&writer.names);
}
