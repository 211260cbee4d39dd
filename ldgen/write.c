/* The output formats. */
#include "write.h"

#include "model/identity.h"
#include "statements.h"
#include "support/output.h"

#include <string.h>

/* INSERT adds to the linker's own script, so one file serves every kind of link. */
static bool write_script(FILE *stream, const struct program *program, const unit_list *order,
                         struct hl_error *error)
{
    fputs("/* Written by ldgen.  Link with -Wl,-T,FILE, before any other script. */\n"
          "SECTIONS\n{\n  .text.ordered :\n  {\n",
          stream);
    bool ok = write_statements(stream, program, order, error);
    fputs("  }\n}\nINSERT BEFORE .text;\n", stream);
    return ok;
}

static bool write_symbols(FILE *stream, const struct program *program, const unit_list *order,
                          struct hl_error *error)
{
    HL_EACH(number, *order) {
        const char *symbol = program->units.items[*number].symbol;
        if (*symbol == '#' || strpbrk(symbol, "\r\n"))
            return hl_fail(error, "a list of symbols cannot hold the name '%s'", symbol);
        fputs_unlocked(symbol, stream);
        fputc_unlocked('\n', stream);
    }
    return true;
}

bool write_order(const struct program *program, const unit_list *order, enum format format,
                 const char *path, struct hl_error *error)
{
    struct hl_output output;
    if (!hl_output_open(&output, path, error))
        return false;
    if (format == FORMAT_SCRIPT ? write_script(output.stream, program, order, error)
                                : write_symbols(output.stream, program, order, error))
        return hl_output_commit(&output, error);
    hl_output_discard(&output);
    return hl_fail(error, "%s: %s", path, error->message);
}
