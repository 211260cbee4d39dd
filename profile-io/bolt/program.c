#include "bolt/program.h"

#include "binary/section.h"
#include "support/addresses.h"

#include <stdlib.h>
#include <sys/param.h>

static void read_slots(struct hl_bolt_program *program)
{
    program->slots = hl_read_slots(program->binary);
    HL_EACH(slot, program->slots) {
        const struct hl_bolt_function *function = hl_bolt_function_at(program, slot->value);
        if (slot->relocation_type == R_X86_64_RELATIVE && function &&
            function->address != slot->value)
            *HL_PUSH(program->inner_entries) = slot->value;
    }
    HL_SORT(program->slots, hl_compare_addresses);
    HL_SORT(program->inner_entries, hl_compare_addresses);
}

bool hl_bolt_program_read(struct hl_bolt_program *program, const struct hl_binary *binary,
                          struct hl_error *error)
{
    *program = (struct hl_bolt_program){.binary = binary};
    const struct hl_binary *holder = hl_binary_with_section(binary, ".symtab");
    if (!holder)
        return hl_fail(error, "%s: this is stripped, and BOLT's profiles name its symbols",
                       binary->path);
    if (!hl_translation_read(&program->translation, binary, error))
        return false;
    if (!program->translation.present && hl_binary_with_section(binary, ".note.bolt_info"))
        return hl_fail(error,
                       "%s: BOLT rewrote this without --enable-bat, so its addresses cannot be "
                       "translated to those of the original",
                       binary->path);
    hl_bolt_add_symbols(program, holder->elf, hl_section_next(holder->elf, NULL, ".symtab"));
    HL_EACH(function, program->functions)
        function->size = MIN(function->size, hl_binary_code(binary, function->address).length);

    if (hl_section_next(binary->elf, NULL, ".dynamic"))
        read_slots(program);
    hl_bolt_add_plt(program);
    return true;
}

void hl_bolt_program_free(struct hl_bolt_program *program)
{
    free(program->functions.items);
    free(program->slots.items);
    free(program->inner_entries.items);
    hl_translation_free(&program->translation);
    hl_names_free(&program->names);
}

const struct hl_bolt_function *hl_bolt_function_at(const struct hl_bolt_program *program,
                                                   uint64_t address)
{
    size_t after = HL_COUNT_UP_TO(program->functions, address);
    const struct hl_bolt_function *function = after ? &program->functions.items[after - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}
