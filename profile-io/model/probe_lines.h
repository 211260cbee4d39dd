/* The section of a build with probes that says where each function is in the source, so that the
   report can put counts beside lines without debug information.  It has a record for each function
   that HL_DESCRIPTION_SECTION has:

       u8 version, u64 GUID, u64 checksum, string path, ULEB128 first line, ULEB128 last line,
       ULEB128 count, count x (ULEB128 probe, ULEB128 line)

   The string ends in NUL.  The path is spelled as in identities, and is absolute only for a system
   header.  The lines of probes are counted from the function's first.  A call has one, and a block
   has those of its statements, in their order; so a branch is on its block's last. */
#ifndef HOTLINE_MODEL_PROBE_LINES_H
#define HOTLINE_MODEL_PROBE_LINES_H

#define HL_LINE_SECTION ".debug.hotline.lines"
enum { HL_LINE_SECTION_VERSION = 1 };

#endif
