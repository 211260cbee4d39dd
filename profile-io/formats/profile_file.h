/* Profiles in files, whatever their format. */
#ifndef HOTLINE_FORMATS_PROFILE_FILE_H
#define HOTLINE_FORMATS_PROFILE_FILE_H

#include "model/profile.h"
#include "support/input.h"

enum hl_profile_format { HL_PROFILE_TEXT, HL_PROFILE_EXTBINARY, HL_PROFILE_AFDO };

/* Which functions a caller needs.  A reader may skip a top-level record whose function (a context's
   leaf) is not among them, and everything nested in it.  A file with hashed names, or with an
   index, is searched by `guids` alone; so these must hold, for each function, the GUID of its
   identity and its hl_filter_guid. */
struct hl_profile_filter {
    bool (*wanted)(struct hl_text name, void *data);
    const uint64_t *guids; /* sorted */
    size_t guid_count;
    void *data;
};

/* The GUID of a name without its path and clone suffixes; or the GUID that the name spells. */
uint64_t hl_filter_guid(struct hl_text name);

/* The format is recognised from the content.  `filter` may be NULL. */
struct hl_profile *hl_profile_load(const char *path, const struct hl_profile_filter *filter,
                                   struct hl_error *error);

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

/* hl_profile_merge, but if `into` has hashed names, those of `from` are hashed too. */
bool hl_profile_append(struct hl_profile *into, const struct hl_profile *from,
                       struct hl_error *error);

/* For --to.  False if `name` is none of HL_PROFILE_FORMAT_NAMES. */
bool hl_profile_format_named(const char *name, enum hl_profile_format *format);
#define HL_PROFILE_FORMAT_NAMES "text, extbinary or afdo"

#endif
