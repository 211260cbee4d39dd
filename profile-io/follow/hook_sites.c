/* Wrapping a library's functions would miss static programs, and the library's calls of itself. But
   in the machine code, a system call is easily told: a few instructions before "syscall", its
   number is put in %eax.  In the function syscall(), the number comes from %rdi.

   x86 cannot be decoded backwards.  But a decoder that starts at any byte falls into step within a
   few instructions, so we start well before each place that looks right. */
#include "follow/hook_sites.h"

#include "binary/instructions.h"
#include "follow/agent_image.h"
#include "follow/islands.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOV_TO_EAX = 0xb8, MOV_TO_AL = 0xb0, NUMBER_WITHIN = 128, RUN_UP = NUMBER_WITHIN + 64 };

static const uint8_t system_call[] = {0x0f, 0x05}, number_from_rdi[] = {0x48, 0x89, 0xf8};

/* Go's runtime makes its own system calls, and cannot unwind through code that it does not know. */
static bool makes_system_calls(const struct hl_binary *binary)
{
    GElf_Ehdr header;
    GElf_Phdr segment;
    if (!gelf_getehdr(binary->elf, &header) || header.e_machine != EM_X86_64 ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || hl_binary_with_section(binary, ".go.buildinfo"))
        return false;
    struct hl_text name = hl_text_of(basename(binary->path));
    if (hl_text_take_prefix(&name, "libc.so") || hl_text_take_prefix(&name, "libc-2.") ||
        hl_text_take_prefix(&name, "libpthread"))
        return true;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return false;
    return header.e_entry;
}

/* musl's is its libc.so. */
static bool is_loader(const struct hl_binary *binary)
{
    struct hl_text name = hl_text_of(basename(binary->path));
    return hl_text_is(name, "libc.so") || hl_text_take_prefix(&name, "ld-");
}

/* The numbers are x86-64's. */
static enum hl_hook_kind kind_of_call(uint32_t number)
{
    switch (number) {
    case 9: /* mmap */
        return HL_HOOK_MAP;
    case 56:  /* clone */
    case 435: /* clone3 */
        return HL_HOOK_CLONE;
    case 57: /* fork */
        return HL_HOOK_FORK;
    case 13:  /* rt_sigaction */
    case 59:  /* execve */
    case 131: /* sigaltstack */
    case 157: /* prctl */
    case 317: /* seccomp */
    case 322: /* execveat */
        return HL_HOOK_CALL;
    case 105: /* setuid */
    case 106: /* setgid */
    case 113: /* setreuid */
    case 114: /* setregid */
    case 117: /* setresuid */
    case 119: /* setresgid */
        return HL_HOOK_CREDENTIALS;
    default:
        return HL_HOOK_NONE;
    }
}

/* Returns `otherwise` unless an instruction with these bytes chooses a system call. */
static enum hl_hook_kind kind_chosen_by(const uint8_t *code, size_t room,
                                        enum hl_hook_kind otherwise)
{
    uint32_t number = 0;
    size_t size = *code == MOV_TO_EAX ? sizeof number : *code == MOV_TO_AL;
    if (room >= sizeof number_from_rdi && !memcmp(code, number_from_rdi, sizeof number_from_rdi))
        return HL_HOOK_CALL;
    if (!size || size >= room)
        return otherwise;
    memcpy(&number, code + 1, size);
    return kind_of_call(number);
}

bool hl_is_atomic_site(uint64_t address, uint64_t island)
{
    return island || hl_fits_word(address, HL_JUMP_SIZE);
}

/* Chooses among the instructions that lead up to a system call.  The last long one is best, as that
   usually sets the call's number, so that no way to the call leads round it.  But a site that is
   not atomic is the last resort. */
static struct hl_hook_site choose_site(const struct hl_binary *binary, uint64_t start,
                                       uint64_t call, hl_islands taken)
{
    enum { UNFIT, NOT_ATOMIC, SHORT, LONG } best = UNFIT;
    struct hl_hook_site site = {0};
    struct hl_instructions code = hl_instructions_in(binary, start, call - start);
    for (size_t i = code.count; i-- && best != LONG;) {
        uint64_t address = code.items[i].address;
        if (call - address > HL_LONGEST_HOOK_SITE)
            break;
        bool is_long = code.items[i].next - address >= HL_JUMP_SIZE;
        bool fits = is_long && hl_is_atomic_site(address, 0);
        uint64_t island = fits ? 0 : hl_find_island(binary, code.items[i], taken);
        unsigned merit = fits || island ? (is_long ? LONG : SHORT) : (is_long ? NOT_ATOMIC : UNFIT);
        if (merit > best) {
            best = merit;
            site = (struct hl_hook_site){address, island, .length = (uint8_t)(call - address)};
        }
    }
    free(code.items);
    return site;
}

/* `bytes` is the code from `start` up to a syscall instruction at `call`.  Returns the kind of the
   call, and sets `*movable` to the start of the straight code before it that can run anywhere. */
static enum hl_hook_kind examine_call(const struct hl_binary *binary, const uint8_t *bytes,
                                      uint64_t start, uint64_t call, uint64_t *movable)
{
    enum hl_hook_kind kind = HL_HOOK_NONE;
    uint64_t next = *movable = start;
    while (next < call) {
        const uint8_t *code = bytes + (next - start);
        struct hl_instruction instruction = hl_instruction_at(binary, next);
        bool is_straight =
            (instruction.kind == HL_INSTRUCTION_PLAIN || instruction.kind == HL_INSTRUCTION_NOP) &&
            memcmp(code, system_call, sizeof system_call) != 0;
        kind = is_straight ? kind_chosen_by(code, call - next, kind) : HL_HOOK_NONE;
        next = instruction.next;
        if (!is_straight || instruction.is_pc_relative)
            *movable = next;
    }
    return next == call ? kind : HL_HOOK_NONE;
}

/* Most system calls are of no interest, and decoding is slow. */
static bool looks_right(const uint8_t *start, const uint8_t *call)
{
    for (const uint8_t *code = call - MIN(call - start, NUMBER_WITHIN); code < call; code++)
        if (kind_chosen_by(code, call - code, HL_HOOK_NONE))
            return true;
    return false;
}

/* Code that anything but the loader maps may be meant for an emulator, such as Valgrind, and must
   be left as it is. */
hl_hook_sites hl_find_hook_sites(const struct hl_binary *binary)
{
    hl_hook_sites sites = {0};
    if (!makes_system_calls(binary))
        return sites;
    hl_islands taken = {0};
    HL_EACH(segment, binary->segments) {
        struct hl_text code = hl_binary_code(binary, segment->address);
        const uint8_t *start = (const uint8_t *)code.start, *end = start + code.length;
        for (const uint8_t *call = start;
             (call = memmem(call, end - call, system_call, sizeof system_call)); call++) {
            if (!looks_right(start, call))
                continue;
            uint64_t address = segment->address + (call - start),
                     run_up = MIN(call - start, RUN_UP), movable;
            enum hl_hook_kind kind =
                examine_call(binary, call - run_up, address - run_up, address, &movable);
            if (!kind || (kind == HL_HOOK_MAP && !is_loader(binary)))
                continue;
            struct hl_hook_site site = choose_site(binary, movable, address, taken);
            site.kind = kind;
            if (site.address)
                *HL_PUSH(sites) = site;
            if (site.island)
                *HL_PUSH(taken) = site.island;
        }
    }
    free(taken.items);
    return sites;
}
