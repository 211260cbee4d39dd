#include "lookahead/burst.h"

const char *hl_burst_end_phrase(enum hl_burst_end end)
{
    static const char *const phrases[HL_BURST_ENDS] = {
        [HL_END_COMPLETE] = "at their full length",
        [HL_END_DEADLINE] = "at the time limit",
        [HL_END_FULL] = "for lack of room",
        [HL_END_SYSTEM_CALL] = "at a system call",
        [HL_END_INSTRUCTION] = "at an unsupported instruction",
        [HL_END_NO_FILE] = "in the vDSO or generated code",
        [HL_END_UNREADABLE] = "at unreadable memory",
        [HL_END_FAULT] = "at an instruction that faults",
    };
    return phrases[end];
}
