/* Adding up the profiles of different versions of a program.

   A *versioned* profile keeps the versions of each function apart.  Its records and contexts call a
   function "CHECKSUM=NAME", with a checksum of 0 where the version is not known.  The targets of
   calls keep their plain names.  Each version has its own shapes, and the time of the newest build
   that had it.  Adding such profiles loses nothing, whatever has changed between them. */
#ifndef HOTLINE_ANALYSIS_VERSIONS_H
#define HOTLINE_ANALYSIS_VERSIONS_H

#include "model/builder.h"

/* The build time of a function from a profile that has none: before all others. */
enum { HL_UNDATED = 1 };

/* Adds `from` to the builder's versioned profile, and leaves the builder to be finished. */
bool hl_add_versions(struct hl_builder *builder, const struct hl_profile *from, bool is_versioned,
                     struct hl_error *error);

/* A function's name, and its checksum in *checksum.  Empty if the name is not versioned. */
struct hl_text hl_versioned_function(const char *name, uint64_t *checksum);

/* Whether the record only says that its function exists, and was not seen to run.  In a sum, other
   recordings may have put contexts below it. */
bool hl_is_placeholder(const struct hl_node *node);

/* Takes out those of a versioned profile that other records of their function make redundant. */
void hl_drop_placeholders(struct hl_profile *versioned);

#endif
