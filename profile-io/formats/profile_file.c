/* Picks the reader for a file, and the writer for a format. */
#include "formats/profile_file.h"

#include "formats/afdo.h"
#include "formats/extbinary.h"
#include "formats/file_kind.h"
#include "formats/profile_text.h"
#include "support/output.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

static bool read_any_format(struct hl_profile_reader *reader)
{
    enum hl_file_kind kind = hl_file_kind_of(reader->input);
    switch (kind) {
    case HL_FILE_PROFILE_TEXT:
    case HL_FILE_OTHER_TEXT: /* the reader can say what is wrong, and where */
        return hl_profile_text_read(reader);
    case HL_FILE_PROFILE_EXTBINARY:
    case HL_FILE_PROFILE_BINARY:
        return hl_extbinary_read(reader);
    case HL_FILE_PROFILE_AFDO:
        return hl_afdo_read(reader);
    default:
        return hl_refuse_file(reader->input, kind, "a sample profile", reader->error);
    }
}

bool hl_profile_read(struct hl_profile_reader *reader)
{
    bool ok = read_any_format(reader);
    return hl_builder_finish(&reader->builder, ok, reader->input->name, reader->error);
}

struct hl_profile *hl_profile_parse(const struct hl_input *input,
                                    const struct hl_profile_filter *filter, struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_new();
    struct hl_tally tally = {0};
    struct hl_profile_reader reader = {input, hl_builder_start(profile, 1), filter, &tally,
                                       .error = error};
    bool ok = hl_profile_read(&reader);
    if (ok && tally.counts)
        profile->summary = hl_tally_summary(&tally);
    hl_tally_free(&tally);
    if (ok)
        return profile;
    hl_profile_free(profile);
    return NULL;
}

struct hl_profile *hl_profile_parse_sum(const struct hl_input *input, struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_new();
    struct hl_profile_reader reader = {input, hl_builder_start(profile, 1), .error = error,
                                       .wants_parts = true};
    if (hl_profile_read(&reader))
        return profile;
    hl_profile_free(profile);
    return NULL;
}

struct hl_profile *hl_profile_load(const char *path, const struct hl_profile_filter *filter,
                                   struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return NULL;
    struct hl_profile *profile = hl_profile_parse(&input, filter, error);
    hl_input_close(&input);
    return profile;
}

static bool has_records(const struct hl_profile *profile)
{
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; node; node = hl_node_next(node, root))
        if (node->role == HL_NODE_CONTEXT)
            return true;
    return false;
}

static bool write_afdo(const struct hl_profile *profile, const char *compiler, FILE *stream,
                       struct hl_error *error)
{
    uint64_t major;
    if (!hl_text_to_decimal(hl_text_of(compiler), &major)) {
        char *command = hl_format("%s -dumpversion", compiler);
        char *answer = hl_command_output(command, error);
        struct hl_text version = hl_text_of(answer ? answer : "");
        bool known = hl_text_take_decimal(&version, &major);
        free(answer);
        free(command);
        if (!known)
            return hl_fail(
                error,
                "each GCC reads its own version of .afdo, and '%s' did not tell which GCC it is",
                compiler);
    }
    return hl_afdo_write(profile, major < UINT16_MAX ? major : UINT16_MAX, stream, error);
}

static bool write_any_format(const struct hl_profile *profile, struct hl_profile_style style,
                             FILE *stream, struct hl_error *error)
{
    switch (style.format) {
    case HL_PROFILE_EXTBINARY:
        hl_extbinary_write(profile, style.compress, stream);
        return true;
    case HL_PROFILE_AFDO:
        return write_afdo(profile, style.compiler ? style.compiler : "gcc", stream, error);
    default:
        return hl_profile_text_write(profile, stream, error);
    }
}

bool hl_profile_save(const struct hl_profile *profile, const char *path,
                     enum hl_profile_format format, struct hl_error *error)
{
    return hl_profile_save_as(profile, path, (struct hl_profile_style){.format = format}, error);
}

bool hl_profile_save_as(const struct hl_profile *profile, const char *path,
                        struct hl_profile_style style, struct hl_error *error)
{
    if (!has_records(profile))
        return hl_fail(error, "%s: not written, because the profile is empty", path);
    struct hl_output output;
    if (!hl_output_open(&output, path, error))
        return false;
    if (write_any_format(profile, style, output.stream, error))
        return hl_output_commit(&output, error);
    hl_output_discard(&output);
    return hl_fail(error, "%s: %s", path, error->message);
}

/* Whether the file was written with compression.  In a small file no section may have gained from
   it, but one of Hotline's files then still shows it, by having no index. */
static bool is_compressed(const struct hl_input *input)
{
    struct hl_error ignored;
    struct hl_cursor cursor = hl_cursor_of(input->name, input->data, input->size, &ignored);
    struct hl_profile_sections sections = {0};
    hl_cursor_uleb(&cursor); /* the magic */
    hl_cursor_uleb(&cursor); /* the version */
    hl_profile_sections_read(&sections, &cursor);
    bool packed = false, is_ours = false, has_index = false;
    HL_EACH(section, sections) {
        packed |= section->unpacked != NULL;
        is_ours |= section->type == HL_SECTION_PROPERTIES;
        has_index |= section->type == HL_SECTION_INDEX;
    }
    hl_profile_sections_free(&sections);
    return packed || (is_ours && !has_index);
}

/* The last GCC that reads the file's version, as that loses the least. */
static const char *compiler_of_afdo(const struct hl_input *input)
{
    struct hl_error ignored;
    struct hl_cursor cursor = hl_cursor_of(input->name, input->data, input->size, &ignored);
    hl_cursor_fixed(&cursor, HL_AFDO_WORD); /* the magic */
    uint64_t version = hl_cursor_fixed(&cursor, HL_AFDO_WORD);
    return version == HL_AFDO_WITH_FILES ? "16" : version == HL_AFDO_BYTE_STRINGS ? "15" : "11";
}

struct hl_profile_style hl_profile_style_of(const struct hl_input *input)
{
    switch (hl_file_kind_of(input)) {
    case HL_FILE_PROFILE_EXTBINARY:
        return (struct hl_profile_style){HL_PROFILE_EXTBINARY, .compress = is_compressed(input)};
    case HL_FILE_PROFILE_BINARY:
        return (struct hl_profile_style){.format = HL_PROFILE_EXTBINARY};
    case HL_FILE_PROFILE_AFDO:
        return (struct hl_profile_style){HL_PROFILE_AFDO, .compiler = compiler_of_afdo(input)};
    default:
        return (struct hl_profile_style){.format = HL_PROFILE_TEXT};
    }
}

bool hl_profile_format_named(const char *name, enum hl_profile_format *format)
{
    static const char *const names[] = {[HL_PROFILE_TEXT] = "text",
                                        [HL_PROFILE_EXTBINARY] = "extbinary",
                                        [HL_PROFILE_AFDO] = "afdo"};
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (strcmp(name, names[i]) == 0) {
            *format = (enum hl_profile_format)i;
            return true;
        }
    return false;
}
