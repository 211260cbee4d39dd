/* A binary as BOLT sees it.  BOLT can use a profile only if it names each function as BOLT does, so
   this follows BOLT's rules for symbols and not those of binary/symbols.h. */
#ifndef HOTLINE_BOLT_PROGRAM_H
#define HOTLINE_BOLT_PROGRAM_H

#include "binary/slots.h"
#include "bolt/translation.h"
#include "support/names.h"

struct hl_bolt_function {
    uint64_t address, size;
    uint64_t id;        /* from 1 */
    const char *name;   /* as in a profile; from `names` */
    const char *symbol; /* lasts as long as the binary; NULL for an entry of the PLT */
};

struct hl_bolt_program {
    const struct hl_binary *binary;
    HL_ARRAY(struct hl_bolt_function) functions; /* by address */
    struct hl_slots slots;                       /* by address */
    HL_ARRAY(uint64_t) inner_entries;            /* secondary entry points of functions; sorted */
    struct hl_translation translation;
    struct hl_names names;
};

/* Returns false and sets `error` if the binary is stripped, or if BOLT has rewritten it and its
   address translation is missing or malformed.  Call hl_bolt_program_free even then.  The binary
   must outlive the program. */
bool hl_bolt_program_read(struct hl_bolt_program *program, const struct hl_binary *binary,
                          struct hl_error *error);
void hl_bolt_program_free(struct hl_bolt_program *program);

/* The function, or cold part, that holds `address`, or NULL. */
const struct hl_bolt_function *hl_bolt_function_at(const struct hl_bolt_program *program,
                                                   uint64_t address);

/* The two steps of hl_bolt_program_read, in order.  They are not for other callers. */
void hl_bolt_add_symbols(struct hl_bolt_program *program, Elf *elf, Elf_Scn *table);
void hl_bolt_add_plt(struct hl_bolt_program *program);

#endif
