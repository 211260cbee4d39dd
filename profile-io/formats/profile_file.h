/* Profiles in files, whatever their format. */
#ifndef HOTLINE_FORMATS_PROFILE_FILE_H
#define HOTLINE_FORMATS_PROFILE_FILE_H

#include "model/profile.h"

enum hl_profile_format { HL_PROFILE_TEXT };

/* Which functions a caller needs.  A reader may skip a top-level record whose function (a context's
   leaf) is not among them, and everything nested in it. */
struct hl_profile_filter {
    bool (*wanted)(struct hl_text name, void *data);
    const uint64_t *guids; /* sorted; for files with hashed names */
    size_t guid_count;
    void *data;
};

/* The format is recognised from the content.  `filter` may be NULL. */
struct hl_profile *hl_profile_load(const char *path, const struct hl_profile_filter *filter,
                                   struct hl_error *error);

/* Refuses a profile that has no records, or a name that the format cannot hold. */
bool hl_profile_save(const struct hl_profile *profile, const char *path,
                     enum hl_profile_format format, struct hl_error *error);

/* For --to.  False if `name` is none of HL_PROFILE_FORMAT_NAMES. */
bool hl_profile_format_named(const char *name, enum hl_profile_format *format);
#define HL_PROFILE_FORMAT_NAMES "text"

#endif
