/* A patch may cover several instructions, as long as control can reach none but the first before it
   has been removed.  That holds at the start of an ordinary function.  It does not hold in a cold
   part, which has many ways in, or in assembly code that another function jumps into, as mempcpy
   does into memcpy.  There the patch has to lie within one instruction.

   A patch is removed while other threads run, so it must also lie within an aligned word of eight
   bytes.  That is all that AMD promises to fetch in one piece (its manual, volume 2, 7.6.1), and
   its processors do run half-removed jumps from within one cache line.  If the first instruction
   will not do, a later one may, up to the first branch.

   Some functions have no place for a patch, such as "xor %eax, %eax; ret" where code is not
   aligned.  The direct calls of those are aimed at stubs instead.  They may lie anywhere, because
   they stay so, and it is the stub that changes, into a jump to the function.  Such a call may be
   under its own function's patch, which is therefore applied later. */
#include "record/entry_patches.h"

#include "binary/instructions.h"
#include "follow/agent_image.h"
#include "follow/hook_sites.h"
#include "support/addresses.h"
#include "tracee/proc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { INT3 = 0xcc };

/* ---- Where ---- */

static bool is_cold_part(const struct hl_symbol *symbol)
{
    return strstr(symbol->name, ".cold");
}

/* The address at which the next function starts, or the segment ends. */
static uint64_t limit_of(const struct hl_binary *binary, const struct hl_symbols *functions,
                         const struct hl_symbol *function)
{
    uint64_t end = function->address + hl_binary_code(binary, function->address).length;
    return function + 1 < functions->items + functions->count ? MIN(end, function[1].address) : end;
}

/* How the functions reach each other. */
struct transfers {
    bool *has_side_entry;   /* for each function: control can enter it past its start */
    hl_entry_patches calls; /* the direct calls and tail calls that could take a patch */
};

/* A cold part jumps only into its own function, which has been entered by then. */
static void note_transfer(struct transfers *transfers, const struct hl_symbols *functions,
                          const struct hl_symbol *from, struct hl_instruction instruction)
{
    size_t count = HL_COUNT_UP_TO(*functions, instruction.target);
    const struct hl_symbol *to = count ? &functions->items[count - 1] : from;
    if (to == from)
        return;
    if (instruction.target != to->address)
        transfers->has_side_entry[count - 1] |=
            instruction.target - to->address < to->size && !is_cold_part(from);
    else if (instruction.next - instruction.address >= HL_JUMP_SIZE &&
             (instruction.kind == HL_INSTRUCTION_CALL || !instruction.goes_on))
        *HL_PUSH(transfers->calls) =
            (struct hl_entry_patch){instruction.next - HL_JUMP_SIZE, to, true};
}

static struct transfers find_transfers(const struct hl_binary *binary,
                                       const struct hl_symbols *functions)
{
    struct transfers transfers = {.has_side_entry = HL_NEW(bool, functions->count)};
    HL_EACH(function, *functions) {
        transfers.has_side_entry[function - functions->items] |= is_cold_part(function);
        uint64_t end =
            MIN(limit_of(binary, functions, function), function->address + function->size);
        for (uint64_t next = function->address; next < end;) {
            struct hl_instruction instruction = hl_instruction_at(binary, next);
            if (instruction.target)
                note_transfer(&transfers, functions, function, instruction);
            next = instruction.next;
        }
    }
    return transfers;
}

/* Where the function's code and the padding after it end. */
static uint64_t end_of_padding(const struct hl_binary *binary, const struct hl_symbol *function,
                               uint64_t limit)
{
    uint64_t end = function->address + function->size;
    while (end < limit) {
        struct hl_instruction filler = hl_instruction_at(binary, end);
        if (filler.kind != HL_INSTRUCTION_NOP &&
            (uint8_t)*hl_binary_code(binary, end).start != INT3)
            break;
        end = filler.next;
    }
    return MIN(end, limit);
}

/* Returns 0 if there is no place. */
static uint64_t find_place(const struct hl_binary *binary, uint64_t address, uint64_t end,
                           bool has_side_entry)
{
    while (address + HL_JUMP_SIZE <= end) {
        struct hl_instruction instruction = hl_instruction_at(binary, address);
        if (instruction.kind == HL_INSTRUCTION_INVALID)
            break;
        if (hl_fits_word(address, HL_JUMP_SIZE) &&
            (!has_side_entry || instruction.next - address >= HL_JUMP_SIZE))
            return address;
        if (!instruction.goes_on ||
            (instruction.kind != HL_INSTRUCTION_PLAIN && instruction.kind != HL_INSTRUCTION_NOP))
            break;
        address = instruction.next;
    }
    return 0;
}

/* A hook leads round the code up to its system call, and could come back in the middle of a patch
   there.  One that lies under a patch does no harm, as the patch goes first. */
static bool meets_hook(hl_hook_sites hooks, uint64_t place)
{
    HL_EACH(hook, hooks)
        if ((place > hook->address && place <= hook->address + hook->length) ||
            (place + HL_JUMP_SIZE > hook->island && place < hook->island + HL_JUMP_SIZE))
            return true;
    return false;
}

