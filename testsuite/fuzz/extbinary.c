/* LLVM's binary profiles. */
#include "profiles.h"

static void try_input(const struct hl_input *input)
{
    enum hl_file_kind kind = hl_file_kind_of(input);
    if (kind == HL_FILE_PROFILE_EXTBINARY || kind == HL_FILE_PROFILE_BINARY)
        try_profile(input);
}
