/* The .afdo files of gcc -fauto-profile.  They hold nested, line-based profiles, in 32-bit words
   and 64-bit counters.  Each GCC takes exactly one version. */
#ifndef HOTLINE_FORMATS_AFDO_H
#define HOTLINE_FORMATS_AFDO_H

#include "formats/profile_reader.h"

#include <stdio.h>

#define HL_AFDO_MAGIC 0x67636461U
#define HL_AFDO_SUMMARY 0xa8000000U
#define HL_AFDO_NAMES 0xaa000000U
#define HL_AFDO_FUNCTIONS 0xac000000U
#define HL_AFDO_MODULES 0xae000000U
#define HL_AFDO_NO_FILE 0xffffffffU

enum { HL_AFDO_WORD = 4, HL_AFDO_COUNTER = 8, HL_AFDO_CALL_TARGETS = 7 };

/* A location is a word: the line offset above this many bits of discriminator. */
enum { HL_AFDO_LINE_SHIFT = 16, HL_AFDO_FIELD_MAX = 0xffff };

enum {
    HL_AFDO_WORD_STRINGS = 1, /* to GCC 11; so are the gcov stamps that create_gcov defaults to */
    HL_AFDO_BYTE_STRINGS = 2, /* GCC 12 to 15 */
    HL_AFDO_WITH_FILES = 3,   /* GCC 16: also a summary and timestamps */
};

bool hl_afdo_read(struct hl_profile_reader *reader);

/* Writes what that major version of GCC reads.  Refuses probes, hashed names, and locations that
   do not fit. */
bool hl_afdo_write(const struct hl_profile *profile, unsigned gcc, FILE *stream,
                   struct hl_error *error);

#endif
