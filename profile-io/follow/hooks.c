/* Hooks system calls where the C library makes them.

   Wrapping the library's functions would miss static programs, and the library's calls of itself.
   But in the machine code, each of these system calls looks the same:

       mov  $59, %eax          five bytes
       syscall

   The mov is replaced by a jump to a stub in the agent's pages.  That is one instruction for
   another, so no thread can be in the middle of it.  The stub repeats the mov and calls the agent,
   which either makes the system call itself, or lets the stub jump back to the library's own.  The
   function syscall() is hooked likewise, at the instruction that loads its last argument.

   A clone returns twice, and in the child on another stack.  Its stub therefore makes the call
   first, and calls the agent only in the child.

   Each stub records its site.  So the hooks can be removed with no other knowledge, even by a later
   recorder, and in a child that has inherited them. */
#include "follow/hooks.h"

#include "follow/agent_image.h"
#include "tracee/proc.h"

#include <gelf.h>
#include <string.h>

enum { CACHE_LINE = 64, MOV_TO_EAX = 0xb8, JRCXZ = 0xe3 };

/* x86-64's numbers. */
enum { MMAP = 9, CLONE = 56, CLONE3 = 435 };
enum {
    RT_SIGACTION = 13,
    EXECVE = 59,
    EXECVEAT = 322,
    SIGALTSTACK = 131,
    PRCTL = 157,
    SECCOMP = 317
};
enum { SETUID = 105, SETGID, SETREUID = 113, SETREGID, SETRESUID = 117, SETRESGID = 119 };

static const uint8_t system_call[] = {0x0f, 0x05};
static const uint8_t load_last_argument[HL_JUMP_SIZE] = {0x4c, 0x8b, 0x4c, 0x24, 0x08};

struct stub {
    uint8_t code[32]; /* starts with the site's own instruction */
    uint64_t site;    /* 0 if the stub is unused */
};

enum { STUBS = HL_PAGE_SIZE / sizeof(struct stub) };

/* ---- Sites ---- */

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

/* The number that the instruction puts in %eax, or -1. */
static int64_t number_in(const uint8_t *instruction)
{
    uint32_t number;
    memcpy(&number, instruction + 1, sizeof number);
    return *instruction == MOV_TO_EAX ? (int64_t)number : -1;
}

static bool is_clone(int64_t number)
{
    return number == CLONE || number == CLONE3;
}

static bool changes_credentials(int64_t number)
{
    return number == SETUID || number == SETGID || number == SETREUID || number == SETREGID ||
           number == SETRESUID || number == SETRESGID;
}

/* Code that anything but the loader maps may be meant for an emulator, such as Valgrind, and is
   left as it is.  musl's loader is its libc.so. */
static bool is_site(const struct hl_binary *binary, const uint8_t *instruction)
{
    const char *name = basename(binary->path);
    int64_t number = number_in(instruction);
    if (number == MMAP)
        return !strncmp(name, "ld-", strlen("ld-")) || !strcmp(name, "libc.so");
    return is_clone(number) || changes_credentials(number) || number == RT_SIGACTION ||
           number == EXECVE || number == EXECVEAT || number == SIGALTSTACK || number == PRCTL ||
           number == SECCOMP || !memcmp(instruction, load_last_argument, HL_JUMP_SIZE);
}

hl_hook_sites hl_find_hook_sites(const struct hl_binary *binary)
{
    hl_hook_sites sites = {0};
    if (!makes_system_calls(binary))
        return sites;
    HL_EACH(segment, binary->segments) {
        struct hl_text code = hl_binary_code(binary, segment->address);
        const char *end = code.start + code.length;
        for (const char *call = code.start;
             (call = memmem(call, end - call, system_call, sizeof system_call)); call++)
            if (call - code.start >= HL_JUMP_SIZE &&
                is_site(binary, (const uint8_t *)call - HL_JUMP_SIZE))
                *HL_PUSH(sites) = segment->address + (call - code.start) - HL_JUMP_SIZE;
    }
    return sites;
}

/* ---- Stubs ---- */

static uint64_t address_of(uint64_t agent, size_t stub)
{
    return agent + HL_AGENT_STUBS + stub * sizeof(struct stub);
}

/* Flags are the program's, so the one branch is a jrcxz, over the jump that follows it.  A system
   call clobbers %rcx anyway. */
