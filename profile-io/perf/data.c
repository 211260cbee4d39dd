/* perf.data changes with perf, so perf itself turns it into text.  That can be many times larger,
   and goes through a temporary file that has no name. */
#include "perf/import.h"

#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *name_of(FILE *file)
{
    return hl_format("/dev/fd/%d", fileno(file));
}

static char *ask_perf(const char *arguments, const char *path, struct hl_error *error)
{
    char *quoted = hl_quote_word(path), *command = hl_format("perf %s -i %s", arguments, quoted);
    char *output = hl_command_output(command, error);
    free(command);
    free(quoted);
    return output;
}

static void note_events(struct hl_import *import, const char *list)
{
    struct hl_text rest = hl_text_of(list), name, attributes;
    for (bool more = true; more && hl_text_take_until(&rest, ": ", &name);) {
        if (!hl_text_take_prefix(&name, "dummy") && !hl_text_take_prefix(&name, "#"))
            hl_names_add(&import->events, name);
        more = hl_text_take_until(&rest, "\n", &attributes);
    }
}

static bool read_script(struct hl_import *import, const char *name, const char *path,
                        bool has_branches, const char *build_ids, struct hl_error *error)
{
    FILE *file = tmpfile();
    if (!file)
        return hl_fail_errno(error, "cannot make a temporary file");
    char *text_path = name_of(file), *label = hl_format("%s (as perf script prints it)", name);
    char *arguments =
        hl_format("script --show-mmap-events --show-task-events --no-inline -F pid,ip,dso%s >%s",
                  has_branches ? ",brstack" : "", text_path);
    char *output = ask_perf(arguments, path, error);
    struct hl_input text;
    bool ok = output ? hl_input_open(&text, text_path, error)
                     : hl_fail(error, "%s: perf script cannot read it", name);
    if (output && ok) {
        text.name = label;
        ok = hl_perf_script_read_with_ids(import, &text, build_ids, error);
        hl_input_close(&text);
    }
    free(output);
    free(arguments);
    free(label);
    free(text_path);
    fclose(file);
    return ok;
}

static bool read_file(struct hl_import *import, const char *name, const char *path,
                      struct hl_error *error)
{
    char *events = ask_perf("evlist -v", path, error);
    char *build_ids = events ? ask_perf("buildid-list", path, error) : NULL;
    bool ok = build_ids != NULL;
    if (ok) {
        note_events(import, events);
        ok = read_script(import, name, path, strstr(events, "BRANCH_STACK"), build_ids, error);
    } else {
        hl_fail(error, "%s: perf cannot read it; is perf installed, and did the recording finish?",
                name);
    }
    free(events);
    free(build_ids);
    return ok;
}

bool hl_perf_data_read(struct hl_import *import, const struct hl_input *input,
                       struct hl_error *error)
{
    if (input->mapped)
        return read_file(import, input->name, input->name, error);

    /* It came through a pipe, and perf has to read it three times. */
    FILE *copy = tmpfile();
    if (!copy)
        return hl_fail_errno(error, "cannot make a temporary file");
    char *path = name_of(copy);
    bool ok = fwrite(input->data, 1, input->size, copy) == input->size && fflush(copy) == 0
                  ? read_file(import, input->name, path, error)
                  : hl_fail_errno(error, "cannot copy %s", input->name);
    free(path);
    fclose(copy);
    return ok;
}
