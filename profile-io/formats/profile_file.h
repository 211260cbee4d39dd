/* Profiles in files, whatever their format. */
#ifndef HOTLINE_FORMATS_PROFILE_FILE_H
#define HOTLINE_FORMATS_PROFILE_FILE_H

#include "formats/profile_filter.h"
#include "model/profile.h"
#include "support/input.h"

enum hl_profile_format { HL_PROFILE_TEXT, HL_PROFILE_EXTBINARY, HL_PROFILE_AFDO };

/* The format is recognised from the content.  `filter` may be NULL. */
struct hl_profile *hl_profile_load(const char *path, const struct hl_profile_filter *filter,
                                   struct hl_error *error);

/* The same for an input that is open. */
struct hl_profile *hl_profile_parse(const struct hl_input *input,
                                    const struct hl_profile_filter *filter, struct hl_error *error);

/* For a profile that is to be added to others: reads its parts too, and makes no summary. */
struct hl_profile *hl_profile_parse_sum(const struct hl_input *input, struct hl_error *error);

/* For a caller that sets up the reader itself, such as to add to a profile with a weight.  Reads
   the input, in whichever format it is, and finishes the builder. */
struct hl_profile_reader;
bool hl_profile_read(struct hl_profile_reader *reader);

/* Refuses a profile that has no records, or a name that the format cannot hold. */
bool hl_profile_save(const struct hl_profile *profile, const char *path,
                     enum hl_profile_format format, struct hl_error *error);

/* The same, with the choices that a format offers.  All zeros is text. */
struct hl_profile_style {
    enum hl_profile_format format;
    bool compress;        /* extbinary */
    const char *compiler; /* afdo: the command of the GCC that will read it, or its major version;
                             NULL for "gcc" */
};
bool hl_profile_save_as(const struct hl_profile *profile, const char *path,
                        struct hl_profile_style style, struct hl_error *error);

/* The style that writes a profile as this one is written.  LLVM's plain binary format is only read,
   and gives extbinary. */
struct hl_profile_style hl_profile_style_of(const struct hl_input *input);

/* For --to.  False if `name` is none of HL_PROFILE_FORMAT_NAMES. */
bool hl_profile_format_named(const char *name, enum hl_profile_format *format);
#define HL_PROFILE_FORMAT_NAMES "text, extbinary, afdo"

#endif