static struct stub make_stub(uint64_t agent, uint64_t address, uint64_t site,
                             const uint8_t *instruction)
{
    static const uint8_t call_and_test[] = {0x0f, 0x05, 0x48, 0x89, 0xc1}; /* mov %rax, %rcx */
    static const uint8_t skip_if_zero[] = {JRCXZ, HL_JUMP_SIZE};
    struct hl_agent_entries entries = hl_agent_entries();
    bool clones = is_clone(number_in(instruction));
    uint32_t entry = number_in(instruction) == MMAP ? entries.map_file : entries.intercept;
    uint64_t at_call = site + HL_JUMP_SIZE, after_call = at_call + sizeof system_call;
    struct stub stub = {.site = site};
    uint8_t *next = mempcpy(stub.code, instruction, HL_JUMP_SIZE);
#define HERE (address + (next - stub.code))
    next = clones ? mempcpy(next, call_and_test, sizeof call_and_test)
                  : hl_emit_entry(next, HERE, agent + entry);
    next = mempcpy(next, skip_if_zero, sizeof skip_if_zero);
    next = hl_emit_transfer(next, HL_OPCODE_JUMP, HERE, after_call);
    if (clones)
        next = hl_emit_entry(next, HERE, agent + entries.cloned);
    hl_emit_transfer(next, HL_OPCODE_JUMP, HERE, clones ? after_call : at_call);
#undef HERE
    return stub;
}

/* Changes the instruction at `site`, if it is `old`. */
static void replace(int memory, uint64_t site, const uint8_t *old, const uint8_t *new)
{
    uint8_t actual[HL_JUMP_SIZE];
    if (hl_read_memory(memory, site, actual, sizeof actual) && !memcmp(actual, old, sizeof actual))
        hl_write_memory(memory, site, new, HL_JUMP_SIZE);
}

/* Another processor could see half of a write that spans two cache lines.  So such a site is hooked
   only while no thread can run it, and then for good.  A running process gets none that is merely
   useful. */
static bool crosses_line(uint64_t site)
{
    return site % CACHE_LINE > CACHE_LINE - HL_JUMP_SIZE;
}

static void switch_stubs(int memory, uint64_t agent, const struct stub *stubs, const bool *chosen,
                         bool on)
{
    for (size_t i = 0; i < STUBS; i++) {
        uint8_t jump[HL_JUMP_SIZE];
        hl_emit_transfer(jump, HL_OPCODE_JUMP, stubs[i].site, address_of(agent, i));
        if (chosen[i])
            replace(memory, stubs[i].site, on ? stubs[i].code : jump, on ? jump : stubs[i].code);
    }
}

void hl_hook(int memory, uint64_t agent, const struct hl_region *region, hl_hook_sites sites,
             enum hl_code_use use)
{
    struct stub stubs[STUBS];
    bool chosen[STUBS] = {0};
    if (!sites.count || !hl_read_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        return;
    HL_EACH(linked, sites) {
        uint64_t site = *linked + region->bias;
        size_t i = 0;
        while (i < STUBS && stubs[i].site && stubs[i].site != site)
            i++;
        bool is_within_reach =
            site - agent + INT32_MAX - HL_AGENT_SIZE < UINT32_MAX - 2 * HL_AGENT_SIZE;
        if (i == STUBS || site < region->start || site >= region->end || !is_within_reach)
            continue;
        const uint8_t *instruction =
            (const uint8_t *)hl_binary_code(region->image->binary, *linked).start;
        if (crosses_line(site) &&
            (use == HL_RUN_BY_MANY ||
             (use == HL_RUN_BY_ONE && changes_credentials(number_in(instruction)))))
            continue;
        stubs[i] = make_stub(agent, address_of(agent, i), site, instruction);
        chosen[i] = true;
    }
    if (hl_write_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        switch_stubs(memory, agent, stubs, chosen, true);
}

void hl_unhook(int memory, uint64_t agent)
{
    struct stub stubs[STUBS];
    bool chosen[STUBS];
    if (!hl_read_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        return;
    for (size_t i = 0; i < STUBS; i++)
        chosen[i] = stubs[i].site && !crosses_line(stubs[i].site);
    switch_stubs(memory, agent, stubs, chosen, false);
}
