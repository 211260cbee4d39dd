/* The address translation tables that BOLT leaves in a binary. */
#include "harness.h"

#include "bolt/translation.h"

static void try_input(const struct hl_input *input)
{
    struct hl_translation translation = {0};
    struct hl_cursor cursor = hl_cursor_of(input->name, input->data, input->size, &error);
    if (hl_translation_parse(&translation, &cursor))
        HL_EACH(part, translation)
            hl_original_block(part, hl_translate(part, part->address + 1, true));
    hl_translation_free(&translation);
}