hl_entry_patches hl_plan_entry_patches(const struct hl_binary *binary,
                                       const struct hl_symbols *functions, size_t *left_out)
{
    enum { NOWHERE, IN_CALLERS, IN_ITSELF };
    hl_entry_patches patches = {0};
    struct transfers transfers = find_transfers(binary, functions);
    hl_hook_sites hooks = hl_find_hook_sites(binary);
    char *places = HL_NEW(char, functions->count);
    for (size_t i = 0; i < functions->count; i++) {
        const struct hl_symbol *function = &functions->items[i];
        uint64_t end = end_of_padding(binary, function, limit_of(binary, functions, function));
        uint64_t place = find_place(binary, function->address, end, transfers.has_side_entry[i]);
        if (place && !meets_hook(hooks, place)) {
            *HL_PUSH(patches) = (struct hl_entry_patch){place, function, false};
            places[i] = IN_ITSELF;
        }
    }
    HL_EACH(call, transfers.calls)
        if (places[call->function - functions->items] != IN_ITSELF) {
            *HL_PUSH(patches) = *call;
            places[call->function - functions->items] = IN_CALLERS;
        }
    for (size_t i = 0; i < functions->count; i++)
        *left_out += places[i] == NOWHERE && !is_cold_part(&functions->items[i]);
    HL_SORT(patches, hl_compare_addresses);
    free(hooks.items);
    free(places);
    free(transfers.has_side_entry);
    free(transfers.calls.items);
    return patches;
}

/* ---- How ---- */

/* The agent may be too far for a call, so the table starts with a jump through the word after it.
 */
struct table {
    uint8_t jump[8];
    uint64_t first_call;
    struct hl_call_stub stubs[];
};

hl_entry_patches hl_patches_in(hl_entry_patches patches, const struct hl_region *region)
{
    size_t first = HL_COUNT_BELOW(patches, region->start - region->bias);
    size_t end = HL_COUNT_UP_TO(patches, region->end - region->bias - HL_JUMP_SIZE);
    return first < end ? (hl_entry_patches){patches.items + first, end - first}
                       : (hl_entry_patches){0};
}

uint64_t hl_stub_table_size(hl_entry_patches patches)
{
    return roundup(sizeof(struct table) + patches.count * sizeof(struct hl_call_stub),
                   HL_PAGE_SIZE);
}

/* Where the program goes on after the stub, at link time. */
static uint64_t destination_of(const struct hl_entry_patch *patch)
{
    return patch->is_at_call ? patch->function->address : patch->address;
}

/* `code` is a copy of the bytes at the patch's address. */
static void apply(struct table *table, uint64_t table_address, size_t index,
                  const struct hl_entry_patch *patch, uint64_t bias, uint8_t *code)
{
    struct hl_call_stub *stub = &table->stubs[index];
    uint64_t address = table_address + ((char *)stub - (char *)table);
    uint64_t destination = destination_of(patch) + bias;
    hl_emit_entry(stub->enter, address, table_address);
    hl_emit_transfer(stub->resume, HL_OPCODE_JUMP, address + sizeof stub->enter, destination);
    stub->is_at_call = patch->is_at_call;
    if (patch->is_at_call)
        hl_emit_transfer(stub->afterwards, HL_OPCODE_JUMP, address, destination);
    else
        memcpy(stub->afterwards, code, HL_JUMP_SIZE);
    bool calls = patch->is_at_call && *code == HL_OPCODE_CALL;
    hl_emit_transfer(code, calls ? HL_OPCODE_CALL : HL_OPCODE_JUMP, patch->address + bias, address);
}

/* The code is taken from the process and not from the file, because it may have hooks. */
bool hl_apply_entry_patches(int memory, uint64_t agent, uint64_t table_address, uint64_t bias,
                            hl_entry_patches patches, uint32_t first_number)
{
    uint64_t start = patches.items[0].address + bias;
    size_t size = patches.items[patches.count - 1].address + bias + HL_JUMP_SIZE - start;
    uint8_t *code = HL_NEW(uint8_t, size);
    struct table *table = hl_allocate(1, hl_stub_table_size(patches));
    *table = (struct table){{0xff, 0x25, 2}, agent + hl_agent_entries().first_call};

    bool ok = hl_read_memory(memory, start, code, size);
    for (int at_calls = true; at_calls >= false; at_calls--)
        for (size_t i = 0; i < patches.count; i++) {
            uint64_t site = patches.items[i].address + bias;
            table->stubs[i].function = first_number + i;
            if (patches.items[i].is_at_call == at_calls)
                apply(table, table_address, i, &patches.items[i], bias, code + (site - start));
        }
    ok = ok && hl_write_memory(memory, table_address, table, hl_stub_table_size(patches)) &&
         hl_write_memory(memory, start, code, size);
    free(table);
    free(code);
    return ok;
}

bool hl_is_stub_table(int memory, uint64_t table, uint64_t bias, hl_entry_patches patches,
                      uint32_t first_number)
{
    uint64_t address = table + sizeof(struct table);
    struct hl_call_stub stub;
    uint8_t resume[HL_JUMP_SIZE];
    hl_emit_transfer(resume, HL_OPCODE_JUMP, address + sizeof stub.enter,
                     destination_of(&patches.items[0]) + bias);
    return hl_read_memory(memory, address, &stub, sizeof stub) && stub.function == first_number &&
           !memcmp(stub.resume, resume, sizeof resume);
}
