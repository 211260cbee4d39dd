/* Tells what a file is from its content, both to pick its reader and to say what a user gave when
   it is the wrong thing. */
#ifndef HOTLINE_FORMATS_FILE_KIND_H
#define HOTLINE_FORMATS_FILE_KIND_H

#include "support/input.h"

enum hl_file_kind {
    HL_FILE_EMPTY, /* or blank */
    HL_FILE_PROFILE_TEXT,
    HL_FILE_PROFILE_EXTBINARY,
    HL_FILE_PROFILE_BINARY,
    HL_FILE_PROFILE_AFDO,
    HL_FILE_TRACES,
    HL_FILE_REMARKS,
    HL_FILE_BOLT_FDATA,
    HL_FILE_BOLT_YAML,
    HL_FILE_BOLT_PREAGG,
    HL_FILE_ADDRESSES,
    HL_FILE_ELF,
    HL_FILE_ARCHIVE,
    HL_FILE_PERF_DATA,
    HL_FILE_GCDA,
    HL_FILE_LLVM_INSTRUMENTED,
    HL_FILE_LLVM_BITSTREAM_REMARKS,
    HL_FILE_COMPRESSED,
    HL_FILE_UTF16,
    HL_FILE_CR_TEXT,
    HL_FILE_OTHER_TEXT,
    HL_FILE_OTHER_BINARY,
};

enum hl_file_kind hl_file_kind_of(const struct hl_input *input);

/* What writing to `path` would destroy: HL_FILE_EMPTY unless it is a regular file that can be
   read. */
enum hl_file_kind hl_file_kind_at(const char *path);

bool hl_file_is_profile(enum hl_file_kind kind);

/* What follows "this is", such as "an ELF file". */
const char *hl_file_kind_name(enum hl_file_kind kind);

/* Fails with "FILE: expected EXPECTED, but this is ...", and what to do about it if known. */
bool hl_refuse_file(const struct hl_input *input, enum hl_file_kind kind, const char *expected,
                    struct hl_error *error);

#endif
