/* LLVM's extensible binary format for sample profiles: a table of sections, each of which may be
   compressed.  Numbers are ULEB128 unless sized.  Hotline adds sections of its own, which LLVM
   skips; their version is the upper word of their flags.

     PROPERTIES  bit 0: the counts are exact
     SHAPES      N, N x (name, M, M x u16)
     INLINEES    as METADATA, but with the inlinees, which LLVM leaves out when there are contexts
     INDEX       u32 names, u32 records, names x (u32 offset in NAMES, u32 offset in SHAPES or 0),
                 records x (u32 key, u32 offsets in CONTEXTS, BODIES and INLINEES or METADATA)
     EXTENSION   samples, origin and the like; see extbinary_extension.h
     PARTS       N, N x (size, a whole file of this format): the parts of a sum

   The index is sorted by key, so that a compilation touches only the pages of its own records. */
#ifndef HOTLINE_FORMATS_EXTBINARY_H
#define HOTLINE_FORMATS_EXTBINARY_H

#include "formats/profile_reader.h"
#include "support/cursor.h"

#include <stdio.h>

#define HL_EXTBINARY_MAGIC UINT64_C(0x5350524f46343204)
enum { HL_EXTBINARY_VERSION = 103, HL_OWN_SECTION_VERSION = 1 };

enum hl_profile_section_type {
    HL_SECTION_SUMMARY = 1,
    HL_SECTION_NAMES,
    HL_SECTION_SYMBOLS,
    HL_SECTION_OFFSETS,
    HL_SECTION_METADATA,
    HL_SECTION_CONTEXTS,
    HL_SECTION_BODIES = 32,
    HL_SECTION_PROPERTIES = 0x484c0001, /* "HL" */
    HL_SECTION_SHAPES,
    HL_SECTION_INLINEES,
    HL_SECTION_INDEX,
    HL_SECTION_EXTENSION,
    HL_SECTION_PARTS,
};

/* The upper word of a section's flags. */
enum {
    HL_SUMMARY_PARTIAL = 1,
    HL_SUMMARY_CONTEXTS = 2,
    HL_SUMMARY_FLOW_SENSITIVE = 4,
    HL_SUMMARY_PREINLINED = 16,
    HL_SUMMARY_VTABLES = 32,
};
enum { HL_NAMES_MD5 = 1, HL_NAMES_FIXED_WIDTH = 2, HL_NAMES_UNIQUE_SUFFIXES = 4 };
enum { HL_METADATA_CHECKSUMS = 1, HL_METADATA_ATTRIBUTES = 2 };
enum { HL_OFFSETS_ORDERED = 1 };

enum { HL_PROPERTY_EXACT = 1 };

/* The index's fields are all of this size. */
enum { HL_INDEX_WORD = 4, HL_INDEX_NAME_SIZE = 8, HL_INDEX_RECORD_SIZE = 16 };

static inline uint32_t hl_index_key(uint64_t guid)
{
    return (uint32_t)(guid >> 32);
}

/* A section as it was read: unpacked, and with offsets in messages that locate it. */
struct hl_profile_section {
    uint64_t type;
    uint32_t flags;
    struct hl_cursor content;
    char *unpacked, *label; /* owned, or NULL */
};
struct hl_profile_sections {
    struct hl_profile_section *items;
    size_t count;
};

/* `file` stands after the version.  Free the sections also after a failure. */
bool hl_profile_sections_read(struct hl_profile_sections *sections, struct hl_cursor *file);
void hl_profile_sections_free(struct hl_profile_sections *sections);

/* A section being written.  Its stream is a memory stream over `data` and `size`. */
struct hl_section_draft {
    uint64_t type;
    uint32_t flags;
    FILE *stream; /* NULL to leave the section out */
    char *data;
    size_t size;
};

/* Writes the whole file, and releases the drafts. */
void hl_profile_sections_write(struct hl_section_draft *drafts, size_t count, bool compress,
                               FILE *stream);

/* Also reads LLVM's older, plain binary format. */
bool hl_extbinary_read(struct hl_profile_reader *reader);

/* A compressed file has no index, since reading any of a section means unpacking all of it. */
void hl_extbinary_write(const struct hl_profile *profile, bool compress, FILE *stream);

#endif
