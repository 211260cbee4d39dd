/* Recognises a file by its content.  Binary formats have magic numbers.  Text formats have none,
   and their first lines can look alike, because names are arbitrary.  So the order of the tests in
   hl_file_kind_of matters. */
#include "formats/file_kind.h"

#include "formats/addresses.h"
#include "formats/bolt_syntax.h"
#include "formats/profile_text.h"
#include "formats/remarks_text.h"
#include "formats/traces_text.h"
#include "support/lines.h"

#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *name, *advice;
    bool is_profile; /* then every command that takes a profile takes it */
} kinds[] = {
    [HL_FILE_EMPTY] = {.name = "an empty file"},
    [HL_FILE_PROFILE_TEXT] = {.name = "a sample profile", .is_profile = true},
    [HL_FILE_PROFILE_EXTBINARY] = {.name = "a sample profile (extbinary)", .is_profile = true},
    [HL_FILE_PROFILE_BINARY] = {.name = "a sample profile (LLVM's plain binary format)",
                                .is_profile = true},
    [HL_FILE_PROFILE_AFDO] = {.name = "a sample profile (GCC's .afdo)", .is_profile = true},
    [HL_FILE_TRACES] = {.name = "a set of temporal traces", .advice = "ldgen --traces reads it"},
    [HL_FILE_REMARKS] = {.name = "a set of inline remarks",
                         .advice = "the plugin's replay= reads it"},
    [HL_FILE_BOLT_FDATA] = {.name = "a profile for BOLT (fdata)",
                            .advice = "llvm-bolt -data reads it"},
    [HL_FILE_BOLT_YAML] = {.name = "a profile for BOLT (YAML)",
                           .advice = "llvm-bolt -data reads it"},
    [HL_FILE_BOLT_PREAGG] = {.name = "a set of BOLT's pre-aggregated records",
                             .advice = "hotline convert makes a profile of it"},
    [HL_FILE_ADDRESSES] = {.name = "a recording of addresses",
                           .advice = "hotline convert makes a profile of it"},
    [HL_FILE_ELF] = {.name = "an ELF file"},
    [HL_FILE_ARCHIVE] = {.name = "an archive of objects"},
    [HL_FILE_PERF_DATA] = {.name = "a perf.data file",
                           .advice = "hotline convert makes a profile of it"},
    [HL_FILE_GCDA] = {.name = "a .gcda or .gcno file",
                      .advice = "it is for gcov and gcc -fprofile-use"},
    [HL_FILE_LLVM_INSTRUMENTED] = {.name = "an LLVM instrumentation profile",
                                   .advice =
                                       "llvm-profdata merge --text gives its temporal traces"},
    [HL_FILE_LLVM_BITSTREAM_REMARKS] =
        {.name = "an optimisation record in LLVM's bitstream format",
         .advice = "-fsave-optimization-record=yaml writes one that is read"},
    [HL_FILE_COMPRESSED] = {.name = "a compressed file", .advice = "unpack it, or pipe it in as -"},
    [HL_FILE_UTF16] = {.name = "text in UTF-16", .advice = "iconv -f UTF-16 -t UTF-8 converts it"},
    [HL_FILE_CR_TEXT] = {.name = "text whose lines end in CR alone",
                         .advice = "tr '\\r' '\\n' converts it"},
    [HL_FILE_OTHER_TEXT] = {.name = "text of some other kind"},
    [HL_FILE_OTHER_BINARY] = {.name = "binary data of some other kind"},
};

static const struct {
    const char *magic;
    enum hl_file_kind kind;
} signatures[] = {
    {"\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", HL_FILE_PROFILE_EXTBINARY},
    {"\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53", HL_FILE_PROFILE_BINARY},
    {HL_ADDRESSES_MAGIC, HL_FILE_ADDRESSES},
    {"\177ELF", HL_FILE_ELF},
    {"!<arch>\n", HL_FILE_ARCHIVE},
    {"!<thin>\n", HL_FILE_ARCHIVE},
    {"PERFILE2", HL_FILE_PERF_DATA},
    {"\x81rforpl\xff", HL_FILE_LLVM_INSTRUMENTED},
    {"\xfflprofi\x81", HL_FILE_LLVM_INSTRUMENTED},
    {"RMRK\x01", HL_FILE_LLVM_BITSTREAM_REMARKS},
    {"\x1f\x8b", HL_FILE_COMPRESSED},
    {"\x28\xb5\x2f\xfd", HL_FILE_COMPRESSED},
    {"\3757zXZ", HL_FILE_COMPRESSED},
    {"\xff\xfe", HL_FILE_UTF16},
    {"\xfe\xff", HL_FILE_UTF16},
};

/* .afdo and .gcda files have the same magic number.  They differ in the fourth word, where .afdo
   has the tag of its name table or of its summary.  A file that ends before that word is taken for
   .afdo, whose reader will say that it is cut short. */
