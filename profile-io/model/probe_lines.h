/* The section of a build with probes that says where each function is in the source, so that the
   report can put counts beside lines without debug information.  It has a record for each function
   that HL_DESCRIPTION_SECTION has:

       u8 version, u64 GUID, u64 checksum, string path, ULEB128 first line, ULEB128 last line,
       u8 is generated,
       ULEB128 count, count x (ULEB128 probe, ULEB128 line),
       ULEB128 count, count x (ULEB128 line, ULEB128 column)

   The string ends in NUL.  The path is spelled as in identities, and is absolute only for a header
   that is installed with the system.  A function is generated if a macro or the compiler has made
   its name or its last brace, so that those cannot be found in the file.

   The lines in both lists are counted from the function's first.  A call probe has one, and a block
   has those of its statements, in their order; so a branch is on its block's last.

   The second list is sorted, and shows whether a file still has the text that was compiled.  Each
   place in it is the first or the last byte of a token, with columns counted from 1.  It is empty
   if the compiler was given preprocessed text, whose columns are not the file's. */
#ifndef HOTLINE_MODEL_PROBE_LINES_H
#define HOTLINE_MODEL_PROBE_LINES_H

#include "support/text.h"

#define HL_LINE_SECTION ".debug.hotline.lines"
enum { HL_LINE_SECTION_VERSION = 2 };

struct hl_token_edge {
    uint32_t line, column;
};

/* Whether an absolute path, without "..", is one that does not depend on where a build runs. */
static inline bool hl_is_installed_header(const char *path)
{
    struct hl_text rest = hl_text_of(path);
    return hl_text_take_prefix(&rest, "/usr/include/") ||
           hl_text_take_prefix(&rest, "/usr/local/include/") ||
           hl_text_take_prefix(&rest, "/usr/lib/gcc/");
}

#endif
