/* A hook replaces the first instruction of a site by a jump to a stub in the agent's pages:

       mov  $59, %eax          jmp  stub            stub:  mov  $59, %eax
       syscall                 syscall                     call the agent
                                                           jump back, to the syscall or past it

   That is one instruction for another, so no thread can be in the middle of it.  The agent either
   makes the system call itself, or leaves it to the library's own instruction.  A clone returns
   twice, and in the child on another stack.  Its stub therefore makes the call first, and calls the
   agent only in the child.

   Other threads may be running the site while it changes.  Where the jump would cross an aligned
   word, it goes by way of an island (islands.h).  That stays for good, since a thread may be on its
   way through it.

   Each stub records its site.  So the hooks can be removed with no other knowledge, even by a later
   recorder, and in a child that has inherited them. */
#include "follow/hooks.h"

#include "follow/agent_image.h"
#include "follow/islands.h"
#include "tracee/proc.h"

#include <string.h>
#include <sys/param.h>

enum { JRCXZ = 0xe3, SYSCALL_LENGTH = 2 };

struct stub {
    uint8_t code[HL_LONGEST_HOOK_SITE + 32]; /* starts with the site's own instructions */
    uint64_t site;                           /* 0 if the stub is unused */
    uint64_t island;                         /* or 0 */
};

enum { STUBS = HL_PAGE_SIZE / sizeof(struct stub) };

static uint64_t address_of(uint64_t agent, size_t stub)
{
    return agent + HL_AGENT_STUBS + stub * sizeof(struct stub);
}

/* Flags are the program's, so the one branch is a jrcxz, over the jump that follows it.  A system
   call clobbers %rcx anyway. */
static struct stub make_stub(uint64_t agent, uint64_t address, const struct hl_region *region,
                             struct hl_hook_site site)
{
    static const uint8_t call_and_test[] = {0x0f, 0x05, 0x48, 0x89, 0xc1}; /* mov %rax, %rcx */
    static const uint8_t skip_if_zero[] = {JRCXZ, HL_JUMP_SIZE};
    struct hl_agent_entries entries = hl_agent_entries();
    bool clones = site.kind == HL_HOOK_CLONE || site.kind == HL_HOOK_FORK;
    uint32_t entry = site.kind == HL_HOOK_MAP ? entries.map_file : entries.intercept;
    struct stub stub = {.site = site.address + region->bias,
                        .island = site.island ? site.island + region->bias : 0};
    uint64_t at_call = stub.site + site.length, after_call = at_call + SYSCALL_LENGTH;
    uint8_t *next =
        mempcpy(stub.code, hl_binary_code(region->image->binary, site.address).start, site.length);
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

/* Changes `size` bytes at `site`, if they are `old`.  The kernel copies a word with one store. */
static void replace(int memory, uint64_t site, const uint8_t *old, const uint8_t *new, size_t size)
{
    uint8_t word[sizeof(uint64_t)];
    size_t before = hl_fits_word(site, size) ? site % sizeof word : 0;
    if (!hl_read_memory(memory, site - before, word, sizeof word) ||
        memcmp(word + before, old, size) != 0)
        return;
    memcpy(word + before, new, size);
    hl_write_memory(memory, site - before, word, sizeof word);
}

static void switch_stub(int memory, uint64_t address, const struct stub *stub, bool on)
{
    uint8_t jump[HL_JUMP_SIZE];
    hl_emit_transfer(jump, HL_OPCODE_JUMP, stub->island ? stub->island : stub->site, address);
    size_t size = sizeof jump;
    if (stub->island) {
        if (on && !hl_write_memory(memory, stub->island, jump, size))
            return;
        size = hl_emit_jump_to_island(jump, stub->site, stub->island);
    }
    replace(memory, stub->site, on ? stub->code : jump, on ? jump : stub->code, size);
}

/* A site that is not atomic is hooked only while no other thread can run it, and then for good.  So
   a running process gets none that is merely useful. */
static bool can_hook(uint64_t agent, uint64_t address, struct hl_hook_site site,
                     enum hl_code_use use)
{
    uint64_t distance = MAX(address, agent) - MIN(address, agent);
    return distance < INT32_MAX - HL_AGENT_SIZE &&
           (hl_is_atomic_site(address, site.island) || use == HL_NOT_YET_RUN ||
            (use == HL_RUN_BY_ONE && site.kind != HL_HOOK_CREDENTIALS));
}

bool hl_can_guard_running_code(hl_hook_sites sites)
{
    HL_EACH(site, sites)
        if (site->kind == HL_HOOK_CALL && !hl_is_atomic_site(site->address, site->island))
            return false;
    return true;
}

bool hl_hook(int memory, uint64_t agent, const struct hl_region *region, hl_hook_sites sites,
             enum hl_code_use use)
{
    struct stub stubs[STUBS];
    bool chosen[STUBS] = {0}, has_clone = false, misses_clone = false;
    if (!sites.count || !hl_read_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        return false;
    HL_EACH(site, sites) {
        uint64_t address = site->address + region->bias;
        if (address < region->start || address >= region->end)
            continue;
        size_t i = 0;
        while (i < STUBS && stubs[i].site && stubs[i].site != address)
            i++;
        bool is_hooked = i < STUBS && can_hook(agent, address, *site, use);
        if (is_hooked) {
            stubs[i] = make_stub(agent, address_of(agent, i), region, *site);
            chosen[i] = true;
        }
        if (site->kind == HL_HOOK_CLONE)
            *(is_hooked ? &has_clone : &misses_clone) = true;
    }
    if (!hl_write_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        return false;
    for (size_t i = 0; i < STUBS; i++)
        if (chosen[i])
            switch_stub(memory, address_of(agent, i), &stubs[i], true);
    return has_clone && !misses_clone;
}

void hl_unhook(int memory, uint64_t agent)
{
    struct stub stubs[STUBS];
    if (!hl_read_memory(memory, address_of(agent, 0), stubs, sizeof stubs))
        return;
    for (size_t i = 0; i < STUBS; i++)
        if (stubs[i].site && hl_is_atomic_site(stubs[i].site, stubs[i].island))
            switch_stub(memory, address_of(agent, i), &stubs[i], false);
}
