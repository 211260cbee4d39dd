/* What `hotline convert` reads and writes.  Each kind is a row in one of two tables. */
#ifndef HOTLINE_COMMAND_CONVERT_KINDS_H
#define HOTLINE_COMMAND_CONVERT_KINDS_H

#include "bolt/export.h"
#include "convert/convert.h"
#include "formats/addresses.h"
#include "formats/profile_file.h"
#include "perf/import.h"

#define CONVERT_FORMAT_NAMES                                                                       \
    HL_PROFILE_FORMAT_NAMES ", " HL_BOLT_FORMAT_NAMES ", " HL_ADDRESSES_FORMAT_NAME

struct conversion {
    struct hl_import import;
    struct hl_recording recording; /* owns the targets' objects */
    const char *output, *format;
    bool lines;
    struct hl_conversion_counts counts;
    struct hl_names left_out; /* the files in recordings that the user has been told of */
};

struct output_kind {
    bool (*has_format)(const char *name);
    bool (*write)(struct conversion *conversion, struct hl_error *error);
};

/* NULL if there is no such format. */
const struct output_kind *output_kind_named(const char *format);

/* Its kind is recognised from its content. */
bool read_convert_input(struct conversion *conversion, const char *path, struct hl_error *error);

bool read_addresses(struct conversion *conversion, const struct hl_input *input,
                    struct hl_error *error);

#endif