static enum hl_file_kind gcov_kind(const struct hl_input *input)
{
    static const char name_table[] = {0, 0, 0, '\xaa'}, summary[] = {0, 0, 0, '\xa8'};
    const size_t tag = 12, size = sizeof summary;
    bool afdo = input->size < tag + size || memcmp(input->data + tag, name_table, size) == 0 ||
                memcmp(input->data + tag, summary, size) == 0;
    return afdo ? HL_FILE_PROFILE_AFDO : HL_FILE_GCDA;
}

/* Whether lines end in CR alone.  Such a file would pass for one long line, and be misread or
   refused for the wrong reason. */
static bool has_only_returns(const struct hl_input *input)
{
    struct hl_text text = hl_text_trim((struct hl_text){input->data, input->size});
    return text.length && !memchr(text.start, '\n', text.length) &&
           memchr(text.start, '\r', text.length);
}

/* A frame of a call stack is a tab and 16 columns of address.  A plain sample has the name of its
   thread at the right of 16 columns, and then more padding than other formats use. */
static bool is_padded_as_by_perf(struct hl_text line)
{
    enum { WIDTH = 16 };
    struct hl_text rest = hl_text_trim(line), before;
    uint64_t address;
    if (*line.start == '\t')
        return hl_text_take_hex(&rest, &address) && rest.start - line.start == 1 + WIDTH;
    if (line.length <= 2 * WIDTH || *line.start != ' ' || line.start[WIDTH] != ' ')
        return false;
    rest = (struct hl_text){line.start + WIDTH, line.length - WIDTH};
    return line.start[WIDTH - 1] != ' ' && hl_text_take_until(&rest, "    ", &before);
}

/* perf script's text may start with a pid or the name of a thread, and so like any other format. */
static bool is_perf_script(const struct hl_input *input)
{
    struct hl_lines lines = hl_lines_of(input);
    struct hl_text line, before;
    do
        if (!hl_lines_next(&lines, &line))
            return false;
    while (*line.start == '#');
    if (is_padded_as_by_perf(line))
        return true;
    if (hl_text_take_until(&line, " PERF_RECORD_", &before))
        return memchr(line.start, '/', line.length);
    return hl_lines_next(&lines, &line) && *line.start == '\t' && is_padded_as_by_perf(line);
}

enum hl_file_kind hl_file_kind_of(const struct hl_input *input)
{
    enum { SNIFFED_BYTES = 512 };
    struct hl_lines lines = hl_lines_of(input);
    struct hl_text text = {input->data, input->size < SNIFFED_BYTES ? input->size : SNIFFED_BYTES};
    bool binary = text.length && memchr(text.start, '\0', text.length);
    if (!binary && has_only_returns(input))
        return HL_FILE_CR_TEXT;
    if (!binary && hl_text_take_prefix(&text, "<!DOCTYPE html>")) /* the report quotes remarks */
        return HL_FILE_OTHER_TEXT;
    if (!binary && is_perf_script(input))
        return hl_remarks_detect(input) ? HL_FILE_REMARKS : HL_FILE_OTHER_TEXT;
    /* This comes before the magic numbers, because a function's name may start like any of them. */
    if (!binary && hl_profile_text_detect(input))
        return HL_FILE_PROFILE_TEXT;
    for (size_t i = 0; i < HL_LENGTH(signatures); i++)
        if (hl_text_take_prefix(&text, signatures[i].magic))
            return !binary && hl_remarks_detect(input) ? HL_FILE_REMARKS : signatures[i].kind;
    if (binary && hl_text_take_prefix(&text, "adcg"))
        return gcov_kind(input);
    if (binary)
        return hl_text_take_prefix(&text, "oncg") ? HL_FILE_GCDA : HL_FILE_OTHER_BINARY;
    if (!hl_lines_next(&lines, &text))
        return HL_FILE_EMPTY;
    if (hl_traces_detect(input))
        return HL_FILE_TRACES;
    if (hl_remarks_detect(input))
        return HL_FILE_REMARKS;
    if (hl_fdata_detect(input))
        return HL_FILE_BOLT_FDATA;
    if (hl_yaml_profile_detect(input))
        return HL_FILE_BOLT_YAML;
    return hl_preagg_detect(input) ? HL_FILE_BOLT_PREAGG : HL_FILE_OTHER_TEXT;
}

enum hl_file_kind hl_file_kind_at(const char *path)
{
    struct stat status;
    struct hl_input input;
    if (!strcmp(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !hl_input_open(&input, path, &(struct hl_error){0}))
        return HL_FILE_EMPTY;
    enum hl_file_kind kind = hl_file_kind_of(&input);
    hl_input_close(&input);
    return kind;
}

bool hl_file_is_profile(enum hl_file_kind kind)
{
    return kinds[kind].is_profile;
}

const char *hl_file_kind_name(enum hl_file_kind kind)
{
    return kinds[kind].name;
}

bool hl_refuse_file(const struct hl_input *input, enum hl_file_kind kind, const char *expected,
                    struct hl_error *error)
{
    const char *advice = kinds[kind].advice;
    return hl_fail(error, "%s: expected %s, but this is %s%s%s", input->name, expected,
                   kinds[kind].name, advice ? "; " : "", advice ? advice : "");
}
