#include "follow/agent_image.h"

#include "tracee/mappings.h"
#include "tracee/proc.h"

#include <string.h>

extern const char agent_code[] __attribute__((visibility("hidden")));
extern const char agent_code_end[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n"
        "agent_code: .incbin \"" AGENT_IMAGE "\"\n"
        "agent_code_end: .popsection");

struct hl_text hl_agent_image(void)
{
    return (struct hl_text){agent_code, (uintptr_t)agent_code_end - (uintptr_t)agent_code};
}

struct hl_agent_entries hl_agent_entries(void)
{
    struct hl_agent_entries entries;
    memcpy(&entries, agent_code, sizeof entries);
    return entries;
}

/* A recorder has channels mapped too, but with no code before them. */
uint64_t hl_find_agent(struct hl_text maps)
{
    uint64_t agent = 0;
    for (struct hl_maps_line line; hl_take_maps_line(&maps, &line);)
        if (line.executable)
            agent = line.end - HL_AGENT_INHERITED;
        else if (line.start == agent + HL_AGENT_CHANNEL &&
                 hl_text_is(line.path, "/memfd:" HL_CHANNEL_NAME))
            return agent;
    return 0;
}

bool hl_is_our_agent(int memory, uint64_t agent)
{
    char code[HL_AGENT_STUBS];
    struct hl_text image = hl_agent_image();
    return hl_read_memory(memory, agent, code, image.length) &&
           !memcmp(code, image.start, image.length);
}

uint8_t *hl_emit_transfer(uint8_t *code, enum hl_transfer opcode, uint64_t from, uint64_t to)
{
    uint32_t distance = (uint32_t)(to - from - HL_JUMP_SIZE);
    *code = opcode;
    return mempcpy(code + 1, &distance, sizeof distance);
}

uint8_t *hl_emit_entry(uint8_t *code, uint64_t from, uint64_t entry)
{
    static const uint8_t skip_red_zone[] = {0x48, 0x8d, 0x64, 0x24, 0x80}; /* lea -128(%rsp) */
    code = mempcpy(code, skip_red_zone, sizeof skip_red_zone);
    return hl_emit_transfer(code, HL_OPCODE_CALL, from + sizeof skip_red_zone, entry);
}
