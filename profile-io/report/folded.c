/* Writes folded stacks, as flamegraph.pl, inferno and speedscope read them:

       main;util.c:step_[i];leaf 200

   The suffix "_[i]" is their mark of an inlined frame.  The format has no way to quote, so the
   semicolon after a static function's path becomes a colon, and any other is written as %3B, like
   control characters. */
#include "report/stacks.h"

#include "model/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

struct folded {
    FILE *stream;
    char **demangled; /* by name number, once it has been needed */
};

static void write_name(struct folded *folded, const char *identity)
{
    char **name = &folded->demangled[hl_name_number(identity)];
    if (!*name && !(*name = hl_demangle(identity)))
        *name = hl_format("%s", identity);
    size_t path_length = hl_identity_path(hl_text_of(identity)).length;
    for (size_t i = 0; (*name)[i]; i++) {
        unsigned char c = (*name)[i];
        if (i && i == path_length)
            putc(':', folded->stream);
        else if (c == ';' || c < ' ')
            fprintf(folded->stream, "%%%02X", c);
        else
            putc(c, folded->stream);
    }
}

static void write_stack(const struct hl_call_stack *stack, void *context)
{
    struct folded *folded = context;
    HL_EACH(frame, stack->frames) {
        fputs(frame == stack->frames.items ? "" : ";", folded->stream);
        write_name(folded, (*frame)->name);
        fputs((*frame)->inlined ? "_[i]" : "", folded->stream);
    }
    fprintf(folded->stream, " %" PRIu64 "\n", stack->count);
}

bool hl_write_folded(FILE *stream, const struct hl_profile *profile)
{
    struct folded folded = {stream, HL_NEW(char *, profile->names.count)};
    bool estimated = hl_each_stack(profile, write_stack, &folded);
    for (size_t i = 0; i < profile->names.count; i++)
        free(folded.demangled[i]);
    free(folded.demangled);
    return estimated;
}
