/* Wrapping a library's functions would miss static programs, and the library's calls of itself. But
   in the machine code, a system call is easily told: a few instructions before "syscall", its
   number is put in %eax.  In the function syscall(), the number comes from %rdi.

   x86 cannot be decoded backwards.  But a decoder that starts at any byte falls into step within a
   few instructions, so we start well before each place that looks right. */
#include "follow/hook_sites.h"

#include "binary/instructions.h"
#include "follow/agent_image.h"

#include <gelf.h>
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

/* `bytes` is the code from `start` up to a syscall instruction at `call`. */
static struct hl_hook_site site_before(const struct hl_binary *binary, const uint8_t *bytes,
                                       uint64_t start, uint64_t call)
{
    struct hl_hook_site site = {0};
    uint64_t next = start;
    while (next < call) {
        const uint8_t *code = bytes + (next - start);
        struct hl_instruction instruction = hl_instruction_at(binary, next);
        site.kind = kind_chosen_by(code, call - next, site.kind);
        if ((instruction.kind != HL_INSTRUCTION_PLAIN && instruction.kind != HL_INSTRUCTION_NOP) ||
            !memcmp(code, system_call, sizeof system_call))
            site = (struct hl_hook_site){0};
        else if (instruction.is_pc_relative)
            site.address = 0;
        else if (instruction.next - next >= HL_JUMP_SIZE && call - next <= HL_LONGEST_HOOK_SITE &&
                 (!site.address || !hl_jump_crosses_line(next)))
            site.address = next;
        next = instruction.next;
    }
    site.length = (uint8_t)(call - site.address);
    return next == call && site.address ? site : (struct hl_hook_site){0};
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
    HL_EACH(segment, binary->segments) {
        struct hl_text code = hl_binary_code(binary, segment->address);
        const uint8_t *start = (const uint8_t *)code.start, *end = start + code.length;
        for (const uint8_t *call = start;
             (call = memmem(call, end - call, system_call, sizeof system_call)); call++) {
            if (!looks_right(start, call))
                continue;
            uint64_t address = segment->address + (call - start),
                     run_up = MIN(call - start, RUN_UP);
            struct hl_hook_site site =
                site_before(binary, call - run_up, address - run_up, address);
            if (site.kind && (site.kind != HL_HOOK_MAP || is_loader(binary)))
                *HL_PUSH(sites) = site;
        }
    }
    return sites;
}
