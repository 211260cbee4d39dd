/* How Hotline names functions and probes, in profiles, traces, remarks and sections alike.  Stored
   files depend on everything here.

   A function's identity is its linkage name.  A static function's is "path;name", where path is
   that of the translation unit, relative to the source root.  Clones and cold parts belong to the
   function they were made from; their symbols add a suffix, such as ".isra.0" or ".cold". */
#ifndef HOTLINE_MODEL_IDENTITY_H
#define HOTLINE_MODEL_IDENTITY_H

#include "support/text.h"

/* The first 8 bytes of the MD5 of an identity, as in LLVM. */
uint64_t hl_guid(struct hl_text identity);

/* The two halves of an identity.  The path of an external function is empty. */
struct hl_text hl_identity_path(struct hl_text identity);
struct hl_text hl_identity_name(struct hl_text identity);

/* `name` without the suffixes that GCC and Clang give to clones, parts and LTO's statics. */
struct hl_text hl_strip_clone_suffixes(struct hl_text name);

/* An identity with neither its path nor those suffixes. */
struct hl_text hl_bare_name(struct hl_text identity);

/* Whether the symbol is a part that GCC has split off a function, or a clone of one. */
bool hl_is_split_part(const char *identity);

/* The name without its path, and with one spelling for all variants of a constructor or destructor
   (C1 and C2; D1 and D2), which are one function in the source.  The caller frees the result. */
char *hl_source_function(const char *identity);

/* Makes a relative file name fit for use in an identity: characters that delimit names in some
   format become %XX, and "./" goes before a first character that would read as a count or a
   comment.  The caller frees the result. */
char *hl_identity_escape_path(const char *file);

/* The path without its %XX.  The caller frees the result. */
char *hl_identity_unescape_path(const char *path);

/* What follows ".text." (or ".text.hot." and its kin) in the name of the section that the plugin
   gives to `symbol`: the symbol less LTO's suffix, and for a static function a hash of `path` after
   its name, so that the result is unique in any link.  The caller frees the result. */
char *hl_section_stem(struct hl_text path, struct hl_text symbol);

/* The section that tells which translation unit each static function of a binary came from.  All
   linkers treat a name that starts with ".debug" as they treat DWARF: it keeps no code alive, and
   may refer to code that was dropped.  It is a sequence of groups:

       u8 version, u8 address size, string path, ULEB128 count, count x (address, string symbol)

   Strings end in NUL.  Dropped code has address 0 or all ones. */
#define HL_IDENTITY_SECTION ".debug.hotline"
enum { HL_IDENTITY_SECTION_VERSION = 1 };

/* Probes are numbered from 1, before any optimisation, in the order of the function's blocks: each
   block, then the calls in it.  So probe 1 counts the entries, unless the function starts with `do`
   or `for (;;)`, and a call runs as often as the block probe before it.  The numbering's version is
   in bits 56-59 of a function's checksum. */
enum { HL_ENTRY_PROBE = 1, HL_PROBE_VERSION = 1, HL_PROBE_VERSION_SHIFT = 56 };

/* A shape is a 16-bit digest of what a probe stands for.  Stale matching aligns the shapes of the
   profiled function with those of today's.  The top bit tells calls from blocks.  A call's shape is
   made from its callee's name, so all indirect calls have the same. */
typedef uint16_t hl_shape;
enum { HL_SHAPE_CALL = 0x8000, HL_SHAPE_INDIRECT_CALL = HL_SHAPE_CALL | 0x4f1b };

/* The three sections of a build with probes.  convert/probe_map.c has the layout of the first two.
   The third has the shapes and the flow graph of each probed function.  Blocks are numbered from 1
   as their probes come, and 0 is the outside.

       u8 version, u64 GUID, u64 checksum, ULEB128 count, count x u16 shape of probe 1, 2, ...
       ULEB128 count, count x (ULEB128 source, ULEB128 target) of the edges, sorted by source

   Their names start with ".debug", so that strip removes them and a debug file keeps them; but not
   with ".debug_", as dwz refuses a file that has such a section and does not know it. */
#define HL_PROBE_SECTION ".debug.hotline.probes"
#define HL_DESCRIPTION_SECTION ".debug.hotline.functions"
#define HL_SHAPE_SECTION ".debug.hotline.shapes"

/* The names that Clang uses, and the plugin with probe-sections=llvm.  Stripping leaves these. */
#define HL_LLVM_PROBE_SECTION ".pseudo_probe"
#define HL_LLVM_DESCRIPTION_SECTION ".pseudo_probe_desc"
#define HL_LLVM_SHAPE_SECTION ".hotline_shapes"

enum { HL_PROBE_SECTION_VERSION = 2, HL_SHAPE_SECTION_VERSION = 1 };

/* Version 2 adds two kinds of probe to LLVM's three, in Hotline's own section only.  A branch probe
   has the number of a block, and marks the conditional jump or move that ends that block.  A
   machine probe numbers a block of optimised code, and has the checksum of that code as its
   discriminator. */
enum { HL_BRANCH_PROBE = 3, HL_MACHINE_PROBE = 4 };

/* Limits on what readers accept. */
enum { HL_MAX_NAME_LENGTH = 1 << 20, HL_MAX_CONTEXT_DEPTH = 4096 };

#endif
