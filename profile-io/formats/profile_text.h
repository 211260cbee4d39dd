/* LLVM's text format for sample profiles.  What Hotline adds travels in comments, which LLVM skips:

       # hotline 1: exact
       # hotline 1: total-samples 700
       [main:3 @ util.c;step]:90:2
        1: 20
        2.1: 40 leaf:30 other:10
        4: inlinee:30
         1: 30
         !CFGChecksum: 77
        !CFGChecksum: 88
        # hotline 1: samples 3
       # hotline 1: function-samples 5 util.c;step
       # hotline 1: shapes 1a2b80f3 util.c;step

   Besides "exact" and "shapes", the comments are the entries of model/extension.h.  That of a
   record is indented like the record's other lines, and that of a function ends with its name. */
#ifndef HOTLINE_FORMATS_PROFILE_TEXT_H
#define HOTLINE_FORMATS_PROFILE_TEXT_H

#include "formats/profile_reader.h"

#include <stdio.h>

#define HL_TEXT_PROFILE_COMMENT "# hotline "
enum { HL_TEXT_PROFILE_VERSION = 1, HL_DIGITS_PER_SHAPE = 4 };

/* LLVM refuses a larger offset, unless a discriminator follows it. */
enum { HL_MAX_PLAIN_OFFSET = 0xffff };

bool hl_profile_text_detect(const struct hl_input *input);
bool hl_profile_text_read(struct hl_profile_reader *reader);

/* Fails only for a name that would not read back as itself. */
bool hl_profile_text_write(const struct hl_profile *profile, FILE *stream, struct hl_error *error);

/* The parts of a sum, for the two functions above.  They follow everything else. */
bool hl_profile_text_read_parts(const struct hl_profile_reader *reader);
bool hl_profile_text_write_parts(const struct hl_profile *profile, FILE *stream,
                                 struct hl_error *error);

#endif
