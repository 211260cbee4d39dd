/* Finds basic blocks by BOLT's rules.

   A block starts at each branch target and after each branch or return.  A call does not end a
   block.  A conditional branch that is directly followed by a jump forms one block with it,
   provided that both stay within the function.

   We do not recognise jump tables by the instructions that use them.  In a function that has an
   indirect jump, any data that the function refers to is read as a table, for as long as its
   entries point into the function. */
#include "bolt/blocks.h"

#include "support/addresses.h"
#include "support/cursor.h"

#include <stdlib.h>
#include <sys/param.h>

static bool holds(const struct hl_bolt_function *function, uint64_t address)
{
    return address - function->address < function->size;
}

/* Whether the address is in the function, or in the cold part that GCC split from it. */
static bool belongs(const struct hl_bolt_program *program, const struct hl_bolt_function *function,
                    uint64_t address)
{
    const struct hl_bolt_function *other = hl_bolt_function_at(program, address);
    if (!other || !other->symbol || other == function)
        return other == function;
    struct hl_text rest = hl_text_of(other->symbol);
    return hl_text_take_prefix(&rest, function->symbol) && hl_text_take_prefix(&rest, ".cold");
}

static void add_label(struct hl_labels *labels, const struct hl_bolt_function *function,
                      uint64_t address)
{
    if (holds(function, address))
        *HL_PUSH(labels->local) = address;
    else
        *HL_PUSH(labels->entries) = address;
}

/* Returns a cursor on the file's bytes from `address` up to `limit` or the end of their segment. */
static struct hl_cursor data_at(const struct hl_binary *binary, uint64_t address, uint64_t limit,
                                struct hl_error *error)
{
    size_t file_size;
    const char *file = elf_rawfile(binary->elf, &file_size);
    HL_EACH(segment, binary->segments) {
        uint64_t offset = address - segment->address;
        if (offset < segment->size && segment->size <= file_size &&
            segment->file_offset <= file_size - segment->size)
            return hl_cursor_of("", file + segment->file_offset + offset,
                                MIN(segment->size - offset, limit - address), error);
    }
    return hl_cursor_of("", "", 0, error);
}

/* Adds the targets of a possible jump table.  An entry is an 8-byte address or, in
   position-independent code, a 4-byte offset from the table. */
static void add_table(struct hl_labels *labels, const struct hl_bolt_program *program,
                      const struct hl_bolt_function *function, uint64_t table, uint64_t limit,
                      size_t entry_size)
{
    struct hl_error ignored;
    struct hl_cursor cursor = data_at(program->binary, table, limit, &ignored);
    for (;;) {
        uint64_t entry = hl_cursor_fixed(&cursor, entry_size);
        uint64_t target = entry_size == sizeof(int32_t) ? table + (int32_t)entry : entry;
        bool unreachable = target == function->address + function->size;
        if (cursor.failed || (!unreachable && !belongs(program, function, target)))
            return;
        add_label(labels, function, target);
    }
}

void hl_labels_add(struct hl_labels *labels, const struct hl_bolt_program *program,
                   const struct hl_bolt_function *function)
{
    HL_ARRAY(uint64_t) data = {0};
    bool jumps_indirectly = false;
    for (uint64_t address = function->address; function->symbol && holds(function, address);) {
        struct hl_instruction instruction = hl_instruction_at(program->binary, address);
        if (instruction.target)
            add_label(labels, function, instruction.target);
        else if (instruction.reference && !holds(function, instruction.reference))
            *HL_PUSH(data) = instruction.reference;
        else if (instruction.reference && instruction.is_pc_relative)
            *HL_PUSH(labels->entries) = instruction.reference;
        jumps_indirectly |= hl_jumps_indirectly(instruction);
        address = instruction.next;
    }
    HL_SORT(data, hl_compare_addresses);
    for (size_t i = 0; jumps_indirectly && i < data.count; i++) {
        uint64_t limit = i + 1 < data.count ? data.items[i + 1] : UINT64_MAX;
        add_table(labels, program, function, data.items[i], limit, sizeof(int32_t));
        add_table(labels, program, function, data.items[i], limit, sizeof(uint64_t));
    }
    free(data.items);
}

void hl_labels_sort(struct hl_labels *labels)
{
    HL_SORT(labels->local, hl_compare_addresses);
    HL_SORT(labels->entries, hl_compare_addresses);
}

void hl_labels_free(struct hl_labels *labels)
{
    free(labels->local.items);
    free(labels->entries.items);
}

static bool ends_block(const struct hl_bolt_function *function, struct hl_instruction before,
                       struct hl_instruction after)
{
    if (!before.goes_on)
        return true;
    /* A jump just past the end stands for __builtin_unreachable, and BOLT deletes it. */
    if (before.kind != HL_INSTRUCTION_JUMP || before.target == function->address + function->size)
        return false;
    return after.goes_on || !holds(function, before.target) || !holds(function, after.target);
}

struct hl_boundaries hl_boundaries_of(const struct hl_bolt_program *program,
                                      const struct hl_bolt_function *function,
                                      const struct hl_labels *labels)
{
    struct hl_boundaries boundaries = {0};
    struct hl_instruction before = hl_instruction_at(program->binary, function->address);
    while (function->symbol && holds(function, before.next)) {
        uint64_t address = before.next;
        struct hl_instruction instruction = hl_instruction_at(program->binary, address);
        bool is_entry =
            HL_ITEM_AT(labels->entries, address) || HL_ITEM_AT(program->inner_entries, address);
        if (is_entry || HL_ITEM_AT(labels->local, address) ||
            ends_block(function, before, instruction))
            *HL_PUSH(boundaries) = (struct hl_boundary){address, before, is_entry};
        before = instruction;
    }
    return boundaries;
}
