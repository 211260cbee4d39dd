/* BOLT's address translation: the note that `llvm-bolt --enable-bat` leaves in a binary, which maps
   the code that it moved back to offsets in the original functions. */
#ifndef HOTLINE_BOLT_TRANSLATION_H
#define HOTLINE_BOLT_TRANSLATION_H

#include "binary/binary.h"
#include "support/cursor.h"

#define HL_TRANSLATION_SECTION ".note.bolt_bat"

/* The start of a block, or a branch or call within one. */
struct hl_landmark {
    uint64_t address;
    uint64_t original; /* offset */
    bool is_block;
};

struct hl_original_block {
    uint64_t offset, id, hash;
};

/* A function's hot part, or one of its cold parts. */
struct hl_part {
    uint64_t address;
    uint64_t function;                      /* the address of the hot part */
    HL_ARRAY(struct hl_landmark) landmarks; /* by address; deleted blocks are at the end */

    /* Only in a hot part, and for the whole function. */
    uint64_t hash, block_count;
    HL_ARRAY(struct hl_original_block) blocks; /* by offset */
    HL_ARRAY(uint64_t) other_entries;          /* offsets */
};

/* By address.  All zeros is the empty translation, which leaves every address alone. */
struct hl_translation {
    struct hl_part *items;
    size_t count;
    bool present;
};

/* Reads the binary's note, if it has one.  Free the result even on failure. */
bool hl_translation_read(struct hl_translation *translation, const struct hl_binary *binary,
                         struct hl_error *error);

/* Reads the tables that the note holds. */
bool hl_translation_parse(struct hl_translation *translation, struct hl_cursor *cursor);
void hl_translation_free(struct hl_translation *translation);

/* The part that starts at `address`, or NULL. */
const struct hl_part *hl_translation_part(const struct hl_translation *translation,
                                          uint64_t address);

/* The original offset of an address in the part.  A branch that BOLT added has no original, so a
   branch's source is the last landmark before it. */
uint64_t hl_translate(const struct hl_part *part, uint64_t address, bool is_source);

/* The block that holds an original offset, or NULL. */
const struct hl_original_block *hl_original_block(const struct hl_part *function, uint64_t offset);

#endif
